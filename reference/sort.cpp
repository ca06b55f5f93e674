#include "reference/sort.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace troika::reference {
namespace {

/// The lines along one axis of a dense array.
struct Lines {
  Lines(const Shape& shape, int axis) : length{shape[axis]}, count{length == 0 ? 0 : shape.size() / length} {
    for (int later = (axis < 0 ? axis + shape.rank() : axis) + 1; later < shape.rank(); ++later) {
      step *= shape[later];
    }
  }

  [[nodiscard]] std::int64_t place(std::int64_t line, std::int64_t index) const {
    return (line / step * length + index) * step + line % step;
  }

  std::int64_t length;
  std::int64_t count;
  std::int64_t step = 1;
};

template <typename Key>
std::vector<std::int64_t> order_of(const Lines& lines, std::span<const std::byte> keys, bool descending) {
  using Entry = std::pair<Key, std::int64_t>;
  const auto precedes = [descending](const Entry& a, const Entry& b) {
    if (a.first < b.first || a.first > b.first) return (a.first < b.first) != descending;
    if (std::isnan(a.first) != std::isnan(b.first)) return std::isnan(b.first);
    return a.second < b.second;
  };
  std::vector<std::int64_t> indices(lines.count * lines.length);
  std::vector<Entry> entries(lines.count == 0 ? 0 : lines.length);
  for (std::int64_t line = 0; line < lines.count; ++line) {
    const std::int64_t first = lines.place(line, 0);
    for (std::int64_t i = 0; i < lines.length; ++i) {
      std::memcpy(&entries[i].first, &keys[(first + i * lines.step) * sizeof(Key)], sizeof(Key));
      entries[i].second = i;
    }
    std::sort(entries.begin(), entries.end(), precedes);
    for (std::int64_t i = 0; i < lines.length; ++i) indices[first + i * lines.step] = entries[i].second;
  }
  return indices;
}

}  // namespace

std::vector<std::int64_t> argsort(Type type, const Shape& shape, std::span<const std::byte> keys,
                                  const SortOptions& options) {
  const Lines lines{shape, options.axis};
  switch (type) {
    case Type::u32: return order_of<std::uint32_t>(lines, keys, options.descending);
    case Type::i32: return order_of<std::int32_t>(lines, keys, options.descending);
    case Type::u64: return order_of<std::uint64_t>(lines, keys, options.descending);
    case Type::i64: return order_of<std::int64_t>(lines, keys, options.descending);
    case Type::f32: return order_of<float>(lines, keys, options.descending);
    case Type::f64: return order_of<double>(lines, keys, options.descending);
    default: throw std::invalid_argument{"keys are 32- or 64-bit integers or floats"};
  }
}

std::vector<std::byte> take_along_axis(Type type, const Shape& shape, std::span<const std::byte> elements,
                                       std::span<const std::int64_t> indices, int axis) {
  const Lines lines{shape, axis};
  const std::size_t size = size_of(type);
  std::vector<std::byte> taken(elements.size());
  for (std::int64_t line = 0; line < lines.count; ++line) {
    const std::int64_t first = lines.place(line, 0);
    for (std::int64_t i = 0, place = first; i < lines.length; ++i, place += lines.step) {
      std::memcpy(&taken[place * size], &elements[(first + indices[place] * lines.step) * size], size);
    }
  }
  return taken;
}

std::vector<std::byte> sort(Type type, const Shape& shape, std::span<const std::byte> keys,
                            const SortOptions& options) {
  return take_along_axis(type, shape, keys, argsort(type, shape, keys, options), options.axis);
}

}  // namespace troika::reference
