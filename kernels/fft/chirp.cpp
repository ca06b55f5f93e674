#include "kernels/fft/chirp.hpp"

#include "embedded/fft/chirp.cl.hpp"
#include "embedded/fft/chirp.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/chirp.h"
#include "kernels/fft/reproducible/tables.hpp"
#include "kernels/fft/shares.hpp"
#include "kernels/fft/tables.hpp"

namespace troika::kernels {
namespace {

template <typename Real>
void chirp_on_cpu(const Block& block, const ChirpJob& job, const Real* roots, Real* chirp, Real* weighted,
                  Real* wrapped) {
  for (std::int64_t share = block.index.x; share < job.shares; share += block.grid.x) {
    chirp_share(job, share, 0, 1, roots, chirp, weighted, wrapped);
  }
}

Kernel chirp_kernel(const Device& device, bool wide) {
  const char* const name = wide ? "fft_chirp_f64" : "fft_chirp_f32";
  switch (device.backend()) {
    case Backend::cuda: return cuda_kernel(device, embedded::fft_chirp_cu, name);
    case Backend::opencl: return opencl_kernel(device, embedded::fft_chirp_cl, "fft_chirp", {{"WIDE", wide}});
    default:
      return wide ? cpu_kernel(device, name, chirp_on_cpu<double>)
                  : cpu_kernel(device, name, chirp_on_cpu<float>);
  }
}

}  // namespace

ChirpTables::ChirpTables(const Device& device, const FftTask& task, std::int64_t padded,
                         const Transform& transform)
    : chirp_{device, task.length * size_of(task.type)},
      weighted_{task.reproducible || convolution_of(task).inputs == task.length
                    ? chirp_
                    : Buffer{device, chirp_.size()}},
      response_{device, padded * size_of(task.type)},
      making_{device, [&](const Queue& queue) { make(queue, task, padded, transform); }} {}

void ChirpTables::make(const Queue& queue, const FftTask& task, std::int64_t padded,
                       const Transform& transform) const {
  if (task.reproducible) {
    const FftValues chirp = fft_reproducible::chirp_of(task.length);
    queue.copy(table_of(queue.device(), task.type, chirp), chirp_);
    transform(queue, table_of(queue.device(), task.type, wrapped_conjugate(chirp, padded)), response_);
    return;
  }
  const auto [inputs, outputs] = convolution_of(task);
  const PreciseRoots roots = precise_roots(queue.device(), task.type, 2 * task.length);
  const ChirpJob job{.length = task.length,
                     .padded = padded,
                     .inputs = inputs,
                     .outputs = outputs,
                     .shares = divide_up(task.length / 2 + 1, share_span),
                     .low_bits = roots.low_bits};
  const Kernel kernel = chirp_kernel(queue.device(), task.type == Type::c64);
  const Buffer wrapped = queue.scratch(response_.size());
  queue.launch(kernel, launch_for_shares(queue, kernel, job.shares), job, roots.table, chirp_, weighted_,
               wrapped);
  if (const std::int64_t zeros = padded - (inputs + outputs - 1); zeros > 0) {
    queue.fill(wrapped, 0, outputs * size_of(task.type), zeros * size_of(task.type));
  }
  transform(queue, wrapped, response_);
}

std::size_t ChirpTables::bytes() const noexcept {
  return chirp_.size() + (weighted_ == chirp_ ? 0 : weighted_.size()) + response_.size();
}

}  // namespace troika::kernels
