#include "kernels/convolve/cpu_plan.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/convolve/cpu_band.h"

namespace troika::kernels {
namespace {

constexpr std::size_t cached_work_bytes = 256 << 10;  // To stay in a core's own cache.
constexpr std::size_t max_work_bytes = 4 << 20;
constexpr std::int64_t max_band_bytes = 4096;
constexpr std::int64_t min_band_width = 128;
constexpr std::int64_t max_band_height = 256;
constexpr std::int64_t min_band_height = 16;
constexpr std::int64_t bands_per_thread = 8;
constexpr std::int64_t max_blocks = 1 << 30;

/// Streaming pays for a large output, if it writes whole cache lines. A separable filter's second pass stores
/// in bursts that are too dense for it.
bool should_stream(const ConvolveProblem& problem) {
  if (problem.taps->separable) return false;
  const Array& output = problem.output;
  const auto line = static_cast<std::int64_t>(cache_line_bytes / size_of(output.type()));
  return output.size_bytes() >= min_streamed_bytes && starts_aligned(output, cache_line_bytes) &&
         output.strides()[1] % line == 0 && (output.shape()[0] == 1 || output.strides()[0] % line == 0);
}

/// The size of the equal parts, each a multiple of `unit`, that cover `size` with about `most` in each.
std::int64_t even_share(std::int64_t size, std::int64_t most, std::int64_t unit) {
  return round_up(divide_up(size, divide_up(size, most)), unit);
}

/// A band, a piece of the filter, and the work memory that they need, counted in sums.
struct Cut {
  bool separable;
  std::int64_t channels, step_rows, sum_bytes;
  std::int64_t height = 0, width = 0;
  std::int64_t piece_rows = 0, piece_columns = 0;
  std::int64_t held_rows = 0;

  /// An odd number of cache lines, so that a column of the ring is spread over the cache's sets.
  [[nodiscard]] std::int64_t pitch_for(std::int64_t columns) const {
    const std::int64_t line = cache_line_bytes / sum_bytes;
    return (divide_up(width + (columns - 1) * channels, line) | 1) * line;
  }
  [[nodiscard]] std::int64_t pitch() const { return pitch_for(separable ? 1 : piece_columns); }
  [[nodiscard]] std::int64_t raw_pitch() const { return separable ? pitch_for(piece_columns) : 0; }
  [[nodiscard]] std::int64_t ring_size() const {
    return (round_up(piece_rows - 1, step_rows) + step_rows) * pitch();
  }
  [[nodiscard]] std::int64_t held_offset() const { return ring_size() + step_rows * raw_pitch(); }
  [[nodiscard]] std::int64_t size() const { return held_offset() + held_rows * width; }
};

Cut cut_up(const ConvolveProblem& problem, const DeviceInfo& device, int step_rows) {
  const Taps& taps = *problem.taps;
  const Shape& shape = problem.image.shape();
  const std::int64_t row_samples = shape[2] * shape[3];
  Cut cut{taps.separable, shape[3], step_rows, problem.image.type() == Type::f64 ? 8 : 4};
  const auto sums_in = [&](std::size_t bytes) {
    return static_cast<std::int64_t>(std::min(bytes, device.max_shared_bytes)) / cut.sum_bytes;
  };
  const std::int64_t room = sums_in(max_work_bytes);

  // Bands are wide, for long runs of memory, unless the ring would leave the cache. With margins of up to
  // twice the widest band, a step's lines take less than half of the room.
  std::int64_t widest = std::min(max_band_bytes / cut.sum_bytes, room / 48 / step_width * step_width);
  cut.piece_columns = std::min(taps.columns, 1 + 2 * widest / cut.channels);
  // A piece is some whole rows of the filter or a part of one row, so the taps stay in row-major order.
  cut.piece_rows = cut.piece_columns == taps.columns || taps.separable ? taps.rows : 1;
  cut.held_rows = step_rows;
  for (;; widest /= 2) {
    cut.width = even_share(row_samples, widest, step_width);
    if (cut.size() <= sums_in(cached_work_bytes) || widest / 2 < std::max(min_band_width, cut.channels))
      break;
  }

  // Bands are tall, since each packs again the rows that it shares, and filters them again if separable.
  const std::int64_t strips = shape[0] * divide_up(row_samples, cut.width);
  const std::int64_t shared_rows = taps.separable ? taps.rows - 1 : 0;
  std::int64_t tallest =
      std::clamp(strips * shape[1] / (bands_per_thread * device.units),
                 std::max(min_band_height, 2 * shared_rows), std::max(max_band_height, 32 * shared_rows));
  const bool in_pieces = cut.size() > room || (cut.piece_columns < taps.columns && !taps.separable);
  if (in_pieces) tallest = std::min(tallest, room / 2 / cut.width / step_rows * step_rows);
  cut.height = even_share(shape[1], std::min(tallest, room), step_rows);

  if (in_pieces) {
    cut.held_rows = cut.height;
    const std::int64_t ring_lines = (room - (cut.size() - cut.ring_size())) / cut.pitch();
    cut.piece_rows = std::min(cut.piece_rows, (ring_lines / step_rows - 1) * step_rows + 1);
  }
  return cut;
}

SampleLayout layout_of(const Array& image) {
  return {image.offset(), image.strides()[0], image.strides()[1], image.strides()[2],
          static_cast<std::int64_t>(size_of(image.type()))};
}

}  // namespace

ConvolveFrame frame_of(const ConvolveProblem& problem) {
  const Taps& taps = *problem.taps;
  const Shape& shape = problem.image.shape();
  return {.image = layout_of(problem.image),
          .output = layout_of(problem.output),
          .height = shape[1],
          .width = shape[2],
          .channels = shape[3],
          .rows = taps.rows,
          .columns = taps.columns,
          .above = taps.above,
          .left = taps.left};
}

void convolve_in_bands(const Queue& queue, const ConvolveProblem& problem, const Kernel& kernel,
                       int step_rows) {
  const Taps& taps = *problem.taps;
  const Shape& shape = problem.image.shape();
  const Cut cut = cut_up(problem, queue.device().info(), step_rows);
  const std::int64_t down = divide_up(shape[1], cut.height);
  const std::int64_t across = divide_up(shape[2] * shape[3], cut.width);
  const ConvolveBands bands{.frame = frame_of(problem),
                            .bands = shape[0] * down * across,
                            .bands_down = down,
                            .bands_across = across,
                            .band_height = static_cast<std::int32_t>(cut.height),
                            .band_width = static_cast<std::int32_t>(cut.width),
                            .piece_rows = static_cast<std::int32_t>(cut.piece_rows),
                            .piece_columns = static_cast<std::int32_t>(cut.piece_columns),
                            .pitch = static_cast<std::int32_t>(cut.pitch()),
                            .ring_size = static_cast<std::int32_t>(cut.ring_size()),
                            .raw_pitch = static_cast<std::int32_t>(cut.raw_pitch()),
                            .held_offset = static_cast<std::int32_t>(cut.held_offset()),
                            .border = static_cast<std::int32_t>(problem.border),
                            .stream = should_stream(problem)};
  const Launch launch{.grid = {std::min(bands.bands, max_blocks)},
                      .shared_bytes = static_cast<std::size_t>(cut.size() * cut.sum_bytes)};
  const auto launch_with = [&](auto border_value) {
    queue.launch(kernel, launch, problem.image.buffer(), problem.output.buffer(), taps.device, bands,
                 border_value);
  };
  if (problem.image.type() == Type::f64) return launch_with(problem.border_value);
  launch_with(static_cast<float>(problem.border_value));
}

}  // namespace troika::kernels
