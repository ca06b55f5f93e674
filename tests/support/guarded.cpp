#include "tests/support/guarded.hpp"

#include <gtest/gtest.h>

#include <cstring>

namespace troika::test {
namespace {

constexpr std::int64_t guard_elements = 1024;
constexpr std::uint8_t poison = 0xFF;

Array poisoned(const Queue& queue, Type type, const Shape& shape, Layout layout) {
  const Strides dense = Strides::row_major(shape);
  std::vector<std::int64_t> strides(dense.begin(), dense.end());
  if (shape.rank() > 0) strides[0] += layout.padding;
  const std::int64_t span = shape.rank() > 0 ? shape[0] * strides[0] : 1;
  const Buffer buffer{queue.device(), (2 * guard_elements + layout.offset + span) * size_of(type)};
  queue.fill(buffer, poison);
  return {buffer, type, shape, Strides{strides}, guard_elements + layout.offset};
}

}  // namespace

Guarded::Guarded(const Queue& queue, Type type, const Shape& shape, Layout layout)
    : queue_{queue}, array_{poisoned(queue, type, shape, layout)} {}

void Guarded::expect_guards_intact() const {
  std::vector<std::uint8_t> bytes(array_.buffer().size());
  queue_.download(array_.buffer(), bytes);
  // Poison the array's own elements too; the whole buffer should then be poison.
  const std::int64_t rows = array_.rank() > 0 ? array_.shape()[0] : 1;
  const std::int64_t stride = array_.rank() > 0 ? array_.strides()[0] : 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    std::memset(bytes.data() + (array_.offset() + row * stride) * size_of(array_.type()), poison,
                array_.size_bytes() / rows);
  }
  const bool intact =
      bytes[0] == poison && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0;
  EXPECT_TRUE(intact) << "memory outside an array of shape " << to_string(array_.shape()) << " was written";
}

}  // namespace troika::test
