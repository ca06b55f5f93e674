#include "troika/copy.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/guarded.hpp"
#include "tests/support/large.hpp"

namespace troika::test {
namespace {

using Bytes = std::vector<std::byte>;

constexpr Type all_types[] = {Type::u8,  Type::i8,  Type::u16,  Type::i16, Type::u32, Type::i32, Type::u64,
                              Type::i64, Type::f16, Type::bf16, Type::f32, Type::f64, Type::c32, Type::c64};

// The reference: the host's own conversions to and from long double, which holds every value of every type.

/// A 16-bit floating value without its sign, read as if the highest exponent were an ordinary one.
long double short_magnitude(int code, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const int exponent = code >> fraction_bits;
  const int significand = code % (1 << fraction_bits) + (exponent > 0 ? 1 << fraction_bits : 0);
  return std::ldexp(static_cast<long double>(significand), std::max(exponent, 1) - bias - fraction_bits);
}

template <int fraction_bits>
struct ShortFloat {
  static constexpr int infinity = 0x8000 - (1 << fraction_bits);
  std::uint16_t code = 0;

  ShortFloat() = default;
  /// Searches for the nearest code.
  explicit ShortFloat(long double value) {
    const auto magnitude = [](int candidate) { return short_magnitude(candidate, fraction_bits); };
    int nearest = infinity;
    for (int step = 1 << 14; step > 0; step /= 2) {
      if (nearest > step && magnitude(nearest - step) >= std::abs(value)) nearest -= step;
    }
    const long double middle = (magnitude(nearest - 1) + magnitude(nearest)) / 2;
    if (std::abs(value) < middle || (std::abs(value) == middle && nearest % 2 == 1)) --nearest;
    code =
        static_cast<std::uint16_t>(std::isnan(value) ? 0x7FFF : nearest + (std::signbit(value) ? 0x8000 : 0));
  }
  explicit operator long double() const {
    const int rest = code & 0x7FFF;
    if (rest > infinity) return NAN;
    return (code == rest ? 1 : -1) * (rest == infinity ? INFINITY : short_magnitude(rest, fraction_bits));
  }
};

/// Calls `body` with a value of the C++ type of `type`, or of one of its parts.
template <typename Body>
void with_part_of(Type type, const Body& body) {
  switch (type) {
    case Type::u8: return body(std::uint8_t{});
    case Type::i8: return body(std::int8_t{});
    case Type::u16: return body(std::uint16_t{});
    case Type::i16: return body(std::int16_t{});
    case Type::u32: return body(std::uint32_t{});
    case Type::i32: return body(std::int32_t{});
    case Type::u64: return body(std::uint64_t{});
    case Type::i64: return body(std::int64_t{});
    case Type::f16: return body(ShortFloat<10>{});
    case Type::bf16: return body(ShortFloat<7>{});
    case Type::f32:
    case Type::c32: return body(float{});
    case Type::f64:
    case Type::c64: return body(double{});
  }
}

Bytes to_bytes(const std::vector<long double>& values, Type type) {
  Bytes bytes;
  with_part_of(type, [&]<typename T>(T part) {
    bytes.resize(values.size() * sizeof(T));
    for (std::size_t i = 0; i < values.size(); ++i) {
      long double value = values[i];
      if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        value =
            std::isnan(value) ? 0 : std::clamp<long double>(std::rint(value), Limits::min(), Limits::max());
      }
      part = static_cast<T>(value);
      std::memcpy(&bytes[i * sizeof(T)], &part, sizeof(T));
    }
  });
  return bytes;
}

std::vector<long double> to_values(const Bytes& bytes, Type type) {
  std::vector<long double> values;
  with_part_of(type, [&]<typename T>(T part) {
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(T)) {
      std::memcpy(static_cast<void*>(&part), &bytes[at], sizeof(T));
      values.push_back(static_cast<long double>(part));
    }
  });
  return values;
}

/// Each type's limits and subnormals, ties, and near-ties that go wrong if they are rounded twice.
std::vector<long double> hard_values() {
  std::vector<long double> values{0, 0.5, 1.5, 2.5, 127.5, 254.5, 255.5, 65519, 65520, INFINITY, NAN, 1e300L};
  for (const int power :
       {-1074, -150, -149, -134, -133, -127, -25, -24, -15, 0, 7, 8, 15, 16, 31, 32, 60, 63, 64, 128}) {
    for (const long double factor :
         {1.0L, 1.5L, 1 - 0x1p-9L, 1 - 0x1p-25L, 1 - 0x1p-63L, 1 + 0x1p-8L + 0x1p-40L,
          1 + 0x1p-11L + 0x1p-40L, 1 + 0x1p-24L + 0x1p-60L, 1 + 0x3p-53L}) {
      values.push_back(std::ldexp(factor, power));
    }
  }
  for (std::size_t i = 0, count = values.size(); i < count; ++i) values.push_back(-values[i]);
  return values;
}

Bytes random_bytes(std::size_t count, std::mt19937& random) {
  Bytes bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  return bytes;
}

/// Where each element of a view lies in its buffer, in row-major order.
std::vector<std::int64_t> positions(const Array& view) {
  std::vector<std::int64_t> all{view.offset()};
  for (int axis = 0; axis < view.rank(); ++axis) {
    const std::int64_t extent = view.shape()[axis];
    const std::int64_t stride = view.strides()[axis];
    std::vector<std::int64_t> finer;
    for (const std::int64_t start : all) {
      for (std::int64_t i = 0; i < extent; ++i) finer.push_back(start + i * stride);
    }
    all = finer;
  }
  return all;
}

/// A view of a new buffer, with its axes shuffled, padded, stepped and flipped at random.
Array random_view(const Device& device, Type type, const Shape& shape, std::mt19937& random) {
  std::vector<int> order(shape.rank());
  std::iota(order.rbegin(), order.rend(), 0);
  if (random() % 2 == 0) std::ranges::shuffle(order, random);
  std::vector<std::int64_t> strides(shape.rank());
  std::int64_t span = random() % 4 == 0 ? 2 : 1;
  for (const int axis : order) {
    strides[axis] = span;
    span = span * shape[axis] + (random() % 3 == 0 ? 3 : 0);
  }
  Array view{Buffer{device, (span + 16) * size_of(type)}, type, shape, Strides{strides}, random() % 8};
  for (const int axis : order) view = random() % 4 == 0 ? view.flipped(axis) : view;
  return view;
}

class Copy : public DeviceTest {
 protected:
  void expect_values(const Guarded& target, const std::vector<long double>& exact) const {
    const Type type = target.array().type();
    Bytes bytes(target.array().size_bytes());
    queue().download(target.array(), bytes);
    target.expect_guards_intact();
    const std::vector<long double> actual = to_values(bytes, type);
    const std::vector<long double> expected = to_values(to_bytes(exact, type), type);
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
      if (std::isnan(actual[i]) && std::isnan(expected[i])) continue;
      ASSERT_TRUE(actual[i] == expected[i] && std::signbit(actual[i]) == std::signbit(expected[i]))
          << exact[i] << " became " << actual[i] << ", not " << expected[i];
    }
  }

  /// Copies random bytes between views of one type, and checks all of the target's buffer.
  void expect_moved(const Array& source, const Array& target) {
    const Queue source_queue = source.device() == device() ? queue() : Queue{source.device()};
    const Queue target_queue = target.device() == device() ? queue() : Queue{target.device()};
    const Bytes input = random_bytes(source.buffer().size(), random);
    Bytes expected =
        source.buffer() == target.buffer() ? input : random_bytes(target.buffer().size(), random);
    source_queue.upload(input, source.buffer());
    target_queue.upload(expected, target.buffer());
    copy(queue(), source, target);

    const std::vector<std::int64_t> from = positions(source.broadcast_to(target.shape()));
    const std::vector<std::int64_t> to = positions(target);
    const std::size_t size = size_of(target.type());
    for (std::size_t i = 0; i < to.size(); ++i)
      std::memcpy(&expected[to[i] * size], &input[from[i] * size], size);
    Bytes actual(expected.size());
    target_queue.download(target.buffer(), actual);
    EXPECT_TRUE(actual == expected) << name_of(target.type()) << " of shape " << to_string(target.shape())
                                    << " from strides " << to_string(source.strides()) << " to "
                                    << to_string(target.strides());
  }

  std::mt19937 random{7};
};

TEST_P(Copy, ConvertsBetweenEveryPairOfTypes) {
  for (const Type from : all_types) {
    Bytes bytes = to_bytes(hard_values(), from);
    std::ranges::copy(random_bytes(64 * size_of(from), random), std::back_inserter(bytes));
    const Guarded source{queue(), from, {bytes.size() / size_of(from)}, {.offset = 1}};
    queue().upload(bytes, source.array());
    const std::vector<long double> values = to_values(bytes, from);
    std::vector<long double> as_complex;
    for (const long double value : values) as_complex.insert(as_complex.end(), {value, 0});

    for (const Type to : all_types) {
      if (is_complex(from) && !is_complex(to)) continue;
      SCOPED_TRACE(std::string{name_of(from)} + " to " + std::string{name_of(to)});
      const Guarded target{queue(), to, source.array().shape(), {.offset = 3}};
      copy(queue(), source, target);
      expect_values(target, is_complex(from) == is_complex(to) ? values : as_complex);
    }
  }
}

TEST_P(Copy, MovesBetweenRandomViews) {
  for (int round = 0; round < 150; ++round) {
    std::vector<std::int64_t> extents(round % (max_rank + 1));
    constexpr int longest[] = {1, 3000, 90, 20, 9, 6, 4, 3, 3};
    for (std::int64_t& extent : extents) extent = 1 + static_cast<int>(random() % longest[extents.size()]);
    const Shape shape{extents};
    for (std::int64_t& extent : extents) extent = random() % 8 == 0 ? 1 : extent;
    const Type type = all_types[random() % std::size(all_types)];
    expect_moved(random_view(device(), type, Shape{extents}, random),
                 random_view(device(), type, shape, random));
  }
}

TEST_P(Copy, TransposesAndPadsAcrossManyTiles) {
  for (const Shape& shape : {Shape{67, 531}, Shape{3, 17001}, Shape{17001, 2}}) {
    const Array source{device(), Type::u16, shape};
    expect_moved(source.transposed(), Array{device(), Type::u16, source.transposed().shape()});
    expect_moved(source, Guarded{queue(), Type::u16, shape, {.offset = 1, .padding = 5}});
    expect_moved(source.selected(0, 1), Array{device(), Type::u16, shape});
  }
  const Array small_axes{device(), Type::u8, {2, 3, 2, 3, 2, 3, 2, 3}};
  expect_moved(small_axes.permuted({6, 3, 0, 5, 2, 7, 4, 1}), Array{device(), Type::u8, small_axes.shape()});
}

TEST_P(Copy, ConvertsWhileItTransposes) {
  const Guarded source{queue(), std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6}, {2, 3}, {.padding = 1}};
  const Guarded target{queue(), Type::c32, {3, 2}, {.padding = 1}};
  copy(queue(), source.array().transposed(), target.array().flipped(0));
  expect_values(target, {3, 0, 6, 0, 2, 0, 5, 0, 1, 0, 4, 0});
}

TEST_P(Copy, ViewsMayOverlap) {
  const Array square{device(), Type::f32, {70, 70}};
  expect_moved(square, square);
  expect_moved(square.transposed(), square);
  expect_moved(square.flipped(1), square);
  expect_moved(square.sliced(0, 0, 69), square.sliced(0, 1, 70));
  expect_moved(square.selected(1, 3), square);
}

TEST_P(Copy, OneViewMayBeOnAnotherDevice) {
  std::optional<Device> other;
  for (const DeviceInfo& info : list_devices().devices) {
    if (!other && info.id != device().info().id) other = open_device(info.id);
  }
  if (!other) GTEST_SKIP() << "there is only one device";
  const Array here{device(), Type::i16, {9, 9}};
  const Array there{*other, Type::i16, {9, 9}};
  for (const Array& near : {here, here.transposed()}) {
    for (const Array& far : {there, there.flipped(1)}) {
      expect_moved(near, far);
      expect_moved(far, near);
      expect_moved(near.selected(0, 2), far);
      expect_moved(far.selected(0, 2), near);
    }
  }
  const Array values = queue().upload(std::vector{1.5F, -2.5F});
  copy(queue(), values, there.selected(0, 0).sliced(0, 0, 2));
  copy(queue(), there.selected(0, 0).sliced(0, 0, 2), values);
  EXPECT_EQ(queue().download<float>(values), (std::vector{2.0F, -2.0F}));
  EXPECT_TRUE(refuses("queue's device", [&] { copy(queue(), there, there); }));
  EXPECT_TRUE(refuses("another device", [&] { fill(queue(), 0, there); }));
}

TEST_P(Copy, FillsEveryType) {
  for (const Type type : all_types) {
    for (const long double value : {0.0L, -0.0L, -2.5L, 0x1p63L + 1, 0x1p-1074L, -HUGE_VALL, 1.0L * NAN}) {
      const Guarded target{queue(), type, {3, 5}, {.offset = 1, .padding = value == 0 ? 0 : 2}};
      fill(queue(), value, target.array().transposed());
      std::vector<long double> expected(is_complex(type) ? 30 : 15);
      for (std::size_t i = 0; i < 15; ++i) expected[is_complex(type) ? 2 * i : i] = value;
      expect_values(target, expected);
    }
  }
  const Guarded target{queue(), Type::c32, {20001}};
  fill(queue(), std::complex{0.0, -2.0}, target);
  EXPECT_EQ(target.read<std::complex<float>>(), std::vector(20001, std::complex{0.0F, -2.0F}));
}

TEST_P(Copy, CanBeRecordedInAGraph) {
  const Guarded values{queue(), std::vector{1, 2, 3}, {3}};
  const Graph graph{device(), [&](const Queue& recorder) {
                      copy(recorder, values.array().flipped(0), values);
                      fill(recorder, 7, values.array().sliced(0, 1, 2));
                    }};
  queue().replay(graph);
  EXPECT_EQ(values.read<int>(), (std::vector{3, 7, 1}));
  queue().replay(graph);
  EXPECT_EQ(values.read<int>(), (std::vector{1, 7, 3}));
}

TEST_P(Copy, LeavesEmptyViewsAlone) {
  const Guarded target{queue(), Type::f32, {0, 3}};
  copy(queue(), Array{device(), Type::u8, {3}}, target);
  fill(queue(), 1, target);
  EXPECT_TRUE(target.read<float>().empty());
}

TEST_P(Copy, RefusesWhatItCannotDo) {
  const Array row{device(), Type::f32, {3}};
  EXPECT_TRUE(refuses("does not broadcast", [&] { copy(queue(), row, Array{device(), Type::f32, {3, 2}}); }));
  EXPECT_TRUE(refuses("does not broadcast", [&] { copy(queue(), row.reshaped({1, 3}), row); }));
  EXPECT_TRUE(refuses("imaginary", [&] { copy(queue(), Array{device(), Type::c32, {3}}, row); }));
  EXPECT_TRUE(refuses("cannot be written", [&] { copy(queue(), row, row.broadcast_to({2, 3})); }));
  EXPECT_TRUE(refuses("cannot be written", [&] { fill(queue(), 1, row.broadcast_to({2, 3})); }));
  EXPECT_TRUE(refuses("complex", [&] { fill(queue(), std::complex{0.0, 1.0}, row); }));
}

TEST_P(Copy, ReachesPastTwoToThe32Elements) {
  constexpr std::int64_t size = (std::int64_t{1} << 32) + 2;
  if (const auto reason = why_not_large(device(), size)) GTEST_SKIP() << *reason;
  const Array bytes{device(), Type::u8, {size}};
  fill(queue(), 5, bytes);
  copy(queue(), queue().upload(std::vector{1.0F, 2.0F}), bytes.sliced(0, 0, size, size - 1));
  EXPECT_EQ(queue().download<std::uint8_t>(bytes.sliced(0, 0, 2)), (std::vector<std::uint8_t>{1, 5}));
  EXPECT_EQ(queue().download<std::uint8_t>(bytes.sliced(0, size - 3, size)),
            (std::vector<std::uint8_t>{5, 5, 2}));
}

TROIKA_ON_EVERY_DEVICE(Copy);

}  // namespace
}  // namespace troika::test
