#include "kernels/fft/gpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <vector>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/job.h"
#include "kernels/fft/plan.hpp"

namespace troika::kernels {
namespace {

/// Small blocks, so that while some trade points, others load and store.
constexpr std::int64_t usual_threads = 128;
/// Neighbouring columns in a block: ideally a whole cache line of them, and at least one sector.
constexpr std::int64_t ideal_columns = 16;
constexpr std::int64_t min_columns = 4;

bool fits(const FftBlock& block, FftBlockLimits limits, const DeviceInfo& device) {
  return block.threads() <= (block.by_columns ? limits.column_threads : limits.row_threads) &&
         block.shared_bytes() <= device.max_shared_bytes;
}

std::int64_t max_radix(const FftProblem& problem, FftBlockLimits limits, const DeviceInfo& device) {
  if (problem.inner == 1 && fits({problem.length, false, 1}, limits, device)) return problem.length;
  std::int64_t radix = 2;
  while (fits({2 * radix, true, min_columns}, limits, device)) radix *= 2;
  return radix;
}

FftBlock block_for(const FftPass& pass, FftBlockLimits limits, const DeviceInfo& device) {
  FftBlock block{pass.radix, pass.columns > 1, 1};
  block.count = std::max(usual_threads / block.threads(), block.by_columns ? ideal_columns : 1);
  while (block.count > 1 && !fits(block, limits, device)) block.count /= 2;
  return block;
}

/// Entry r * done + k is the twiddle of input r of butterfly k, in the stage that follows `done` points'
/// worth. Stages fill the table without gaps, and neighbouring threads read neighbouring entries.
Buffer stage_twiddles(const Device& device, std::int64_t length) {
  return *device.cached<Buffer>(fmt::format("fft stage twiddles {}", length), [&] {
    std::vector<std::complex<float>> table(length);
    for (std::int64_t done = 1; done < length; done *= FFT_POINTS(length)) {
      const std::int64_t span = std::min(done * FFT_POINTS(length), length);
      for (std::int64_t i = done; i < span; ++i) table[i] = unit_root(i / done * (i % done), span);
    }
    return Buffer{device, table};
  });
}

}  // namespace

std::int64_t FftBlock::threads() const { return count * length / FFT_POINTS(length); }

std::size_t FftBlock::shared_bytes() const { return count * FFT_PITCH(length) * sizeof(std::complex<float>); }

void launch_passes(const Queue& queue, const FftProblem& problem, FftBlockLimits limits,
                   const std::function<Kernel(const FftBlock&)>& kernel_for) {
  const Device& device = queue.device();
  for (const FftPass& pass : plan_passes(queue, problem, max_radix(problem, limits, device.info()))) {
    const FftBlock block = block_for(pass, limits, device.info());
    const Buffer twiddles = stage_twiddles(device, pass.radix);
    const SplitRoots roots =
        pass.done > 1 ? split_roots(device, pass.done * pass.radix) : SplitRoots{twiddles, 0};
    const FftJob job{.input_offset = pass.input.offset(),
                     .output_offset = pass.output.offset(),
                     .transforms = problem.outer * pass.columns,
                     .columns = pass.columns,
                     .inner = problem.inner,
                     .done = pass.done,
                     .low_bits = roots.low_bits,
                     .imaginary_sign = problem.inverse ? -1.0F : 1.0F,
                     .scale = problem.inverse ? 1 / static_cast<float>(pass.radix) : 1.0F};
    const Kernel kernel = kernel_for(block);
    const Launch launch{.grid = {divide_up(job.transforms, block.count)},
                        .block = {block.threads()},
                        .shared_bytes = device.backend() == Backend::cuda ? block.shared_bytes() : 0};
    queue.launch(kernel, launch, job, pass.input.buffer(), pass.output.buffer(), twiddles, roots.table);
  }
}

}  // namespace troika::kernels
