// The arithmetic of the CPU backend's FFT: 16 transforms at once down a run of lines. Compiled once a target.
#include <cstdint>

#include "kernels/fft/cpu_lines.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> d;
using Vector = hn::Vec<decltype(d)>;
inline constexpr int lanes = hn::MaxLanes(d);

/// body(0), ..., body(count - 1), with no loop: GCC keeps an array in registers only if it sees constant
/// indices early.
template <int count, typename Body>
HWY_INLINE void unrolled(const Body& body) {
  if constexpr (count > 0) {
    unrolled<count - 1>(body);
    body(count - 1);
  }
}

struct Complex {
  // Written out, since GCC compiles an implicit constructor without this target's instructions.
  HWY_INLINE Complex() {}
  HWY_INLINE Complex(Vector real, Vector imaginary) : re{real}, im{imaginary} {}

  Vector re, im;
};

HWY_INLINE Complex operator*(const Complex& a, const Complex& b) {
  return {hn::MulSub(a.re, b.re, hn::Mul(a.im, b.im)), hn::MulAdd(a.re, b.im, hn::Mul(a.im, b.re))};
}

HWY_INLINE Complex load(const FftLine& line, int lane) {
  return {hn::Load(d, line.re + lane), hn::Load(d, line.im + lane)};
}

HWY_INLINE void store(const Complex& value, FftLine& line, int lane) {
  hn::Store(value.re, d, line.re + lane);
  hn::Store(value.im, d, line.im + lane);
}

/// (a, b) becomes (a + w b, a - w b), for w = exp(-2 pi i turn / 16). With w as cos * (1 - i tan), that takes
/// six fused operations.
HWY_INLINE void butterfly(Complex& a, Complex& b, int turn) {
  const Complex x = a;
  const Complex y = b;
  if (turn == 0) {
    a = {hn::Add(x.re, y.re), hn::Add(x.im, y.im)};
    b = {hn::Sub(x.re, y.re), hn::Sub(x.im, y.im)};
  } else if (turn == 4) {
    a = {hn::Add(x.re, y.im), hn::Sub(x.im, y.re)};
    b = {hn::Sub(x.re, y.im), hn::Add(x.im, y.re)};
  } else {
    const Vector cosine = hn::Set(d, turn_cosine(turn));
    const Vector tangent = hn::Set(d, turn_tangent(turn));
    const Complex t{hn::MulAdd(tangent, y.im, y.re), hn::NegMulAdd(tangent, y.re, y.im)};
    a = {hn::MulAdd(cosine, t.re, x.re), hn::MulAdd(cosine, t.im, x.im)};
    b = {hn::NegMulAdd(cosine, t.re, x.re), hn::NegMulAdd(cosine, t.im, x.im)};
  }
}

/// The transform of input(first), input(first + step), ... in registers. Inputs are fetched as late as can
/// be.
template <int radix, int first = 0, int step = 1, typename Input>
HWY_INLINE void dft(const Input& input, Complex* output) {
  if constexpr (radix == 1) {
    *output = input(first);
  } else {
    dft<radix / 2, first, 2 * step>(input, output);
    dft<radix / 2, first + step, 2 * step>(input, output + radix / 2);
    unrolled<radix / 2>([&](int k) HWY_ATTR { butterfly(output[k], output[k + radix / 2], 16 / radix * k); });
  }
}

/// Splits the `span` lines that `input(line, lane)` gives into stage_radix shorter transforms in `lines`.
template <typename Input>
HWY_INLINE void stage(const Input& input, FftLine* lines, std::int64_t span, const float* twiddles) {
  const std::int64_t stride = span / stage_radix;
  for (std::int64_t j = 0; j < stride; ++j, twiddles += 2 * (stage_radix - 1)) {
    for (int lane = 0; lane < line_width; lane += lanes) {
      Complex v[stage_radix];
      dft<stage_radix>([&](int i) HWY_ATTR { return input(j + i * stride, lane); }, v);
      unrolled<stage_radix>([&](int q) HWY_ATTR {
        if (q > 0) v[q] = v[q] * Complex{hn::Set(d, twiddles[2 * q - 2]), hn::Set(d, twiddles[2 * q - 1])};
        store(v[q], lines[j + q * stride], lane);
      });
    }
  }
}

template <int radix>
HWY_INLINE void last_stage(FftLine* lines, int count, const float* ahead) {
  for (int first = 0; first < count; first += radix, lines += radix) {
    fetch_lines(ahead, first, radix);
    for (int lane = 0; lane < line_width; lane += lanes) {
      Complex v[radix];
      dft<radix>([&](int i) HWY_ATTR { return load(lines[i], lane); }, v);
      unrolled<radix>([&](int q) HWY_ATTR { store(v[q], lines[q], lane); });
    }
  }
}

/// Finishes the transform of `count` lines that earlier stages, if any, have split into runs of `span`.
/// `twiddles` are those of the next stage. It asks for `count` cache lines from `ahead`.
HWY_NOINLINE HWY_FLATTEN inline void run_stages(FftLine* lines, int count, int span, const float* twiddles,
                                                const float* ahead) {
  for (; has_stage(span, count); span /= stage_radix) {
    for (FftLine* run = lines; run != lines + count; run += span) {
      stage([&](std::int64_t line, int lane) HWY_ATTR { return load(run[line], lane); }, run, span, twiddles);
    }
    twiddles += stage_floats(span);
  }
  switch (span) {
    case 2: return last_stage<2>(lines, count, ahead);
    case 4: return last_stage<4>(lines, count, ahead);
    case 8: return last_stage<8>(lines, count, ahead);
    default: return last_stage<max_last_radix>(lines, count, ahead);
  }
}

}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
