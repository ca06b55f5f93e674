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

void run_f32(const Block& block, const Job& job, const float* input, float* output, const float* response,
             const float* chirp, const float* tables, const std::int32_t* orders, float scale) {
  auto* const lines = reinterpret_cast<Lines<float>::Line*>(block.shared.data());
  Lines<float>::run_block({&job, input, output, response, chirp, tables, orders, scale, lines, lines},
                          block.index.x);
}

void run_f64(const Block& block, const Job& job, const double* input, double* output, const double* response,
             const double* chirp, const double* tables, const std::int32_t* orders, double scale) {
  auto* const lines = reinterpret_cast<Lines<double>::Line*>(block.shared.data());
  Lines<double>::run_block({&job, input, output, response, chirp, tables, orders, scale, lines, lines},
                           block.index.x);
}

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

const FftVersion fft_cpu{fft_lines::cost, fft_lines::prepare_on_cpu};

}  // namespace troika::kernels
#endif
