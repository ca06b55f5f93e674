// spmv. Every backend takes the same tiles, and so adds in the same order.
#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/copy/launch.hpp"
#include "kernels/sparse/job.h"
#include "kernels/sparse/state.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr std::int64_t pack_bytes = 16;
/// Enough for a CPU's task to pay for itself.
constexpr std::int64_t task_tiles = 16;
/// Fewer leave most of a GPU's panel idle.
constexpr std::int64_t least_panel_vectors = 3;

std::int64_t vectors_in(const Array& array) { return array.rank() == 2 ? array.shape()[1] : 1; }

Vectors vectors_of(const Array& array) {
  return {array.offset(), array.strides()[0], array.rank() == 2 ? array.strides()[1] : 0};
}

bool is_packed(const Array& array) {
  const auto pack = pack_bytes / static_cast<std::int64_t>(size_of(array.type()));
  return array.rank() == 2 && array.strides()[1] == 1 &&
         (array.shape()[1] | array.strides()[0]) % pack == 0 && starts_aligned(array, pack_bytes);
}

std::uint64_t real_bits(const Checks& check, std::string_view name, Scalar value, Type type) {
  (void)(type == Type::f32 ? check.real_f32(name, value) : check.real_f64(name, value));
  return bits_of_parts(value, type)[0];
}

void multiply(const Queue& queue, const detail::SparseState& a, ProductJob job, const Array& x,
              const Array& y) {
  const Device& device = queue.device();
  const bool is_gpu = device.info().kind == DeviceKind::gpu;
  job.vectors = vectors_in(x);
  if (is_gpu && x.rank() == 2 && job.vectors < least_panel_vectors) {
    for (std::int64_t vector = 0; vector < job.vectors; ++vector)
      multiply(queue, a, job, x.selected(1, vector), y.selected(1, vector));
    return;
  }
  job.x = vectors_of(x);
  job.y = vectors_of(y);
  job.tiles = static_cast<std::int32_t>(a.tiles.size() / sizeof(Tile));
  job.is_packed = is_packed(x) && is_packed(y);
  const auto bytes = static_cast<std::int64_t>(size_of(x.type()));
  const Buffer piece_sums = a.pieces > 0 ? queue.scratch(a.pieces * job.vectors * bytes) : a.huge_rows;
  const auto launch = [&](std::string_view name, const Launch& geometry) {
    queue.launch(sparse_kernel(device, name, x.type()), geometry, job, a.tiles, a.csr.offsets.buffer(),
                 a.csr.columns.buffer(), a.csr.values.buffer(), x.buffer(), y.buffer(), piece_sums);
  };
  if (is_gpu) {
    launch(x.rank() == 1 ? "sparse_vector" : "sparse_panel",
           {.grid = {job.tiles * divide_up(job.vectors * bytes, panel_lanes * pack_bytes)},
            .block = {+tile_rows}});
  } else {
    launch("sparse_tiles", {.grid = {divide_up(job.tiles, divide_up(task_tiles, job.vectors))}});
  }
  if (a.pieces == 0) return;
  queue.launch(
      sparse_kernel(device, "sparse_join", x.type()),
      {.grid = {a.huge_rows.size() / sizeof(HugeRow) * job.vectors}, .block = {is_gpu ? row_chains : 1}}, job,
      a.huge_rows, piece_sums, y.buffer());
}

}  // namespace
}  // namespace kernels

void spmv(const Queue& queue, const SparseMatrix& a, const Array& x, const Array& y,
          const SpmvOptions& options) {
  const TraceRange range{queue, "spmv"};
  const kernels::Checks check{"spmv", queue};
  kernels::check_same_device(check, "the matrix", a.device(), queue);
  kernels::check_vectors(check, "x", x, a.type(), a.shape()[1], true);
  kernels::check_vectors(check, "y", y, a.type(), a.shape()[0], true);
  check.has_shape("y", y, x.rank() == 1 ? Shape{a.shape()[0]} : Shape{a.shape()[0], x.shape()[1]});
  check.writable("y", y);
  if (options.reproducible) check.can_reproduce();  // The order is the same without it.
  ProductJob job{};
  job.alpha = kernels::real_bits(check, "alpha", options.alpha, a.type());
  job.beta = kernels::real_bits(check, "beta", options.beta, a.type());
  if (y.size() == 0) return;
  kernels::multiply(queue, detail::SparseState::of(a), job,
                    may_overlap(x, y) ? kernels::packed_copy(queue, x) : x, y);
}

}  // namespace troika
