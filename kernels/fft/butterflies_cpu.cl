// The arithmetic of the FFT for OpenCL on a CPU: 16 transforms at once down a run of lines.

// An FftLine, as vectors.
typedef struct {
  float16 re, im;
} Line;

INLINE Line line_of(float16 re, float16 im) {
  const Line line = {re, im};
  return line;
}

INLINE Line times(Line a, Line b) {
  return line_of(fma(a.re, b.re, -(a.im * b.im)), fma(a.re, b.im, a.im * b.re));
}

// (a, b) becomes (a + w b, a - w b), for w = exp(-2 pi i turn / 16). With w as cos * (1 - i tan), that takes
// six fused operations.
INLINE void butterfly(Line* a, Line* b, int turn) {
  const Line x = *a;
  const Line y = *b;
  if (turn == 0) {
    *a = line_of(x.re + y.re, x.im + y.im);
    *b = line_of(x.re - y.re, x.im - y.im);
  } else if (turn == 4) {
    *a = line_of(x.re + y.im, x.im - y.re);
    *b = line_of(x.re - y.im, x.im + y.re);
  } else {
    const float16 cosine = turn_cosine(turn);
    const float16 tangent = turn_tangent(turn);
    const Line t = line_of(fma(tangent, y.im, y.re), fma(-tangent, y.re, y.im));
    *a = line_of(fma(cosine, t.re, x.re), fma(cosine, t.im, x.im));
    *b = line_of(fma(-cosine, t.re, x.re), fma(-cosine, t.im, x.im));
  }
}

// dftN is the transform of input[0], input[step], ... in registers.
INLINE void dft1(const Line* input, int step, Line* output) { *output = *input; }
#define DEFINE_DFT(RADIX, HALF)                                       \
  INLINE void dft##RADIX(const Line* input, int step, Line* output) { \
    dft##HALF(input, 2 * step, output);                               \
    dft##HALF(input + step, 2 * step, output + HALF);                 \
    _Pragma("unroll") for (int k = 0; k < HALF; ++k) {                \
      butterfly(&output[k], &output[k + HALF], 16 / RADIX * k);       \
    }                                                                 \
  }
DEFINE_DFT(2, 1)
DEFINE_DFT(4, 2)
DEFINE_DFT(8, 4)
DEFINE_DFT(16, 8)

// One butterfly of a twiddled stage, whose outputs go `stride` lines apart.
INLINE void split(const Line* input, __global const float* twiddles, __local Line* lines, long stride) {
  Line v[stage_radix];
  dft8(input, 1, v);
  lines[0] = v[0];
#pragma unroll
  for (int q = 1; q < stage_radix; ++q) {
    lines[q * stride] = times(v[q], line_of(twiddles[2 * q - 2], twiddles[2 * q - 1]));
  }
}

#define LAST_STAGE(RADIX)                                                \
  for (__local Line* run = lines; run != lines + count; run += RADIX) {  \
    fetch_lines(ahead, run - lines, RADIX);                              \
    Line input[RADIX], v[RADIX];                                         \
    _Pragma("unroll") for (int i = 0; i < RADIX; ++i) input[i] = run[i]; \
    dft##RADIX(input, 1, v);                                             \
    _Pragma("unroll") for (int q = 0; q < RADIX; ++q) run[q] = v[q];     \
  }

// Finishes the transform of `count` lines that earlier stages, if any, have split into runs of `span`.
// `twiddles` are those of the next stage. It asks for `count` cache lines from `ahead`.
INLINE void run_stages(__local Line* lines, int count, int span, __global const float* twiddles,
                       __global const float* ahead) {
  for (; has_stage(span, count); span /= stage_radix) {
    const long stride = span / stage_radix;
    for (__local Line* run = lines; run != lines + count; run += span) {
      for (long j = 0; j < stride; ++j) {
        Line input[stage_radix];
#pragma unroll
        for (int i = 0; i < stage_radix; ++i) input[i] = run[j + i * stride];
        split(input, twiddles + 2 * (stage_radix - 1) * j, run + j, stride);
      }
    }
    twiddles += stage_floats(span);
  }
  switch (span) {
    case 2: LAST_STAGE(2) break;
    case 4: LAST_STAGE(4) break;
    case 8: LAST_STAGE(8) break;
    default: LAST_STAGE(16)
  }
}
