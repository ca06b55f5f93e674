#include "troika/take.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/large.hpp"
#include "tests/support/random_views.hpp"
#include "troika/copy.hpp"

namespace troika::test {
namespace {

/// Of a dense array, each of whose elements has `inner` numbers after the axis.
Numbers taken(const Numbers& input, std::int64_t length, std::int64_t inner, const Numbers& indices,
              TakeMode mode, const Numbers& filling) {
  Numbers result;
  for (auto slab = input.begin(); slab != input.end(); slab += length * inner) {
    for (long double index : indices) {
      if (mode == TakeMode::wrap) index = std::fmod(index, length);
      if (mode == TakeMode::clip) index = std::clamp<long double>(index, 0, length - 1);
      if (index < 0) index += length;
      for (std::int64_t i = 0; i < inner; ++i) {
        result.push_back(index >= 0 && index < length ? slab[static_cast<std::int64_t>(index) * inner + i]
                                                      : filling[i % filling.size()]);
      }
    }
  }
  return result;
}

class Take : public DeviceTest {
 protected:
  Array vector_of(Type type, const Numbers& values) const {
    return Placed{queue(), type, {values.size()}, values};
  }

  Numbers from_three(Type type, const Array& indices, const TakeOptions& options) const {
    const Placed output{queue(), type, indices.shape()};
    take(queue(), vector_of(type, {10, 20, 30}), indices, output, options);
    return output.read();
  }
};
TROIKA_ON_EVERY_DEVICE(Take);

TEST_P(Take, EachModeTreatsIndicesOutsideItsOwnWay) {
  const Array indices = vector_of(Type::i64, {0, 2, 3, -1, -3, -4, INT64_MAX, INT64_MIN});
  EXPECT_EQ(from_three(Type::i32, indices, {}), (Numbers{10, 30, 0, 30, 10, 0, 0, 0}));
  EXPECT_EQ(from_three(Type::i8, indices, {.fill_value = -5}), (Numbers{10, 30, -5, 30, 10, -5, -5, -5}));
  EXPECT_EQ(from_three(Type::f32, indices, {.mode = TakeMode::wrap}),
            (Numbers{10, 30, 10, 30, 10, 30, 20, 20}));
  EXPECT_EQ(from_three(Type::f32, indices, {.mode = TakeMode::clip}),
            (Numbers{10, 30, 30, 10, 10, 10, 30, 10}));

  const Array huge = vector_of(Type::u64, {UINT64_MAX});
  EXPECT_EQ(from_three(Type::f32, huge, {.fill_value = 1}), Numbers{1});
  EXPECT_EQ(from_three(Type::f32, huge, {.mode = TakeMode::wrap}), Numbers{10});
  EXPECT_EQ(from_three(Type::f32, huge, {.mode = TakeMode::clip}), Numbers{30});

  const Array output = vector_of(Type::f32, {0});
  take(queue(), vector_of(Type::f32, {1}), huge, output);
  EXPECT_TRUE(std::isnan(queue().download<float>(output)[0]));
}

TEST_P(Take, RaisesBeforeItWrites) {
  const TakeOptions raising{.mode = TakeMode::raise};
  EXPECT_EQ(from_three(Type::f32, vector_of(Type::i64, {-3, 2}), raising), (Numbers{10, 30}));
  const Array values = vector_of(Type::f32, {1, 2});
  EXPECT_TRUE(refuses("take: index 2 is outside an axis of 2",
                      [&] { take(queue(), values, vector_of(Type::i64, {1, 2}), values, raising); }));
  EXPECT_TRUE(refuses("index -3 is outside",
                      [&] { take(queue(), values, vector_of(Type::i64, {1, -3}), values, raising); }));
  EXPECT_TRUE(refuses("index 18446744073709551615", [&] {
    take(queue(), values, vector_of(Type::u64, {1, UINT64_MAX}), values, raising);
  }));
  EXPECT_EQ(queue().download<float>(values), (std::vector<float>{1, 2}));
}

TEST_P(Take, TakesRandomViewsOfEveryType) {
  RandomViews random{3};
  for (int trial = 0; trial < 280; ++trial) {
    const auto type = static_cast<Type>(trial % 14);
    const int rank = random.below(4);
    const Placed input{queue(), type, random.shape(rank, 2000), random.arrangement(rank, true)};
    const Shape& shape = input.array().shape();
    const Numbers values = input.write(reference::random_numbers(type, shape.size(), trial, 0, 120));
    TakeOptions options{.mode = static_cast<TakeMode>(random.below(3)),
                        .fill_value = is_complex(type) ? Scalar{std::complex{3.0, 4.0}} : 3};
    std::int64_t length = shape.size();
    std::int64_t inner = is_complex(type) ? 2 : 1;
    if (rank > 0 && random.below(4) > 0) {
      options.axis = random.below(2 * rank) - rank;
      length = shape[*options.axis];
      inner *= Strides::row_major(shape)[*options.axis];
    }
    const int index_rank = random.below(3);
    const Placed indices{queue(), static_cast<Type>(random.below(8)),
                         random.shape(index_rank, 8000 * length / shape.size()),
                         random.arrangement(index_rank, true)};
    const auto reach = static_cast<double>(length) * 1.2;
    const Numbers places = indices.write(
        reference::random_numbers(indices.array().type(), indices.array().size(), trial, -reach, reach));
    const Shape result = take_shape(shape, indices.array().shape(), options.axis);
    const Placed output{queue(), type, result, random.arrangement(result.rank(), false)};
    take(queue(), input, indices, output, options);
    ASSERT_TRUE(output.read() == taken(values, length, inner, places, options.mode,
                                       is_complex(type) ? Numbers{3, 4} : Numbers{3}))
        << to_string(input) << '\n'
        << to_string(indices) << '\n'
        << to_string(output) << "\naxis " << options.axis.value_or(99);
  }
}

TEST_P(Take, MayOverwriteItsInputs) {
  const Array order = vector_of(Type::i32, {1, 2, 3, 0});
  take(queue(), order, order, order);
  EXPECT_EQ(queue().download<int>(order), (std::vector{2, 3, 0, 1}));
}

TEST_P(Take, NeedsNoMemoryAndDoesNotWait) {
  const Array palette = queue().upload(std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6}, {2, 3});
  const Array image = vector_of(Type::u8, {1, 0});
  const Placed coloured{queue(), Type::u8, {2, 3}};
  EXPECT_EQ(
      workspace_of([&] { take(queue(), palette.selected(1, 0), image, coloured.array().selected(1, 0)); }),
      0);
  queue().replay(Graph{device(), [&](const Queue& on) { take(on, palette, image, coloured, {.axis = 0}); }});
  EXPECT_EQ(coloured.read(), (Numbers{4, 5, 6, 1, 2, 3}));
}

TEST_P(Take, RefusesInWords) {
  const Array x{device(), Type::f32, {2, 3}};
  const Array indices{device(), Type::i32, {3}};
  EXPECT_EQ(take_shape({2, 3, 4}, {5, 6}, -2), (Shape{2, 5, 6, 4}));
  EXPECT_TRUE(refuses("output has shape (2, 3), but the result has shape (3, 3)",
                      [&] { take(queue(), x, indices, x, {.axis = 0}); }));
  EXPECT_TRUE(
      refuses("axis 2 is out of range for shape (2, 3)", [&] { take(queue(), x, indices, x, {.axis = 2}); }));
  EXPECT_TRUE(refuses("more than 8 axes", [] { return take_shape({1, 1, 1, 1, 1}, {1, 1, 1, 1, 1}, 0); }));
  EXPECT_TRUE(refuses("nothing to take", [&] { take(queue(), x.sliced(1, 0, 0), indices, x, {.axis = 1}); }));
  EXPECT_TRUE(refuses("fill_value is complex", [&] {
    take(queue(), x, indices, x, {.axis = 1, .fill_value = std::complex{0.0, 1.0}});
  }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "indices is f32", [&] { take(queue(), x, x, x); }));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is i32, but input is f32",
                     [&] { take(queue(), x, indices, indices); }));
}

TEST_P(Take, LargeIndicesPass32Bits) {
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 5;
  if (const auto why = why_not_large(device(), count)) GTEST_SKIP() << *why;
  const Array bytes{device(), Type::u8, {count}};
  fill(queue(), 1, bytes.sliced(0, 0, 8));
  fill(queue(), 2, bytes.sliced(0, count - 8, count));
  const Placed output{queue(), Type::u8, {3}};
  take(queue(), bytes, vector_of(Type::i64, {count - 1, -count, -2}), output);
  EXPECT_EQ(output.read(), (Numbers{2, 1, 2}));
}

}  // namespace
}  // namespace troika::test
