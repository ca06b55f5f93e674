#include "kernels/copy/launch.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <optional>

#include "embedded/copy/tiles.cl.hpp"
#include "embedded/copy/tiles.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/copy/axes.hpp"

namespace troika::kernels {
namespace {

static_assert(outer_axes + 2 == max_rank);

constexpr int gpu_block_bits = 8;
constexpr int gpu_worker_elements = 8;
constexpr int cpu_tile_elements = 16384;
/// Each column of a transposing tile keeps one line of the source in the cache.
constexpr int cpu_transposing_columns = 32;
constexpr std::int64_t max_blocks = 1 << 20;
/// Drivers spend a while on each row of a pitched copy.
constexpr std::int64_t min_pitched_row_bytes = 512;

int parts_of(Type type) { return is_complex(type) ? 2 : 1; }

/// Of one part, for a complex type.
Format format_of(Type type) {
  const int bits = static_cast<int>(size_of(type)) * 8 / parts_of(type);
  switch (type) {
    case Type::u8:
    case Type::u16:
    case Type::u32:
    case Type::u64: return {bits, 0, 0, 0};
    case Type::i8:
    case Type::i16:
    case Type::i32:
    case Type::i64: return {bits, 1, 0, 0};
    case Type::f16: return {bits, 1, 10, 15};
    case Type::bf16: return {bits, 1, 7, 127};
    default: return bits == 32 ? Format{bits, 1, 23, 127} : Format{bits, 1, 52, 1023};
  }
}

Number number_of(long double value) {
  Number number{1, infinite_exponent, std::signbit(value), std::isnan(value)};
  if (!std::isfinite(value)) return number;
  number.magnitude =
      static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(value), &number.exponent), 64));
  number.exponent -= 64;
  return number;
}

TiledAxis tiled(const CopyAxis& axis, std::int64_t tile_extent, int worker_bits = 0) {
  return {axis, divide_up(axis.extent, tile_extent), static_cast<int>(tile_extent), worker_bits};
}

void shape_cpu_tiles(CopyTiles& job, const CopyAxis& columns, const CopyAxis& rows, bool transposing) {
  const std::int64_t widest =
      transposing ? std::max<std::int64_t>(cpu_transposing_columns, 1024 / rows.extent) : cpu_tile_elements;
  job.columns = tiled(columns, std::min(columns.extent, widest));
  job.rows = tiled(rows, cpu_tile_elements / job.columns.tile_extent);
}

/// A warp covers 32 columns; or 8 columns by 4 rows, so that it uses whole sectors on both sides.
void shape_gpu_tiles(CopyTiles& job, const CopyAxis& columns, const CopyAxis& rows, bool transposing) {
  const auto bits_to_cover = [](const CopyAxis& axis) {
    return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(axis.extent - 1)));
  };
  const int column_bits = std::min(bits_to_cover(columns), transposing ? 3 : 5);
  const int row_bits = std::min(bits_to_cover(rows), gpu_block_bits - column_bits);
  const auto run = std::min<std::int64_t>(divide_up(columns.extent, 1 << column_bits), gpu_worker_elements);
  job.columns = tiled(columns, run << column_bits, column_bits);
  job.rows = tiled(rows, gpu_worker_elements / run << row_bits, row_bits);
}

/// A `source` type of nothing makes a fill.
CopyTiles tiles_of(MergedAxes merged, std::optional<Type> source, Type target, DeviceKind kind) {
  CopyTiles job{};
  job.source_parts = source ? parts_of(*source) : 0;
  job.target_parts = parts_of(target);
  job.source_format = format_of(source.value_or(target));
  job.target_format = format_of(target);
  job.source_offset = merged.source_offset * job.source_parts;
  job.target_offset = merged.target_offset * job.target_parts;

  std::vector<CopyAxis>& axes = merged.axes;
  for (CopyAxis& axis : axes) {
    axis.source_stride *= job.source_parts;
    axis.target_stride *= job.target_parts;
  }
  axes.resize(max_rank, {1, 0, 0});
  const auto densest = std::ranges::min_element(axes, {}, [](const CopyAxis& axis) {
    return axis.source_stride == 0 ? INT64_MAX : std::abs(axis.source_stride);
  });
  const bool transposing = densest != axes.begin() && axes[0].source_stride != 0;
  if (transposing) std::rotate(axes.begin() + 1, densest, densest + 1);

  (kind == DeviceKind::gpu ? shape_gpu_tiles : shape_cpu_tiles)(job, axes[0], axes[1], transposing);
  std::copy(axes.begin() + 2, axes.end(), job.outer);
  job.workers = job.columns.tiles * job.rows.tiles << (job.columns.worker_bits + job.rows.worker_bits);
  for (const CopyAxis& axis : job.outer) job.workers *= axis.extent;
  return job;
}

void copy_tiles_on_cpu(const Block& block, const CopyTiles& job, const void* source, void* target) {
  for (std::int64_t worker = block.index.x; worker < job.workers; worker += block.grid.x) {
    copy_share(job, worker, source, target);
  }
}

Kernel tiles_kernel(const Device& device) {
  switch (device.backend()) {
    case Backend::cuda: return cuda_kernel(device, embedded::copy_tiles_cu, "copy_tiles");
    case Backend::opencl: return opencl_kernel(device, embedded::copy_tiles_cl, "copy_tiles");
    default: return cpu_kernel(device, "copy_tiles", copy_tiles_on_cpu);
  }
}

void launch_tiles(const Queue& queue, const CopyTiles& job, const Buffer& source, const Buffer& target) {
  const Kernel kernel = tiles_kernel(queue.device());
  const bool gpu = queue.device().info().kind == DeviceKind::gpu;
  const int block = gpu ? std::min(1 << gpu_block_bits, kernel.info().max_block_threads) : 1;
  queue.launch(kernel, {.grid = {std::min(divide_up(job.workers, block), max_blocks)}, .block = {block}}, job,
               source, target);
}

/// The copy as rows of bytes, if it is one dense run or evenly spaced long ones.
std::optional<Region> region_of(const MergedAxes& merged, std::size_t element_bytes) {
  const CopyAxis& row = merged.axes.front();
  if (merged.axes.size() > 2 || row.source_stride != 1 || row.target_stride != 1) return std::nullopt;
  Region region{.row_bytes = row.extent * element_bytes,
                .source_offset = merged.source_offset * element_bytes,
                .target_offset = merged.target_offset * element_bytes};
  if (merged.axes.size() == 1) return region;
  const CopyAxis& rows = merged.axes.back();
  if (region.row_bytes < min_pitched_row_bytes || rows.source_stride < row.extent) return std::nullopt;
  region.rows = rows.extent;
  region.source_pitch = rows.source_stride * element_bytes;
  region.target_pitch = rows.target_stride * element_bytes;
  return region;
}

}  // namespace

void launch_copy(const Queue& queue, const Array& source, const Array& target) {
  const MergedAxes merged = merge_axes(source, target);
  const std::optional<Region> region = region_of(merged, size_of(target.type()));
  if (region && source.type() == target.type()) return queue.copy(source.buffer(), target.buffer(), *region);
  const CopyTiles job = tiles_of(merged, source.type(), target.type(), queue.device().info().kind);
  launch_tiles(queue, job, source.buffer(), target.buffer());
}

std::array<std::uint64_t, 2> bits_of_parts(Scalar value, Type type) {
  return {encode(number_of(value.real()), format_of(type)), encode(number_of(value.imag()), format_of(type))};
}

void launch_fill(const Queue& queue, Scalar value, const Array& target) {
  const MergedAxes merged = merge_axes(target, target);
  CopyTiles job = tiles_of(merged, std::nullopt, target.type(), queue.device().info().kind);
  const auto [real, imaginary] = bits_of_parts(value, target.type());
  job.real_constant = real;
  job.imaginary_constant = imaginary;

  const std::optional<Region> region = region_of(merged, size_of(target.type()));
  if (region && region->rows == 1 && job.real_constant == 0 && job.imaginary_constant == 0) {
    return queue.fill(target.buffer(), 0, region->target_offset, region->row_bytes);
  }
  launch_tiles(queue, job, target.buffer(), target.buffer());
}

}  // namespace troika::kernels
