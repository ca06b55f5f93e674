#include <algorithm>
#include <numeric>
#include <random>

#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

using Extents = std::vector<std::int64_t>;

/// A view with no strides: the place in the buffer of each element, in row-major order.
struct Model {
  Extents extents;
  Ints places;

  /// The view whose element at an index is this one's at `source(index)`.
  template <typename Source>
  [[nodiscard]] Model gather(const Extents& new_extents, const Source& source) const {
    Model result{new_extents, {}};
    for (std::int64_t flat = 0; flat < Shape{new_extents}.size(); ++flat) {
      Extents index(new_extents.size());
      for (std::int64_t axis = std::ssize(index) - 1, rest = flat; axis >= 0; rest /= new_extents[axis--]) {
        index[axis] = rest % new_extents[axis];
      }
      index = source(index);
      std::int64_t at = 0;
      for (std::size_t axis = 0; axis < extents.size(); ++axis) at = at * extents[axis] + index[axis];
      result.places.push_back(places[at]);
    }
    return result;
  }

  /// Whether any strides could describe it: each step along an axis must move equally far.
  [[nodiscard]] bool has_strides() const {
    std::int64_t inner = std::ssize(places);
    for (const std::int64_t extent : extents) {
      inner /= extent;
      for (std::int64_t at = 0; at < std::ssize(places); ++at) {
        if (at / inner % extent > 0 && places[at] - places[at - inner] != places[inner] - places[0])
          return false;
      }
    }
    return true;
  }
};

/// An Array and its Model, put through the same random changes.
class RandomView {
 public:
  RandomView(const Array& dense, unsigned seed)
      : array{dense}, model{{dense.shape().begin(), dense.shape().end()}, iota(dense.size())}, random_{seed} {
    for (std::int64_t changes = 1 + below(5); changes > 0 && array.rank() > 0; --changes) {
      const auto axis = static_cast<int>(below(array.rank()));
      switch (below(8)) {
        case 0: select(axis); break;
        case 1: flip(axis); break;
        case 2: broadcast(); break;
        case 3: permute(); break;
        case 4:
        case 5: slice(axis); break;
        default: reshape();
      }
    }
  }

  Array array;
  Model model;

 private:
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  void slice(int axis) {
    Extents extents = model.extents;
    const std::int64_t begin = below((extents[axis] + 1) / 2);
    const std::int64_t end = extents[axis] - below((extents[axis] - begin + 1) / 2);
    const std::int64_t step = 1 + below(3);
    extents[axis] = (end - begin + step - 1) / step;
    array = array.sliced(axis, begin, end, step);
    model = model.gather(extents, [&](Extents index) {
      index[axis] = begin + step * index[axis];
      return index;
    });
  }

  void select(int axis) {
    Extents extents = model.extents;
    const std::int64_t chosen = below(extents[axis]);
    extents.erase(extents.begin() + axis);
    array = array.selected(axis - array.rank(), chosen);
    model = model.gather(extents, [&](Extents index) {
      index.insert(index.begin() + axis, chosen);
      return index;
    });
  }

  void flip(int axis) {
    array = array.flipped(axis);
    model = model.gather(model.extents, [&](Extents index) {
      index[axis] = model.extents[axis] - 1 - index[axis];
      return index;
    });
  }

  void permute() {
    Ints order = iota(array.rank());
    std::ranges::shuffle(order, random_);
    Extents extents;
    for (const int axis : order) extents.push_back(model.extents[axis]);
    array = array.permuted(order);
    model = model.gather(extents, [&](const Extents& index) {
      Extents old(index.size());
      for (std::size_t axis = 0; axis < index.size(); ++axis) old[order[axis]] = index[axis];
      return old;
    });
  }

  void broadcast() {
    if (array.rank() == max_rank) return;
    Extents extents{2};
    for (const std::int64_t extent : model.extents) extents.push_back(extent == 1 ? 1 + below(2) : extent);
    array = array.broadcast_to(Shape{extents});
    model = model.gather(extents, [&](Extents index) {
      index.erase(index.begin());
      for (std::size_t axis = 0; axis < index.size(); ++axis) index[axis] %= model.extents[axis];
      return index;
    });
  }

  void reshape() {
    Model reshaped{{array.size()}, model.places};
    for (std::int64_t splits = below(4); splits > 0; --splits) {
      const std::int64_t factor = std::gcd(reshaped.extents.back(), 1 + below(12));
      reshaped.extents.back() /= factor;
      reshaped.extents.insert(reshaped.extents.end() - 1, factor);
    }
    if (reshaped.has_strides()) {
      array = array.reshaped(Shape{reshaped.extents});
      model = reshaped;
    } else {
      EXPECT_TRUE(refuses("has no view", [&] { return array.reshaped(Shape{reshaped.extents}); }));
    }
  }

  std::mt19937 random_;
};

TEST(Shapes, CountAndPrintAsNumPys) {
  EXPECT_EQ(Shape{}.size(), 1);
  EXPECT_EQ(Shape(3U, 0L, std::size_t{2}).size(), 0);
  EXPECT_EQ(Shape(1L << 20, 1L << 20).size(), 1L << 40);
  EXPECT_EQ(Shape(2, 3)[-1], 3);
  EXPECT_EQ(to_string(Shape{}) + to_string(Shape{5}) + to_string(Shape{2, 3}), "()(5,)(2, 3)");
  EXPECT_EQ(Strides::row_major({2, 3, 4}), Strides(12, 4, 1));
}

TEST(Shapes, AreRefusedIfImpossible) {
  EXPECT_TRUE(refuses("negative", [] { return Shape{2, -1}; }));
  EXPECT_TRUE(refuses("too large", [] { return Shape{SIZE_MAX}; }));
  EXPECT_TRUE(refuses("2^58", [] { return Shape{0, 1L << 32, 1L << 32}; }));
  EXPECT_TRUE(refuses("at most 8 axes", [] { return Shape{1, 1, 1, 1, 1, 1, 1, 1, 1}; }));
  EXPECT_TRUE(refuses("no axis 2", [] { return Shape{2, 3}[2]; }));
}

TEST(Types, HaveSizesAndNames) {
  const Ints sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 8, 16};
  for (int number = 0; number < std::ssize(sizes); ++number) {
    const auto type = static_cast<Type>(number);
    EXPECT_EQ(static_cast<int>(size_of(type)), sizes[number]);
    EXPECT_EQ(parse_type(name_of(type)), type);
  }
  EXPECT_TRUE(refuses("f32", [] { return parse_type("float"); }));
}

class Views : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Views);

TEST_P(Views, DownloadWhatAModelPicks) {
  const Array dense = queue().upload(iota(120), {4, 5, 6});
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const RandomView view{dense, seed};
    const Ints& places = view.model.places;
    ASSERT_EQ(view.array.shape(), Shape{view.model.extents});
    ASSERT_EQ(queue().download<int>(view.array), places);
    EXPECT_EQ(view.array.is_contiguous(),
              std::ranges::adjacent_find(places, [](int a, int b) { return b != a + 1; }) == places.end());
  }
}

TEST_P(Views, TakeUploadsWhereAModelPutsThem) {
  const Array dense{device(), Type::i32, {4, 5, 6}};
  for (unsigned seed = 1000; seed < 1200; ++seed) {
    SCOPED_TRACE(seed);
    const RandomView view{dense, seed};
    const Ints values = iota(view.array.size());
    Ints expected(dense.size(), -1);
    for (const int value : values) expected[view.model.places[value]] = value;
    const bool repeats = std::ranges::count(expected, -1) > dense.size() - view.array.size();
    ASSERT_EQ(may_overlap_itself(view.array), repeats);
    if (repeats) {
      EXPECT_TRUE(refuses("repeat elements", [&] { queue().upload(values, view.array); }));
      continue;
    }
    queue().fill(dense.buffer(), 0xFF);
    queue().upload(values, view.array);
    ASSERT_EQ(queue().download<int>(dense), expected);
  }
}

TEST_P(Views, TravelThroughPinnedMemory) {
  const Array dense = queue().upload(iota(120), {4, 5, 6});
  for (unsigned seed = 2000; seed < 2050; ++seed) {
    const RandomView view{dense, seed};
    const PinnedBuffer host{device(), view.array.size_bytes()};
    queue().download_async(view.array, host).wait();
    ASSERT_TRUE(std::ranges::equal(host.as<int>(), view.model.places)) << "seed " << seed;
  }
}

TEST_P(Views, MayBeEmptyOrASingleValue) {
  const Array empty = queue().upload(Ints{}, {3, 0});
  EXPECT_EQ(empty.transposed().flipped(0).reshaped({0, 7}).shape(), Shape(0, 7));
  EXPECT_EQ(queue().download<int>(empty), Ints{});
  const Array single = queue().upload(Ints{7}, {});
  EXPECT_EQ(queue().download<int>(single.broadcast_to({3})), Ints(3, 7));
}

TEST_P(Views, OverlapOnlyWhereTheirRangesMeet) {
  const Array array{device(), Type::f32, {10}};
  EXPECT_TRUE(may_overlap(array.sliced(0, 0, 6), array.sliced(0, 5, 10).flipped(0)));
  EXPECT_FALSE(may_overlap(array.sliced(0, 0, 5), array.sliced(0, 5, 10).flipped(0)));
  EXPECT_FALSE(may_overlap(array, array.sliced(0, 3, 3)));
  EXPECT_FALSE(may_overlap(array, Array{device(), Type::f32, {10}}));
}

TEST_P(Views, AreRefusedOutsideTheirArray) {
  const Array array{device(), Type::f32, {2, 3}};
  const Buffer& buffer = array.buffer();
  EXPECT_TRUE(refuses("outside its buffer", [&] { return Array{buffer, Type::f32, {7}}; }));
  EXPECT_TRUE(refuses("outside its buffer", [&] { return Array{buffer, Type::f32, {2}, {-1}}; }));
  EXPECT_TRUE(refuses("outside its buffer", [&] { return Array{buffer, Type::f32, {5}, {1L << 62}}; }));
  EXPECT_TRUE(refuses("number of axes", [&] { return Array{buffer, Type::f32, {2, 3}, {1}}; }));
  EXPECT_TRUE(refuses("forward range", [&] { return array.sliced(1, 0, 4); }));
  EXPECT_TRUE(refuses("forward range", [&] { return array.sliced(1, 0, 3, 0); }));
  EXPECT_TRUE(refuses("no axis -3", [&] { return array.flipped(-3); }));
  EXPECT_TRUE(refuses("outside axis 0", [&] { return array.selected(0, 2); }));
  EXPECT_TRUE(refuses("each axis", [&] { return array.permuted({1, 1}); }));
  EXPECT_TRUE(refuses("fewer than two", [&] { return array.selected(0, 0).transposed(); }));
  EXPECT_TRUE(refuses("6 elements", [&] { return array.reshaped({5}); }));
  EXPECT_TRUE(refuses("cannot broadcast", [&] { return array.broadcast_to({4, 3}); }));
}

}  // namespace
}  // namespace troika::test
