// From each format to a checked matrix with its tiles, and back.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/sparse/job.h"
#include "kernels/sparse/state.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"

namespace troika {

using detail::SparseState;
using kernels::Checks;
using kernels::HostCsr;
using kernels::Indices;

namespace {

struct Tiling {
  std::vector<Tile> tiles;
  std::vector<HugeRow> huge_rows;
  std::int32_t pieces = 0;

  void add_huge_row(std::int32_t row, std::int32_t begin, std::int32_t end) {
    huge_rows.push_back({row, pieces, 0});
    for (std::int64_t entry = begin; entry < end; entry += tile_entries, ++huge_rows.back().pieces) {
      const auto entries = static_cast<std::int16_t>(std::min<std::int64_t>(end - entry, tile_entries));
      tiles.push_back({pieces++, 0, static_cast<std::int32_t>(entry), entries, entries > row_chains});
    }
  }

  void add_row(std::int32_t row, std::int32_t begin, std::int32_t end) {
    const std::int32_t length = end - begin;
    if (length > tile_entries) return add_huge_row(row, begin, end);
    if (tiles.empty() || tiles.back().rows % tile_rows == 0 || tiles.back().entries + length > tile_entries)
      tiles.push_back({row, 0, begin, 0, 0});
    Tile& tile = tiles.back();
    ++tile.rows;
    tile.entries = static_cast<std::int16_t>(tile.entries + length);
    if (length > row_chains) tile.has_long_row = 1;
  }
};

/// Reads and checks the arrays of one format.
class Reader {
 public:
  Reader(const Queue& queue, const Shape& shape, const Array& values)
      : queue_{&queue}, check_{"SparseMatrix", queue}, values_{&values} {
    if (shape.rank() != 2 || shape[0] > INT32_MAX || shape[1] > INT32_MAX) {
      check_.refuse(fmt::format("the shape is {}, but must be two extents below 2^31", to_string(shape)));
    }
    check_.on_device("values", values);
    if (values.type() != Type::f32 && values.type() != Type::f64) {
      check_.refuse(fmt::format("values is {}, but must be f32 or f64{}", name_of(values.type()),
                                is_complex(values.type()) ? "" : "; convert it with troika::copy"),
                    ErrorCode::unsupported);
    }
    check_.has_arithmetic(values.type());
    if (values.rank() != 1 || values.size() > INT32_MAX) {
      check_.refuse(fmt::format("values has shape {}, but must be a vector of fewer than 2^31",
                                to_string(values.shape())));
    }
  }

  [[nodiscard]] std::vector<double> values() const { return kernels::download_values(*queue_, *values_); }

  [[nodiscard]] Indices indices(std::string_view name, const Array& array, std::int64_t extent) const {
    Indices all = integers(name, array, values_->size(), "one for each value");
    const auto outside =
        std::ranges::find_if(all, [&](std::int32_t index) { return index < 0 || index >= extent; });
    if (outside != all.end())
      refuse(name, array, outside - all.begin(),
             fmt::format("the matrix has {} {}, counted from 0", extent, name));
    return all;
  }

  [[nodiscard]] Indices offsets(const Array& array, std::int64_t extent) const {
    Indices all = integers("offsets", array, extent + 1, "one more than it delimits");
    if (all.front() != 0) refuse("offsets", array, 0, "the first must be 0");
    if (const auto falling = std::ranges::is_sorted_until(all); falling != all.end())
      refuse("offsets", array, falling - all.begin(), "the one before is greater");
    if (all.back() != values_->size())
      refuse("offsets", array, extent, fmt::format("there are {} values", values_->size()));
    return all;
  }

 private:
  [[nodiscard]] Indices integers(std::string_view name, const Array& array, std::int64_t count,
                                 std::string_view why) const {
    check_.on_device(name, array);
    if (!is_integer(array.type())) {
      check_.refuse(fmt::format("{} is {}, but must be of an integer type", name, name_of(array.type())),
                    ErrorCode::unsupported);
    }
    if (array.shape() != Shape{count}) {
      check_.refuse(fmt::format("{} has shape {}, but must be a vector of {}, {}", name,
                                to_string(array.shape()), count, why));
    }
    return kernels::download_indices(*queue_, array);
  }

  /// Fetches the element again, since it may have been saturated.
  [[noreturn]] void refuse(std::string_view name, const Array& array, std::int64_t place,
                           std::string_view why) const {
    const Array wide = queue_->scratch(array.type() == Type::u64 ? Type::u64 : Type::i64, {});
    copy(*queue_, array.selected(0, place), wide);
    const std::string value = wide.type() == Type::u64
                                  ? std::to_string(queue_->download<std::uint64_t>(wide)[0])
                                  : std::to_string(queue_->download<std::int64_t>(wide)[0]);
    check_.refuse(fmt::format("{}[{}] is {}, but {}", name, place, value, why));
  }

  const Queue* queue_;
  Checks check_;
  const Array* values_;
};

std::int32_t extent_of(const Shape& shape, int axis) { return static_cast<std::int32_t>(shape[axis]); }

HostCsr read(const Queue& queue, const Coo& coo) {
  const Reader reader{queue, coo.shape, coo.values};
  const Indices rows = reader.indices("rows", coo.rows, coo.shape[0]);
  return kernels::gather_rows(extent_of(coo.shape, 0), extent_of(coo.shape, 1), rows,
                              reader.indices("columns", coo.columns, coo.shape[1]), reader.values());
}

HostCsr read(const Queue& queue, const Csr& csr) {
  const Reader reader{queue, csr.shape, csr.values};
  return {extent_of(csr.shape, 1), reader.offsets(csr.offsets, csr.shape[0]),
          reader.indices("columns", csr.columns, csr.shape[1]), reader.values()};
}

HostCsr read(const Queue& queue, const Csc& csc) {
  const Reader reader{queue, csc.shape, csc.values};
  return kernels::transposed({extent_of(csc.shape, 0), reader.offsets(csc.offsets, csc.shape[1]),
                              reader.indices("rows", csc.rows, csc.shape[0]), reader.values()});
}

template <typename Format>
std::shared_ptr<const SparseState> state_of(const Queue& queue, const Format& entries) {
  const DefaultFloatModes modes;
  HostCsr matrix = read(queue, entries);
  kernels::sort_and_add(matrix);
  return SparseState::make(queue, matrix, entries.values.type());
}

Csr upload(const Queue& queue, const HostCsr& matrix, Type type) {
  const DefaultFloatModes modes;
  return {{matrix.height(), matrix.width},
          queue.upload(matrix.offsets),
          queue.upload(matrix.columns),
          kernels::upload_values(queue, matrix.values, type)};
}

}  // namespace

std::shared_ptr<const SparseState> SparseState::make(const Queue& queue, const HostCsr& matrix, Type type) {
  Tiling tiling;
  for (std::int32_t row = 0; row < matrix.height(); ++row)
    tiling.add_row(row, matrix.offsets[row], matrix.offsets[row + 1]);
  const Device& device = queue.device();
  return std::make_shared<const SparseState>(SparseState{device, upload(queue, matrix, type),
                                                         Buffer{device, tiling.tiles},
                                                         Buffer{device, tiling.huge_rows}, tiling.pieces});
}

HostCsr SparseState::download(const Checks& check, const Queue& queue) const {
  const DefaultFloatModes modes;
  kernels::check_same_device(check, "the matrix", device, queue);
  return {extent_of(csr.shape, 1), kernels::download_indices(queue, csr.offsets),
          kernels::download_indices(queue, csr.columns), kernels::download_values(queue, csr.values)};
}

SparseMatrix::SparseMatrix(const Queue& queue, const Coo& entries) : state_{state_of(queue, entries)} {}
SparseMatrix::SparseMatrix(const Queue& queue, const Csr& entries) : state_{state_of(queue, entries)} {}
SparseMatrix::SparseMatrix(const Queue& queue, const Csc& entries) : state_{state_of(queue, entries)} {}

const Device& SparseMatrix::device() const noexcept { return state_->device; }
Type SparseMatrix::type() const noexcept { return state_->csr.values.type(); }
const Shape& SparseMatrix::shape() const noexcept { return state_->csr.shape; }
std::int64_t SparseMatrix::entries() const noexcept { return state_->csr.values.size(); }

Coo SparseMatrix::to_coo(const Queue& queue) const {
  const HostCsr matrix = state_->download(Checks{"SparseMatrix::to_coo"}, queue);
  const Csr csr = upload(queue, matrix, type());
  return {shape(), queue.upload(kernels::rows_of(matrix)), csr.columns, csr.values};
}

Csr SparseMatrix::to_csr(const Queue& queue) const {
  return upload(queue, state_->download(Checks{"SparseMatrix::to_csr"}, queue), type());
}

Csc SparseMatrix::to_csc(const Queue& queue) const {
  const Csr csr =
      upload(queue, kernels::transposed(state_->download(Checks{"SparseMatrix::to_csc"}, queue)), type());
  return {shape(), csr.offsets, csr.columns, csr.values};
}

SparseMatrix SparseMatrix::transposed(const Queue& queue) const {
  return SparseMatrix{SparseState::make(
      queue, kernels::transposed(state_->download(Checks{"SparseMatrix::transposed"}, queue)), type())};
}

}  // namespace troika
