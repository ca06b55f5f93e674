// The FFT's butterflies for the CPU backend, compiled once for each target and precision.
#include "kernels/common/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/cpu_stages.cpp"
#include <hwy/foreach_target.h>

#include "kernels/fft/cpu_lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::fft_lines::HWY_NAMESPACE {

template void Lines<float>::run_stages(const Stages*, int, int, const float*, bool, Line*, int, Ahead*);
template void Lines<double>::run_stages(const Stages*, int, int, const double*, bool, Line*, int, Ahead*);

}  // namespace troika::kernels::fft_lines::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
