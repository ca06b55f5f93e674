#include "kernels/fft/cpu_plan.hpp"

#include <fmt/format.h>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/fft/cpu_lines.h"
#include "kernels/fft/plan.hpp"

namespace troika::kernels {
namespace {

constexpr std::int64_t max_lines = 4096;  // Half a MiB, to stay in a core's own cache.
constexpr std::int64_t values_per_block = 32768;
constexpr std::size_t min_streamed_bytes = 8 << 20;

/// For the transform down a run of lines, which decimates in frequency and in place.
struct Stages {
  Buffer twiddles;  ///< Stage after stage, butterfly after butterfly, for outputs 1 to stage_radix - 1.
  Buffer order;     ///< The line where each frequency ends up, as i32.
};

std::shared_ptr<const Stages> stages_for(const Device& device, std::int64_t lines) {
  return device.cached<Stages>(fmt::to_string(lines), [&] {
    std::vector<std::complex<float>> twiddles;
    for (std::int64_t span = lines; has_stage(span, lines); span /= stage_radix) {
      for (std::int64_t j = 0; j < span / stage_radix; ++j) {
        for (int q = 1; q < stage_radix; ++q) twiddles.push_back(unit_root(j * q, span));
      }
    }
    std::vector<std::int32_t> order;
    for (std::int64_t k = 0; k < lines; ++k) {
      std::int64_t line = 0;
      std::int64_t digits = k;
      for (std::int64_t span = lines; has_stage(span, lines); span /= stage_radix, digits /= stage_radix) {
        line += digits % stage_radix * (span / stage_radix);
      }
      order.push_back(static_cast<std::int32_t>(line + digits));
    }
    return Stages{Buffer{device, twiddles}, Buffer{device, order}};
  });
}

/// Line 16 g + j holds w^(j k) for the 16 values of k from 16 g on, where w is the length-th root of unity.
Buffer row_twiddles(const Device& device, std::int64_t length) {
  return *device.cached<Buffer>(fmt::format("fft row twiddles {}", length), [&] {
    std::vector<FftLine> table(length / line_width);
    for (std::int64_t line = 0; line < std::ssize(table); ++line) {
      const std::int64_t j = line % line_width;
      for (int lane = 0; lane < line_width; ++lane) {
        const std::complex<float> root = unit_root(j * (line - j + lane), length);
        table[line].re[lane] = root.real();
        table[line].im[lane] = root.imag();
      }
    }
    return Buffer{device, table};
  });
}

/// Lines of workspace beside the data: room for a transposed square, or for make_factors.
std::int64_t spare_lines(std::int64_t lines) { return line_width + lines / line_width; }

/// The longest run of lines that fits in the device's shared memory.
std::int64_t lines_that_fit(const Device& device) {
  std::int64_t limit = max_lines;
  while ((limit + spare_lines(limit)) * sizeof(FftLine) > device.info().max_shared_bytes) limit /= 2;
  return limit;
}

/// Streaming pays for a large output that the kernel has not just read, if it writes whole cache lines.
bool should_stream(const Array& input, const Array& output, std::int64_t run) {
  constexpr std::int64_t cache_line_values = 8;
  return output.size_bytes() >= min_streamed_bytes && input.buffer() != output.buffer() &&
         starts_aligned(output, cache_line_values * sizeof(std::complex<float>)) &&
         (run == 1 || run % cache_line_values == 0);
}

/// Completes `work` from the arrays, and launches it.
void launch(const Queue& queue, const Kernel& kernel, const Array& input, const Array& output,
            const Buffer& table, FftWork work) {
  work.input_offset = input.offset();
  work.output_offset = output.offset();
  work.stream = should_stream(input, output, work.output_run);
  const auto stages = stages_for(queue.device(), work.lines);
  queue.launch(kernel,
               {.grid = {divide_up(work.count, work.per_block)},
                .shared_bytes = (work.lines + spare_lines(work.lines)) * sizeof(FftLine)},
               input.buffer(), output.buffer(), stages->twiddles, stages->order, table, work);
}

}  // namespace

void fft_in_lines(const Queue& queue, const FftProblem& problem, const CpuFftKernels& kernels) {
  const Device& device = queue.device();
  FftWork work{};
  work.sign = problem.inverse ? -1 : 1;
  const float scale = problem.inverse ? 1 / static_cast<float>(problem.length) : 1;

  const std::int64_t longest = lines_that_fit(device);
  const std::int64_t row_lines = problem.length / line_width;
  if (problem.inner == 1 && row_lines >= line_width && row_lines <= longest) {
    work.count = problem.outer;
    work.per_block = divide_up(values_per_block, problem.length);
    work.lines = static_cast<std::int32_t>(row_lines);
    work.input_run = work.output_run = 1;
    work.scale = scale;
    launch(queue, kernels.rows(device), problem.input, problem.output, row_twiddles(device, problem.length),
           work);
    return;
  }

  for (const FftPass& pass : plan_passes(queue, problem, longest)) {
    const SplitRoots roots = split_roots(device, pass.done * pass.radix);
    work.count = problem.outer * pass.columns;
    work.per_block = round_up(divide_up(values_per_block, pass.radix), line_width);
    work.input_run = pass.columns;
    work.output_run = pass.done * problem.inner;
    work.inner = problem.inner;
    work.done = pass.done;
    work.low_bits = roots.low_bits;
    work.lines = static_cast<std::int32_t>(pass.radix);
    work.scale = pass.done * pass.radix == problem.length ? scale : 1;
    launch(queue, kernels.columns(device), pass.input, pass.output, roots.table, work);
  }
}

}  // namespace troika::kernels
