#include "kernels/convolve/gpu_tiles.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "kernels/common/arithmetic.hpp"
#include "kernels/convolve/tile_job.h"

namespace troika::kernels {
namespace {

/// With more, too few blocks would share a multiprocessor for one to compute while another loads.
constexpr std::size_t max_shared_bytes = 46 << 10;
/// The channels that a tile holds, unless the filter is narrow enough for more.
constexpr std::int64_t usual_group = 4;
/// Up to here, a dense filter takes less time than the memory does.
constexpr std::int64_t max_small_taps = 36;
/// The tiles of workspace between two passes, for each multiprocessor.
constexpr std::int64_t band_tiles_per_unit = 8;

/// One filter applied by one kernel. The output may have fewer rows than the image.
struct Pass {
  Array image;
  Array output;
  const Taps* taps;
  std::int64_t first_tap;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t above;
  std::int64_t left;
  Border border;
  double border_value;
  /// Whether the taps need the kernel that adds them in row-major order. A single line of them never does.
  bool ordered = false;

  [[nodiscard]] bool is_f64() const { return image.type() == Type::f64; }
  [[nodiscard]] std::int64_t sum_bytes() const { return is_f64() ? sizeof(double) : sizeof(float); }
  [[nodiscard]] std::int64_t strip() const { return strip_bytes / sum_bytes(); }
  [[nodiscard]] std::int64_t channels() const { return image.shape()[3]; }
};

struct Tiling {
  std::int64_t threads;
  std::int64_t group_channels;
  std::int64_t tile_pixels;
  std::int64_t shared_bytes;
  std::int64_t chunk_rows = 0;
  std::int64_t chunk_columns = 0;
};

/// The size of the fewest equal parts, none above `most`, that cover `total`.
std::int64_t even_share(std::int64_t total, std::int64_t most) {
  return divide_up(total, divide_up(total, most));
}

std::int64_t shared_limit(const Kernel& kernel) {
  return static_cast<std::int64_t>(std::min(
      max_shared_bytes, kernel.device().info().max_shared_bytes - kernel.info().static_shared_bytes));
}

Tiling dense_tiling(const Pass& pass, const Kernel& kernel) {
  const std::int64_t strip = pass.strip();
  const std::int64_t fitting_group = dense_halo / std::max<std::int64_t>(pass.columns - 1, 1);
  // Chunks stay in row-major order if each is some whole rows of the filter, or a part of one row.
  const std::int64_t group =
      even_share(pass.channels(), std::max(pass.ordered ? 1 : usual_group, fitting_group));
  const std::int64_t columns = even_share(pass.columns, dense_halo / group + 1);
  const auto bytes_for = [&](std::int64_t rows) {
    return 2 * strip * std::int64_t{sizeof(std::int64_t)} + columns * strip_bytes +
           std::min(round_up(strip + rows + 3, 4), 2 * strip) * dense_pitch * pass.sum_bytes();
  };
  std::int64_t most_rows = pass.ordered && columns < pass.columns ? 1 : strip;
  while (most_rows > 1 && bytes_for(most_rows) > shared_limit(kernel)) --most_rows;
  const std::int64_t rows = even_share(pass.rows, most_rows);
  return {dense_threads, group, dense_threads / group, bytes_for(rows), rows, columns};
}

/// The tiling that wastes least, or none if the filter is too large for both passes to share a tile.
std::optional<Tiling> separable_tiling(const Pass& pass, const Kernel& kernel) {
  // What a tiling is worth is the share of its threads that have an output, times these.
  constexpr double small_block_gain = 1.15;  // More blocks hide each other's barriers.
  // A block that has only some channels uses a part of each cache line, which matters less for bytes.
  const double split_pixel_loss = pass.output.type() == Type::u8 ? 0.9 : 0.62;
  constexpr double worth_of_two_passes = 0.2;

  const std::int64_t strip = pass.strip();
  const std::int64_t padded_rows = round_up(pass.rows, 4);
  const std::int64_t table_bytes = (strip + padded_rows) * std::int64_t{sizeof(std::int64_t)} +
                                   (padded_rows + round_up(pass.columns, 4)) * pass.sum_bytes();
  const std::int64_t whole_group = even_share(pass.channels(), usual_group);
  std::optional<Tiling> best;
  double best_worth = worth_of_two_passes;
  for (const std::int64_t group : {whole_group, std::int64_t{1}}) {
    for (const int most_threads : {separable_max_threads / 2, int{separable_max_threads}}) {
      const std::int64_t span = most_threads / group / strip * strip;
      const std::int64_t threads = span * group;
      // Eight pixels of f32 are a sector of memory.
      const Tiling tiling{threads, group, (span - pass.columns + 1) / 8 * 8,
                          table_bytes + (threads + strip + 4) * separable_pitch_bytes};
      const double worth = static_cast<double>(tiling.tile_pixels) / static_cast<double>(span) *
                           (most_threads < separable_max_threads ? small_block_gain : 1) *
                           (group < whole_group ? split_pixel_loss : 1);
      if (worth > best_worth && threads <= kernel.info().max_block_threads &&
          tiling.shared_bytes <= shared_limit(kernel)) {
        best = tiling;
        best_worth = worth;
      }
    }
  }
  return best;
}

ImageLayout layout_of(const Array& array, std::int64_t first_image) {
  const auto bytes = static_cast<std::int64_t>(size_of(array.type()));
  const Strides& strides = array.strides();
  return {(array.offset() + first_image * strides[0]) * bytes, strides[0] * bytes, strides[1] * bytes,
          strides[2] * bytes, bytes};
}

/// `taps` is the kernel's argument of that name.
template <typename KernelTaps>
void launch(const Queue& queue, const Kernel& kernel, const Pass& pass, const Tiling& tiling,
            const KernelTaps& taps) {
  const Shape& shape = pass.output.shape();
  const std::int64_t groups = divide_up(shape[3], tiling.group_channels);
  const std::int64_t across = divide_up(shape[2], tiling.tile_pixels);
  const std::int64_t down = divide_up(shape[1], pass.strip());
  const std::int64_t tiles = groups * across * down;
  const std::int64_t images_at_once = std::max<std::int64_t>(INT32_MAX / tiles, 1);
  for (std::int64_t first = 0; first < shape[0]; first += images_at_once) {
    const TileJob job{
        .image = layout_of(pass.image, first),
        .output = layout_of(pass.output, first),
        .image_height = pass.image.shape()[1],
        .output_height = shape[1],
        .width = shape[2],
        .channels = shape[3],
        .first_tap = pass.first_tap,
        .rows = pass.rows,
        .columns = pass.columns,
        .above = pass.above,
        .left = pass.left,
        .groups = static_cast<std::uint32_t>(groups),
        .tiles_across = static_cast<std::uint32_t>(across),
        .tiles_down = static_cast<std::uint32_t>(down),
        .tile_pixels = static_cast<std::int32_t>(tiling.tile_pixels),
        .group_channels = static_cast<std::int32_t>(tiling.group_channels),
        .group_reciprocal = static_cast<std::int32_t>(divide_up(1 << 16, tiling.group_channels)),
        .chunk_rows = static_cast<std::int32_t>(tiling.chunk_rows),
        .chunk_columns = static_cast<std::int32_t>(tiling.chunk_columns),
        .border = static_cast<std::int32_t>(pass.border)};
    const Launch spread{.grid = {tiles * std::min(images_at_once, shape[0] - first)},
                        .block = {tiling.threads},
                        .shared_bytes = static_cast<std::size_t>(tiling.shared_bytes)};
    const auto launch_with = [&](auto border_value) {
      queue.launch(kernel, spread, job, border_value, taps, pass.image.buffer(), pass.output.buffer());
    };
    if (pass.is_f64()) {
      launch_with(pass.border_value);
    } else {
      launch_with(static_cast<float>(pass.border_value));
    }
  }
}

TapsArgument argument_of(const Pass& pass) {
  TapsArgument argument{};
  const std::span<float> taps{argument.taps};
  for (std::int64_t j = 0; j < pass.rows; ++j) {
    for (std::int64_t i = 0; i < pass.columns; ++i) {
      taps[i * pass.rows + j] = static_cast<float>(pass.taps->host[pass.first_tap + j * pass.columns + i]);
    }
  }
  return argument;
}

void launch_dense(const Queue& queue, TileKernels kernels, const Pass& pass) {
  const std::int64_t count = pass.rows * pass.columns;
  if (kernels.has_unrolled && !pass.ordered && !pass.is_f64() && count <= argument_taps) {
    const Kernel kernel = kernels.get(queue.device(), TileKernel::unrolled, false);
    launch(queue, kernel, pass, dense_tiling(pass, kernel), argument_of(pass));
    return;
  }
  const bool small = !pass.is_f64() && count <= max_small_taps;
  const TileKernel kind = pass.ordered ? TileKernel::ordered : small ? TileKernel::small : TileKernel::dense;
  const Kernel kernel = kernels.get(queue.device(), kind, pass.is_f64());
  launch(queue, kernel, pass, dense_tiling(pass, kernel), pass.taps->device);
}

/// A separable filter as two dense ones, on one band of the image after another. If the column goes first, it
/// reads the image itself, so bands do not overlap and no work is done twice. If the row does, a band also
/// holds the margin of rows that the column reaches.
void launch_two_passes(const Queue& queue, TileKernels kernels, const Pass& whole, bool row_first) {
  const Taps& taps = *whole.taps;
  const Shape& shape = whole.image.shape();
  const std::int64_t strip = whole.strip();
  const std::int64_t capacity =
      strip *
      divide_up(band_tiles_per_unit * queue.device().info().units * dense_threads, shape[2] * shape[3]);
  const std::int64_t margin = row_first ? taps.rows - 1 : 0;
  const std::int64_t band_rows = std::min(std::max(capacity, margin), shape[1]);
  const std::int64_t band_images = std::clamp<std::int64_t>(capacity / (band_rows + margin), 1, shape[0]);
  const Array workspace = queue.scratch(whole.is_f64() ? Type::f64 : Type::f32,
                                        {band_images, band_rows + margin, shape[2], shape[3]});
  const double column_total = std::accumulate(taps.host.begin() + taps.columns, taps.host.end(), 0.0);
  const auto down = [&](const Array& from, const Array& to, std::int64_t above) {
    launch_dense(queue, kernels,
                 {from, to, &taps, taps.columns, taps.rows, 1, above, 0, whole.border, whole.border_value});
  };
  const auto along = [&](const Array& from, const Array& to, std::int64_t above, double border_value) {
    launch_dense(queue, kernels,
                 {from, to, &taps, 0, 1, taps.columns, above, taps.left, whole.border, border_value});
  };

  for (std::int64_t first = 0; first < shape[0]; first += band_images) {
    const std::int64_t last = std::min(first + band_images, shape[0]);
    for (std::int64_t top = 0; top < shape[1]; top += band_rows) {
      const std::int64_t bottom = std::min(top + band_rows, shape[1]);
      const Array image = whole.image.sliced(0, first, last);
      const Array band = workspace.sliced(0, 0, last - first).sliced(1, 0, bottom - top + margin);
      const Array output = whole.output.sliced(0, first, last).sliced(1, top, bottom);
      if (row_first) {
        along(image, band, taps.above - top, whole.border_value);
        down(band, output, 0);
      } else {
        down(image, band, taps.above - top);
        along(band, output, 0, whole.border_value * column_total);
      }
    }
  }
}

}  // namespace

void convolve_in_tiles(const Queue& queue, const ConvolveProblem& problem, TileKernels kernels) {
  const Taps& taps = *problem.taps;
  const Pass pass{problem.image,
                  problem.output,
                  &taps,
                  0,
                  taps.rows,
                  taps.columns,
                  taps.above,
                  taps.left,
                  problem.border,
                  problem.border_value,
                  problem.reproducible && taps.rows > 1 && taps.columns > 1};
  if (!taps.separable) {
    launch_dense(queue, kernels, pass);
    return;
  }
  if (problem.reproducible) return launch_two_passes(queue, kernels, pass, true);
  const Kernel kernel = kernels.get(queue.device(), TileKernel::separable, pass.is_f64());
  if (const std::optional<Tiling> tiling = separable_tiling(pass, kernel)) {
    launch(queue, kernel, pass, *tiling, taps.device);
  } else {
    launch_two_passes(queue, kernels, pass, false);
  }
}

}  // namespace troika::kernels
