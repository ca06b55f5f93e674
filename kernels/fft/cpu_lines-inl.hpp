// The FFT for CPUs in Highway: the operations on vectors that its shared text stands on, and then that text.
// Highway includes this once a target.
#if defined(TROIKA_FFT_LINES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_FFT_LINES_INL
#undef TROIKA_FFT_LINES_INL
#else
#define TROIKA_FFT_LINES_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <bit>

#include "kernels/fft/cpu_job.h"

#define INLINE static HWY_INLINE
#define OUTLINED static HWY_NOINLINE
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::fft_lines::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Real>
struct Lines {
  static constexpr hn::ScalableTag<Real> tag{};
  using Vector = hn::Vec<hn::ScalableTag<Real>>;
  static constexpr int line_width = line_bytes / sizeof(Real);
  static constexpr int vector_lanes = hn::MaxLanes(tag);
  static constexpr int vector_bits = std::countr_zero(unsigned{vector_lanes});
  /// Shuffles are cheapest within blocks of 16 bytes.
  static constexpr int block_lanes = 16 / sizeof(Real);

  INLINE Vector splat(Real value) { return hn::Set(tag, value); }
  INLINE Vector plus_product(Vector a, Vector b, Vector c) { return hn::MulAdd(b, c, a); }
  INLINE Vector minus_product(Vector a, Vector b, Vector c) { return hn::NegMulAdd(b, c, a); }

  INLINE Vector load_work(const Real* place) { return hn::LoadU(tag, place); }
  INLINE Vector load_array(const Real* place) { return hn::LoadU(tag, place); }
  INLINE void store_work(Vector v, Real* place) { hn::StoreU(v, tag, place); }
  INLINE void store_array(Vector v, Real* place, bool stream) {
    stream ? hn::Stream(v, tag, place) : hn::StoreU(v, tag, place);
  }
  /// As in cpu_portable.h, but always inlined: GCC drops a call that does nothing but prefetch.
  INLINE void fetch_ahead(const float* place) { __builtin_prefetch(place, 0, 2); }
  INLINE void finish_streaming() { hwy::FlushStream(); }

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Its vectors are so wide that many runs are narrower, and its masks cost nothing. These take `count`
  // lanes.
#define HAS_MASKS
  INLINE Vector load_first(const Real* place, int count) {
    return hn::MaskedLoad(hn::FirstN(tag, count), tag, place);
  }
  INLINE void store_first(Vector v, Real* place, int count) {
    hn::BlendedStore(v, hn::FirstN(tag, count), tag, place);
  }
#endif

#if HWY_TARGET == HWY_SCALAR
  INLINE Vector reversed(Vector v) { return v; }
  INLINE Vector even_lanes(Vector low, Vector /*high*/) { return low; }
  INLINE Vector odd_lanes(Vector /*low*/, Vector high) { return high; }
  INLINE void mix_vectors(Vector* /*a*/, Vector* /*b*/, int /*distance*/) {}
#else
  INLINE Vector reversed(Vector v) { return hn::Reverse(tag, v); }
  INLINE Vector even_lanes(Vector low, Vector high) { return hn::ConcatEven(tag, high, low); }
  INLINE Vector odd_lanes(Vector low, Vector high) { return hn::ConcatOdd(tag, high, low); }

  /// Below block_lanes, interleaves each block of the two: `a` gets the lower halves and `b` the upper ones.
  /// From there on, trades a's odd runs of `distance` lanes for b's even ones.
  INLINE void mix_vectors(Vector* a, Vector* b, int distance) {
    const Vector x = *a;
    const Vector y = *b;
    if (distance < block_lanes) {
      *a = hn::InterleaveLower(tag, x, y);
      *b = hn::InterleaveUpper(tag, x, y);
    } else if (2 * distance == vector_lanes) {
      *a = hn::ConcatLowerLower(tag, y, x);
      if constexpr (HWY_TARGET == HWY_AVX2) {  // The one instruction for this is slow on the first Zen.
        *b = hn::ConcatUpperLower(
            tag, y, hn::ZeroExtendVector(tag, hn::UpperHalf(hn::Half<hn::ScalableTag<Real>>{}, x)));
      } else {
        *b = hn::ConcatUpperUpper(tag, y, x);
      }
    } else {
      *a = hn::OddEvenBlocks(hn::SwapAdjacentBlocks(y), x);
      *b = hn::OddEvenBlocks(y, hn::SwapAdjacentBlocks(x));
    }
  }
#endif

#include "kernels/fft/cpu_lines.h"
//
#include "kernels/fft/cpu_butterflies.h"
#include "kernels/fft/cpu_stages.h"
#include "kernels/fft/cpu_tiles.h"
//
#include "kernels/fft/cpu_ends.h"
#include "kernels/fft/cpu_passes.h"
};

// The butterflies take longest to compile, so cpu_stages.cpp does that for all who use them.
extern template void Lines<float>::run_stages(const Stages*, int, int, const float*, bool, Line*, int,
                                              Ahead*);
extern template void Lines<double>::run_stages(const Stages*, int, int, const double*, bool, Line*, int,
                                               Ahead*);

}  // namespace troika::kernels::fft_lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#undef HAS_MASKS
#undef INLINE
#undef OUTLINED
#undef UNROLLED
#undef ROLLED

#endif
