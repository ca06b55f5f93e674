#include "io/host_array.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace troika::io {
namespace {

/// Copies a strip of the last axis at a time, so that a transposition reads few enough rows to stay in cache.
template <std::size_t element_bytes>
void gather(const std::byte* source, std::span<const std::int64_t> extents,
            std::span<const std::int64_t> strides, std::span<std::byte> target) {
  constexpr std::int64_t strip = 32;
  constexpr auto size = static_cast<std::int64_t>(element_bytes);
  const std::int64_t columns = extents.back();
  const std::int64_t step = strides.back();
  const std::int64_t rows = std::ssize(target) / size / columns;
  for (std::int64_t first = 0; first < columns; first += strip) {
    const std::int64_t last = std::min(first + strip, columns);
    std::array<std::int64_t, max_rank> index{};
    std::int64_t start = 0;
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t i = first; i < last; ++i) {
        std::memcpy(&target[(row * columns + i) * size], source + (start + i * step) * size, size);
      }
      for (auto axis = std::ssize(extents) - 2; axis >= 0; --axis) {
        start += strides[axis];
        if (++index[axis] < extents[axis]) break;
        start -= strides[axis] * extents[axis];
        index[axis] = 0;
      }
    }
  }
}

auto gather_for(Type type) {
  switch (size_of(type)) {
    case 1: return gather<1>;
    case 2: return gather<2>;
    case 4: return gather<4>;
    case 8: return gather<8>;
    default: return gather<16>;
  }
}

}  // namespace

HostArray::HostArray(Type type, const Shape& shape)
    : type_{type},
      shape_{shape},
      size_bytes_{static_cast<std::size_t>(shape.size()) * size_of(type)},
      bytes_{std::make_unique_for_overwrite<std::byte[]>(size_bytes_)} {
  // Filling a large array would otherwise be mostly page faults, and the CPU backend computes on it in place.
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  void* start = bytes_.get();
  std::size_t size = size_bytes_;
  if (std::align(huge_page, huge_page, start, size) != nullptr) ::madvise(start, size, MADV_HUGEPAGE);
}

HostArray packed(const HostArray& source, const Shape& shape, const Strides& strides, std::int64_t offset) {
  assert(shape.rank() > 0 && shape.rank() == strides.rank());
  HostArray target{source.type(), shape};
  if (shape.size() == 0) return target;
  gather_for(source.type())(&source.bytes()[offset * size_of(source.type())], {shape.begin(), shape.end()},
                            {strides.begin(), strides.end()}, target.bytes());
  return target;
}

}  // namespace troika::io
