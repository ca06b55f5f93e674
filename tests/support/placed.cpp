#include "tests/support/placed.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstring>

namespace troika::test {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::int64_t guard_elements = 1024;
constexpr std::byte poison_byte{0xFF};

/// A single value is placed as a row of one.
reference::Placement place(const Shape& given, const Arrangement& arrangement) {
  const Shape shape = given.rank() == 0 ? Shape{1} : given;
  const int rank = shape.rank();
  std::vector<std::int64_t> strides(rank);
  std::int64_t offset = guard_elements + arrangement.offset;
  std::int64_t span = 1;
  for (int depth = rank - 1; depth >= 0; --depth) {
    const int axis = (depth + arrangement.rotation) % rank;
    if ((arrangement.broadcast >> axis & 1) != 0) continue;
    strides[axis] = span + arrangement.gaps[axis];
    span = strides[axis] * std::max<std::int64_t>(shape[axis], 1);
    if ((arrangement.flipped >> axis & 1) == 0) continue;
    offset += span - strides[axis];
    strides[axis] = -strides[axis];
  }
  return {shape, Strides{strides}, offset};
}

Array allocate(const Device& device, Type type, const Shape& shape, const reference::Placement& placement) {
  std::int64_t last = placement.offset;
  for (int axis = 0; axis < shape.rank() && shape.size() > 0; ++axis) {
    last += std::max<std::int64_t>(placement.strides[axis], 0) * (shape[axis] - 1);
  }
  return {Buffer{device, (last + 1 + guard_elements) * size_of(type)}, type, shape,
          shape.rank() == 0 ? Strides{} : placement.strides, placement.offset};
}

}  // namespace

Placed::Placed(const Queue& queue, Type type, const Shape& shape, const Arrangement& arrangement)
    : queue_{queue},
      placement_{place(shape, arrangement)},
      array_{allocate(queue.device(), type, shape, placement_)} {
  poison();
}

Placed::Placed(const Queue& queue, Type type, const Shape& shape, std::span<const long double> values,
               const Arrangement& arrangement)
    : Placed{queue, type, shape, arrangement} {
  write(values);
}

void Placed::poison() const { queue_.fill(array_.buffer(), std::to_integer<std::uint8_t>(poison_byte)); }

Numbers Placed::write(std::span<const long double> values) const {
  const Type type = array_.type();
  const Bytes dense = reference::to_bytes(type, values);
  if (dense.size() != array_.size_bytes())
    throw std::logic_error{"the values do not fill " + to_string(*this)};
  Bytes image(array_.buffer().size(), poison_byte);
  reference::scatter(dense, placement_.shape, size_of(type), placement_, image);
  queue_.upload(image, array_.buffer());
  return reference::to_numbers(type, reference::gather(image, size_of(type), placement_));
}

Placed::Contents Placed::contents() const {
  const std::size_t size = size_of(array_.type());
  Bytes image(array_.buffer().size());
  queue_.download(array_.buffer(), image);
  Bytes elements = reference::gather(image, size, placement_);
  // Poison the elements too; the whole buffer should then be poison.
  reference::scatter(Bytes(elements.size(), poison_byte), placement_.shape, size, placement_, image);
  return {std::move(elements),
          image[0] == poison_byte && std::memcmp(&image[0], &image[1], image.size() - 1) == 0};
}

Numbers Placed::read() const {
  const Contents found = contents();
  EXPECT_TRUE(found.has_intact_guards) << "memory outside " << to_string(*this) << " was written";
  return reference::to_numbers(array_.type(), found.bytes);
}

std::string to_string(const Placed& placed) {
  const Array& array = placed.array();
  return fmt::format("{} {} strides {} offset {}", name_of(array.type()), to_string(array.shape()),
                     to_string(array.strides()), array.offset() - guard_elements);
}

std::string faults_of(const Placed& output, std::span<const reference::Sum> expected,
                      const reference::Allowance& allowance) {
  const Array& array = output.array();
  const Placed::Contents found = output.contents();
  const Numbers results = reference::to_numbers(array.type(), found.bytes);
  if (results.size() != expected.size())
    return fmt::format("{} values, not {}", results.size(), expected.size());
  const std::vector<std::int64_t> wrong = reference::wrong_results(results, expected, allowance);
  if (wrong.empty()) return found.has_intact_guards ? "" : "memory outside the output was written";

  const auto indices = [&](std::int64_t value) {
    std::string text;
    std::int64_t element = is_complex(array.type()) ? value / 2 : value;
    for (int axis = array.rank() - 1; axis >= 0; element /= array.shape()[axis--]) {
      text.insert(0, fmt::format("{}{}", axis == 0 ? "" : ", ", element % array.shape()[axis]));
    }
    return text;
  };
  const std::int64_t first = wrong.front();
  return fmt::format(
      "{} of {} values are wrong, from [{}], which is {} and not {}, to [{}]; that error is {:.2e} of "
      "the magnitude, and the bound {:.2e}",
      wrong.size(), results.size(), indices(first), static_cast<double>(results[first]),
      static_cast<double>(expected[first].value), indices(wrong.back()),
      expected[first].error_of(results[first]), allowance.of_magnitude);
}

}  // namespace troika::test
