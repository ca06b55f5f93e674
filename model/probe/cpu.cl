// The kernels for OpenCL on a CPU, where a block is one work-item that uses whole vectors, as in cpu.cpp.
// The host defines LANES, the 32-bit numbers in a register, HALF_LANES and HAS_F64.

// A line is wider than some CPUs' registers. PoCL would print a warning about that for every call.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpsabi"
#endif

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#define UNROLL _Pragma("unroll")

// ---- Arithmetic: each lane steps independent chains in registers, and sums their ends as whole numbers.

#define PROBE_CHAINS(Number, lanes, step)                                                                \
  {                                                                                                      \
    typedef JOIN(Number, lanes) Vector;                                                                  \
    const Vector a = (Vector)((Number)job.one);                                                          \
    const Vector b = (Vector)((Number)(job.one + job.zero));                                             \
    Vector x[probe_chains];                                                                              \
    UNROLL for (int c = 0; c < probe_chains; ++c) x[c] =                                                 \
        JOIN(JOIN(convert_, Number), lanes)(PROBE_START(JOIN(vload, lanes)(0, in), c));                  \
    _Pragma("unroll 1") for (uint s = 0; s < job.rounds * probe_steps; ++s) {                            \
      UNROLL for (int c = 0; c < probe_chains; ++c) x[c] = step(x[c], a, b);                             \
    }                                                                                                    \
    JOIN(uint, lanes) sum = 0;                                                                           \
    UNROLL for (int c = 0; c < probe_chains; ++c) sum += JOIN(convert_uint, lanes)(x[c] + (Number)0.5F); \
    JOIN(vstore, lanes)(sum, BLOCK, out);                                                                \
  }
#define MULTIPLY_ADD(x, a, b) ((x) * (a) + (b))
#define ROOT(x, a, b) ((void)(a), (void)(b), native_rsqrt(x))

PROBE_KERNEL(probe_f32){PROBE_CHAINS(float, LANES, fma)} PROBE_KERNEL(probe_i32){
    PROBE_CHAINS(uint, LANES, MULTIPLY_ADD)} PROBE_KERNEL(probe_rsqrt){PROBE_CHAINS(float, LANES, ROOT)}
#if HAS_F64
PROBE_KERNEL(probe_f64) {
  PROBE_CHAINS(double, HALF_LANES, fma)
}
#endif

// ---- Memory, a cache line at a time

enum { line_words = 16 };

INLINE uint16 line_at(GLOBAL const uint* place) { return *(GLOBAL const uint16*)place; }

// The store bypasses the caches, where the compiler has a way to say so.
INLINE void stream_line(GLOBAL uint* place, uint16 words) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
  __builtin_nontemporal_store(words, (GLOBAL uint16*)place);
#else
  *(GLOBAL uint16*)place = words;
#endif
}

INLINE uint sum_of(uint16 words) {
  const uint4 four = words.lo.lo + words.lo.hi + words.hi.lo + words.hi.hi;
  return four.x + four.y + four.z + four.w;
}

PROBE_KERNEL(probe_write) {
  const uint first = BLOCK * probe_tile_words;
  uint16 words = line_at(in) + (PROBE_WORD(first) - PROBE_WORD(0));
  for (uint i = 0; i < probe_tile_words; i += line_words) {
    stream_line(out + first + i, words);
    words += PROBE_WORD(line_words) - PROBE_WORD(0);
  }
  finish_streaming();
}

// The buffer is cut into streams of `stride` words, and a block reads a piece of each.
PROBE_KERNEL(probe_read) {
  const uint piece = probe_tile_words / probe_streams;
  uint16 sum = 0;
  for (uint i = BLOCK * piece; i < (BLOCK + 1) * piece; i += line_words) {
    UNROLL for (uint k = 0; k < probe_streams; ++k) sum += line_at(in + k * job.stride + i);
  }
  out[BLOCK] = sum_of(sum);
}

PROBE_KERNEL(probe_copy) {
  const uint first = BLOCK * probe_tile_words;
  for (uint i = first; i < first + probe_tile_words; i += line_words) stream_line(out + i, line_at(in + i));
  finish_streaming();
}

PROBE_KERNEL(probe_cached) {
  enum { sums = 4 };
  uint16 sum[sums] = {0, 0, 0, 0};
  GLOBAL const uint* table = in;
  for (uint round = 0; round < job.rounds; ++round, table += job.zero) {
    for (uint i = 0; i < probe_cached_words; i += sums * line_words) {
      UNROLL for (uint k = 0; k < sums; ++k) sum[k] += line_at(table + i + k * line_words);
    }
  }
  out[BLOCK] = sum_of(sum[0] + sum[1] + sum[2] + sum[3]);
}
