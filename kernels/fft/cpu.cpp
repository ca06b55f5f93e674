// The FFT on the CPU backend. Its kernel is in cpu_passes.h.
#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/cpu_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/cpu.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/cpu_lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::fft_lines::HWY_NAMESPACE {
namespace {

template <typename Real>
void run_share(const Block& block, const Job& job, const Real* input, Real* output, const Real* response,
               const Real* chirp, const Real* tables, const std::int32_t* orders, Real scale) {
  auto* const lines = reinterpret_cast<typename Lines<Real>::Line*>(block.shared.data());
  const typename Lines<Real>::Work work{&job,   input,  output, response, chirp,
                                        tables, orders, scale,  lines,    nullptr};
  Lines<Real>::run_block(&work, block.index.x);
}

// Highway dispatches only by plain names.
constexpr auto& run_f32 = run_share<float>;
constexpr auto& run_f64 = run_share<double>;

}  // namespace
}  // namespace troika::kernels::fft_lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace fft_lines {
namespace {

HWY_EXPORT(run_f32);
HWY_EXPORT(run_f64);

template <typename Real>
void run(const Block& block, const Job& job, const Real* input, Real* output, const Real* response,
         const Real* chirp, const Real* tables, const std::int32_t* orders, Real scale) {
  if constexpr (sizeof(Real) == sizeof(float)) {
    HWY_DYNAMIC_DISPATCH(run_f32)(block, job, input, output, response, chirp, tables, orders, scale);
  } else {
    HWY_DYNAMIC_DISPATCH(run_f64)(block, job, input, output, response, chirp, tables, orders, scale);
  }
}

FftLauncher prepare_on_cpu(const Device& device, const FftPass& pass) {
  return prepare(device, pass,
                 pass.type == Type::c32 ? cpu_kernel(device, "fft_lines_f32", run<float>)
                                        : cpu_kernel(device, "fft_lines_f64", run<double>));
}

}  // namespace
}  // namespace fft_lines

const FftVersion fft_cpu{
    .cost = fft_lines::cost, .prepare = fft_lines::prepare_on_cpu, .largest_prime = fft_lines::max_prime};

}  // namespace troika::kernels
#endif
