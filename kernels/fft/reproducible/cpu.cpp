// Reproducible passes on the CPU backend: cpu_tiles.h, on the default mode's lines.
#include "kernels/fft/reproducible/cpu.hpp"

#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/reproducible/cpu_job.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/reproducible/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/cpu_lines-inl.hpp"

#define INLINE static HWY_INLINE
#define UNROLL _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::fft_lines::HWY_NAMESPACE {
namespace {

template <typename Real>
struct Reproducible : Lines<Real> {
  using Base = Lines<Real>;
  using Base::capped, Base::quotient, Base::line_width, Base::vector_lanes;
  using Base::complex_of, Base::splat, Base::plus, Base::plus_product, Base::times, Base::with_sign;
  using Base::load, Base::store, Base::repeat, Base::read_tile, Base::write_tile, Base::multiply_by_tile;
  using typename Base::Complex, typename Base::Line, typename Base::Tile, typename Base::Vector;

#include "kernels/fft/reproducible/stages.h"
//
#include "kernels/fft/reproducible/cpu_tiles.h"
};

template <typename Real>
void run_share(const Block& block, const ReproducibleJob& job, const Real* input, Real* output,
               const Real* response, const Real* chirp, const Real* twiddles, const std::int32_t* order,
               Real scale) {
  auto* const lines = reinterpret_cast<typename Lines<Real>::Line*>(block.shared.data());
  const typename Reproducible<Real>::Operands operands{&job,     input, output, response, chirp,
                                                       twiddles, order, scale,  lines};
  Reproducible<Real>::transform_tiles(&operands, block.index.x);
}

// Highway dispatches only by plain names.
constexpr auto& run_f32 = run_share<float>;
constexpr auto& run_f64 = run_share<double>;

}  // namespace
}  // namespace troika::kernels::fft_lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#undef INLINE
#undef UNROLL
#undef ROLLED

#if HWY_ONCE
namespace troika::kernels {
namespace fft_lines {
namespace {

HWY_EXPORT(run_f32);
HWY_EXPORT(run_f64);

template <typename Real>
void run(const Block& block, const ReproducibleJob& job, const Real* input, Real* output,
         const Real* response, const Real* chirp, const Real* twiddles, const std::int32_t* order,
         Real scale) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    HWY_DYNAMIC_DISPATCH(run_f32)(block, job, input, output, response, chirp, twiddles, order, scale);
  } else {
    HWY_DYNAMIC_DISPATCH(run_f64)(block, job, input, output, response, chirp, twiddles, order, scale);
  }
}

}  // namespace
}  // namespace fft_lines

Kernel fft_reproducible::highway_kernel(const Device& device, Type type) {
  return type == Type::c32 ? cpu_kernel(device, "fft_reproducible_lines_f32", fft_lines::run<float>)
                           : cpu_kernel(device, "fft_reproducible_lines_f64", fft_lines::run<double>);
}

}  // namespace troika::kernels
#endif
