#include "kernels/convolve/gpu.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/convolve/border.h"
#include "kernels/convolve/job.h"

namespace troika::kernels {
namespace {

/// With more, too few blocks would share a multiprocessor for one to compute while another loads.
constexpr std::size_t max_strip_shared_bytes = 46 << 10;
/// A chunk this wide still has a few rows in the 32 KiB that OpenCL promises.
constexpr std::int64_t max_chunk_columns = 96;

bool has_aligned_rows(const Array& image) { return starts_aligned(image, 16) && image.strides()[1] % 4 == 0; }

ConvolveJob job_of(const ConvolveProblem& problem) {
  const Array& image = problem.image;
  return {.image_offset = image.offset(),
          .image_stride = image.strides()[1],
          .output_offset = problem.output.offset(),
          .output_stride = problem.output.strides()[1],
          .height = image.shape()[1],
          .width = image.shape()[2],
          .channels = image.shape()[3],
          .aligned = has_aligned_rows(image) && has_aligned_rows(problem.output),
          .border = static_cast<std::int32_t>(problem.border),
          .border_value = static_cast<float>(problem.border_value)};
}

Dim3 grid_of(const ConvolveJob& job) {
  return {divide_up(job.height, convolve_tile_rows) * divide_up(job.width, convolve_tile_columns) *
          job.channels};
}

/// Every border is linear for a side's length beyond each edge, with the same slope at both.
BorderFold fold_of(std::int64_t size, int border) {
  const auto at = [&](std::int64_t index) {
    return static_cast<std::int32_t>(border_index(index, size, border));
  };
  const std::int32_t slope = at(-1) - at(-2);
  const auto side = static_cast<std::int32_t>(size);
  return {side, slope, at(-1) + slope, at(size) - slope * side};
}

std::size_t shared_bytes_of(const ChunkedFilter& filter) {
  return sizeof(float) * (filter.chunk_rows * filter.taps_pitch +
                          (convolve_tile_rows + filter.chunk_rows - 1) * filter.image_pitch);
}

ChunkedFilter chunked(const Taps& taps, std::size_t shared_bytes) {
  ChunkedFilter filter{taps.rows, taps.columns, taps.above, taps.left, 1, 0, 0, 0};
  filter.chunk_columns = static_cast<std::int32_t>(std::min(taps.columns, max_chunk_columns));
  filter.taps_pitch = static_cast<std::int32_t>(round_up(filter.chunk_columns, 4));
  filter.image_pitch = (convolve_tile_columns + filter.taps_pitch) | 4;
  // Only chunks of whole rows can be stacked, or the taps would not be applied in row-major order.
  if (filter.chunk_columns == taps.columns) {
    const std::size_t spare = shared_bytes - std::min(shared_bytes, shared_bytes_of(filter));
    const auto more_rows =
        static_cast<std::int64_t>(spare / sizeof(float) / (filter.taps_pitch + filter.image_pitch));
    filter.chunk_rows = static_cast<std::int32_t>(std::min(taps.rows, 1 + more_rows));
  }
  return filter;
}

}  // namespace

bool suits_window(const ConvolveProblem& problem) {
  const std::int64_t side = problem.taps->rows;
  const Shape& shape = problem.image.shape();
  // A thread's window must not reach further out than a BorderFold does, nor overflow one.
  const auto folds = [](std::int64_t size) {
    return size > window_rows + window_max_side && size < INT32_MAX / 4;
  };
  return problem.taps->columns == side && side % 2 == 1 && side >= 3 && side <= window_max_side &&
         shape[3] == 1 && folds(shape[1]) && folds(shape[2]);
}

void launch_window(const Queue& queue, const Kernel& kernel, const ConvolveProblem& problem) {
  const ConvolveJob job = job_of(problem);
  Window window{fold_of(job.height, job.border), fold_of(job.width, job.border), {}};
  std::ranges::copy(problem.taps->host, window.taps);
  queue.launch(kernel, {.grid = grid_of(job), .block = {int{window_threads}}}, job, window,
               problem.image.buffer(), problem.output.buffer());
}

void launch_strips(const Queue& queue, const Kernel& kernel, const ConvolveProblem& problem) {
  const ConvolveJob job = job_of(problem);
  const std::size_t available = queue.device().info().max_shared_bytes - kernel.info().static_shared_bytes;
  const ChunkedFilter filter = chunked(*problem.taps, std::min(available, max_strip_shared_bytes));
  queue.launch(kernel,
               {.grid = grid_of(job), .block = {int{strip_threads}}, .shared_bytes = shared_bytes_of(filter)},
               job, filter, problem.taps->device, problem.image.buffer(), problem.output.buffer());
}

}  // namespace troika::kernels
