// What runs.h stands on, for OpenCL on a CPU. The compiler vectorises both loops.

INLINE void scramble(ulong seed, uint* planes) {
  for (int i = 0; i < pieces_of_run; ++i) {
    uint words[4] = {planes[i], planes[pieces_of_run + i], 0, 0};
    philox(words, seed);
    UNROLL for (int w = 0; w < 4; ++w) planes[w * pieces_of_run + i] = words[w];
  }
}

INLINE void copy_out(__global uchar* target, const uchar* source, long bytes) {
  for (long i = 0; i < bytes; ++i) target[i] = source[i];
}
