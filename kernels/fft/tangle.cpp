#include "kernels/fft/tangle.hpp"

#include "embedded/fft/tangle.cl.hpp"
#include "embedded/fft/tangle.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/shares.hpp"
#include "kernels/fft/tangle.h"

namespace troika::kernels {
namespace {

template <typename Real>
void tangle_on_cpu(const Block& block, const TangleJob& job, const Real* input, Real* output,
                   const Real* roots) {
  for (std::int64_t share = block.index.x; share < job.shares; share += block.grid.x) {
    tangle_share(job, share, 0, 1, input, output, roots);
  }
}

Kernel tangle_kernel(const Device& device, bool wide) {
  const char* const name = wide ? "fft_tangle_f64" : "fft_tangle_f32";
  switch (device.backend()) {
    case Backend::cuda: return cuda_kernel(device, embedded::fft_tangle_cu, name);
    case Backend::opencl:
      return opencl_kernel(device, embedded::fft_tangle_cl, "fft_tangle", {{"WIDE", wide}});
    default:
      return wide ? cpu_kernel(device, name, tangle_on_cpu<double>)
                  : cpu_kernel(device, name, tangle_on_cpu<float>);
  }
}

}  // namespace

Tangler::Tangler(const Device& device, Type type, std::int64_t length, bool inverse)
    : kernel_{tangle_kernel(device, type == Type::c64)},
      roots_{split_roots(device, type, 2 * length)},
      length_{length},
      inverse_{inverse} {}

void Tangler::operator()(const Queue& queue, std::int64_t slabs, const FftPlace& input,
                         const FftPlace& output) const {
  const std::int64_t shares_per_slab = divide_up(length_ / 2 + 1, share_span);
  const TangleJob job{.input_offset = input.offset,
                      .input_stride = input.slab_stride,
                      .output_offset = output.offset,
                      .output_stride = output.slab_stride,
                      .length = length_,
                      .shares_per_slab = shares_per_slab,
                      .shares = slabs * shares_per_slab,
                      .low_bits = roots_.low_bits,
                      .inverse = inverse_};
  queue.launch(kernel_, launch_for_shares(queue, kernel_, job.shares), job, input.buffer, output.buffer,
               roots_.table);
}

}  // namespace troika::kernels
