#include "kernels/convolve/cpu_plan.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/convolve/cpu_band.h"

namespace troika::kernels {
namespace {

constexpr std::size_t max_ring_bytes = 256 << 10;  // To stay in a core's own cache.
constexpr std::int64_t max_band_width = 1024;
constexpr std::int64_t max_band_height = 256;
constexpr std::int64_t min_band_height = 16;
constexpr std::int64_t bands_per_thread = 8;
constexpr std::size_t min_streamed_bytes = 8 << 20;

/// Streaming pays for a large output, if it writes whole cache lines.
bool should_stream(const Array& output) {
  return output.size_bytes() >= min_streamed_bytes &&
         starts_aligned(output, cache_line_floats * sizeof(float)) &&
         output.strides()[1] % cache_line_floats == 0;
}

}  // namespace

void convolve_in_bands(const Queue& queue, const ConvolveProblem& problem, const Kernel& kernel) {
  const DeviceInfo& device = queue.device().info();
  const Taps& taps = *problem.taps;
  const Shape& shape = problem.image.shape();
  const std::int64_t channels = shape[3];
  const std::int64_t row_floats = shape[2] * channels;
  const auto ring_floats =
      static_cast<std::int64_t>(std::min(max_ring_bytes, device.max_shared_bytes) / sizeof(float));

  // Bands are wide, for long runs of memory, and tall, since each packs again the rows that it shares.
  const std::int64_t widest = std::min(max_band_width, ring_floats / (2 * (1 + extra_lines)));
  const std::int64_t band_width = round_up(divide_up(row_floats, divide_up(row_floats, widest)), step_width);
  const std::int64_t across = divide_up(row_floats, band_width);
  const std::int64_t fair_height = shape[1] * across / (bands_per_thread * device.units);
  const std::int64_t band_height =
      round_up(std::clamp(fair_height, min_band_height, max_band_height), step_rows);

  // A piece is some whole rows of the filter or a part of one row, so the taps stay in row-major order.
  const std::int64_t longest_line = ring_floats / (1 + extra_lines) - cache_line_floats;
  const std::int64_t columns = std::min(taps.columns, 1 + (longest_line - band_width) / channels);
  const std::int64_t pitch = round_up(band_width + (columns - 1) * channels, cache_line_floats);
  const std::int64_t rows =
      columns < taps.columns ? 1 : std::min(taps.rows, ring_floats / pitch - extra_lines);

  const Launch launch{.grid = {across * divide_up(shape[1], band_height)},
                      .shared_bytes = (rows + extra_lines) * pitch * sizeof(float)};
  const bool stream = rows == taps.rows && columns == taps.columns && should_stream(problem.output);
  for (std::int64_t j = 0; j < taps.rows; j += rows) {
    for (std::int64_t i = 0; i < taps.columns; i += columns) {
      const ConvolveBands bands{.image_offset = problem.image.offset(),
                                .image_stride = problem.image.strides()[1],
                                .output_offset = problem.output.offset(),
                                .output_stride = problem.output.strides()[1],
                                .height = shape[1],
                                .width = shape[2],
                                .channels = channels,
                                .bands_across = across,
                                .first_tap = j * taps.columns + i,
                                .above = taps.above - j,
                                .left = taps.left - i,
                                .rows = static_cast<std::int32_t>(std::min(rows, taps.rows - j)),
                                .columns = static_cast<std::int32_t>(std::min(columns, taps.columns - i)),
                                .band_height = static_cast<std::int32_t>(band_height),
                                .band_width = static_cast<std::int32_t>(band_width),
                                .pitch = static_cast<std::int32_t>(pitch),
                                .border = static_cast<std::int32_t>(problem.border),
                                .border_value = static_cast<float>(problem.border_value),
                                .resume = j > 0 || i > 0,
                                .stream = stream};
      queue.launch(kernel, launch, problem.image.buffer(), problem.output.buffer(), taps.device, bands);
    }
  }
}

}  // namespace troika::kernels
