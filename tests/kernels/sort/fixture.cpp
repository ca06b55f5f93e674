#include "tests/kernels/sort/fixture.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <random>

#include "reference/sort.hpp"

namespace troika::test::sorting {
namespace {

std::uint64_t draw_key(Type type, Draw draw, std::uint64_t index, std::uint64_t random) {
  const int bits = 8 * static_cast<int>(size_of(type));
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  const std::uint64_t infinity = bits == 32 ? 0x7F800000 : 0x7FF0000000000000;
  const std::array<std::uint64_t, 7> magnitudes{0, 1, 256, infinity - 1, infinity, infinity + 1, sign - 1};
  switch (draw) {
    case Draw::any_bits: return random;
    case Draw::few: return random % 37 * 0x9E3779B97F4A7C15;
    case Draw::extremes: return magnitudes[random % magnitudes.size()] | (random & sign);
    case Draw::skewed: return random >> (64 - bits) >> random % bits;
    case Draw::two_ends: return random & (std::uint64_t{1023} << (bits - 10) | 1023);
    case Draw::equal: return sign + 12345;
    case Draw::rising: return index;
    case Draw::uniform: break;
  }
  if (is_integer(type)) return random >> 44;
  const double fraction = static_cast<double>(random >> 11) * 0x1p-53;
  return bits == 32 ? std::bit_cast<std::uint32_t>(static_cast<float>(fraction))
                    : std::bit_cast<std::uint64_t>(fraction);
}

/// The low `bytes` of each of `count` words.
template <typename WordAt>
Bytes bytes_of(std::size_t count, std::size_t bytes, const WordAt& word_at) {
  Bytes all(count * bytes + sizeof(std::uint64_t));
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t word = word_at(i);
    std::memcpy(&all[i * bytes], &word, sizeof(word));
  }
  all.resize(count * bytes);
  return all;
}

/// Returns what the view then holds, since a broadcast one keeps only some elements.
Bytes write(const Queue& queue, const Array& array, const Bytes& dense) {
  const reference::Placement placement{array.shape(), array.strides(), array.offset()};
  Bytes image(array.buffer().size(), std::byte{0xFF});
  reference::scatter(dense, array.shape(), size_of(array.type()), placement, image);
  queue.upload(image, array.buffer());
  return reference::gather(image, size_of(array.type()), placement);
}

std::string faults_in(std::string_view name, const Placed& placed, const Bytes& expected) {
  const Placed::Contents found = placed.contents();
  if (!found.has_intact_guards) return fmt::format("memory around the {} was written; ", name);
  if (found.bytes == expected) return "";
  const std::size_t first = std::ranges::mismatch(found.bytes, expected).in1 - found.bytes.begin();
  return fmt::format("the {} are wrong from element {} on, in {}; ", name,
                     first / size_of(placed.array().type()), to_string(placed));
}

}  // namespace

Trial::Trial(const Queue& queue, const Case& test)
    : queue_{queue}, case_{test}, keys_{queue, test.kind.keys, test.shape, test.inputs} {
  const Kind& kind = test.kind;
  if (kind.indices) {
    sorted_values_.emplace(queue, *kind.indices, test.shape, test.outputs);
  } else {
    sorted_keys_ = test.in_place ? keys_ : Placed{queue, kind.keys, test.shape, test.outputs};
  }
  if (kind.values) {
    values_.emplace(queue, *kind.values, test.shape, test.inputs);
    sorted_values_ = test.in_place ? *values_ : Placed{queue, *kind.values, test.shape, test.outputs};
  }
  draw(test.shape.size());
}

void Trial::draw(std::uint64_t seed) {
  if (sorted_keys_) sorted_keys_->poison();
  if (sorted_values_) sorted_values_->poison();
  std::mt19937_64 random{seed};
  const Kind& kind = case_.kind;
  const auto key_at = [&](std::size_t i) { return draw_key(kind.keys, case_.draw, i, random()); };
  key_bytes_ = write(queue_, keys_, bytes_of(case_.shape.size(), size_of(kind.keys), key_at));
  if (!values_) return;
  const std::size_t word = std::min<std::size_t>(size_of(*kind.values), 8);
  const auto word_at = [&](std::size_t /*index*/) { return random(); };
  value_bytes_ = write(queue_, *values_, bytes_of(values_->array().size_bytes() / word, word, word_at));
}

void Trial::run(const Queue& queue) const {
  if (values_) return sort_pairs(queue, keys_, *values_, *sorted_keys_, *sorted_values_, case_.options);
  sorted_keys_ ? sort(queue, keys_, *sorted_keys_, case_.options)
               : argsort(queue, keys_, *sorted_values_, case_.options);
}

testing::AssertionResult Trial::judge() const {
  const Kind& kind = case_.kind;
  const std::vector<std::int64_t> order =
      reference::argsort(kind.keys, case_.shape, key_bytes_, case_.options);
  const auto in_order = [&](Type type, const Bytes& elements) {
    return reference::take_along_axis(type, case_.shape, elements, order, case_.options.axis);
  };
  std::string faults;
  if (sorted_keys_) faults += faults_in("sorted keys", *sorted_keys_, in_order(kind.keys, key_bytes_));
  if (values_) faults += faults_in("sorted values", *sorted_values_, in_order(*kind.values, value_bytes_));
  if (kind.indices) {
    const auto index_at = [&](std::size_t i) { return order[i]; };
    faults += faults_in("indices", *sorted_values_, bytes_of(order.size(), size_of(*kind.indices), index_at));
  }
  if (!case_.in_place || kind.indices) faults += faults_in("given keys", keys_, key_bytes_);
  if (!case_.in_place && values_) faults += faults_in("given values", *values_, value_bytes_);
  if (faults.empty()) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format(
             "{}keys are {}, draw {}, axis {}{}{}", faults, to_string(keys_), static_cast<int>(case_.draw),
             case_.options.axis, case_.options.descending ? ", descending" : "",
             case_.in_place ? ", in place" : "");
}

void SortTest::expect_sorts(const Case& test) const {
  const Kind& kind = test.kind;
  const bool has_wide_values = kind.values && size_of(*kind.values) == 8;
  if (is_imitated_gpu() && test.shape[test.options.axis] > 2048 &&
      (size_of(kind.keys) == 8) != has_wide_values) {
    return;
  }
  const Trial trial{queue(), test};
  trial.run(queue());
  EXPECT_TRUE(trial.judge());
}

}  // namespace troika::test::sorting
