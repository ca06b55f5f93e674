#include "troika/tensor_map.hpp"

#include <bit>

#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

/// The arguments are checked before the device is, so every device refuses the same ones.
class TensorMaps : public RuntimeTest {
 protected:
  Array array(const Shape& shape, Type type = Type::f32) const { return {device(), type, shape}; }

  static testing::AssertionResult is_refused(std::string_view words, const Array& array, const Shape& box,
                                             const TensorMapOptions& options = {}) {
    return refuses(words, [&] { return TensorMap{array, box, options}; });
  }
};
TROIKA_ON_EVERY_DEVICE(TensorMaps);

TEST_P(TensorMaps, RefuseArraysBeyondTheEnginesLimits) {
  EXPECT_TRUE(is_refused("must be real", array({4, 8}, Type::c32), {4, 8}));
  EXPECT_TRUE(is_refused("1 to 5 axes", array({}), {}));
  EXPECT_TRUE(is_refused("1 to 5 axes", array({1, 1, 1, 1, 1, 4}), {1, 1, 1, 1, 1, 4}));
  EXPECT_TRUE(is_refused("shape (0, 8)", array({0, 8}), {1, 8}));
  EXPECT_TRUE(is_refused("2^32 indices", array({8}).broadcast_to({(std::int64_t{1} << 32) + 1, 8}), {1, 8}));
  EXPECT_TRUE(is_refused("last axis must be contiguous", array({8, 8}).transposed(), {4, 8}));
  EXPECT_TRUE(is_refused("first element", array({4, 12}).sliced(1, 1, 9), {4, 8}));
  EXPECT_TRUE(is_refused("axis 0 has a stride of 36 bytes", array({4, 9}), {4, 8}));
  EXPECT_TRUE(is_refused("axis 0 has a stride of -32 bytes", array({4, 8}).flipped(0), {4, 8}));
}

TEST_P(TensorMaps, RefuseBadBoxesAndOptions) {
  const Array matrix = array({4, 16});
  EXPECT_TRUE(is_refused("needs 2 extent(s)", matrix, {8}));
  EXPECT_TRUE(is_refused("from 1 to 256", matrix, {0, 8}));
  EXPECT_TRUE(is_refused("from 1 to 256", matrix, {257, 8}));
  EXPECT_TRUE(is_refused("a row of the box has 24 bytes", matrix, {4, 6}));
  EXPECT_TRUE(is_refused("swizzle_bytes is 16", matrix, {4, 4}, {.swizzle_bytes = 16}));
  EXPECT_TRUE(is_refused("more than the swizzle's 32", matrix, {4, 16}, {.swizzle_bytes = 32}));
  EXPECT_TRUE(is_refused("needs f32", array({4, 16}, Type::i32), {4, 8}, {.round_to_tf32 = true}));
}

TEST_P(TensorMaps, ExistWhereTheDeviceSaysSo) {
  const DeviceInfo& info = device().info();
  EXPECT_EQ(info.has_tensor_maps, info.backend == Backend::cuda && info.compute_capability >= 90);
  const auto make = [&] {
    return TensorMap{array({2, 3, 64}, Type::f16), {1, 3, 64}, {.swizzle_bytes = 128}};
  };
  if (info.has_tensor_maps) {
    EXPECT_NO_THROW(make());
  } else {
    EXPECT_TRUE(throws(ErrorCode::unsupported, info.id + " has no tensor copy engine", make));
  }
}

class TensorMapLoads : public RuntimeTest {
 protected:
  void SetUp() override {
    RuntimeTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    // The samples have machine code for Hopper, and for later GPUs only PTX that is older than the engine.
    if (device().info().compute_capability != 90) GTEST_SKIP() << "this device is not a Hopper GPU";
  }

  /// The 4 x 8 box from (row, column) on.
  Ints load(const TensorMap& map, int row, int column) const {
    const Array out{device(), Type::i32, {4, 8}};
    queue().launch(sample(device(), "load_box"), {}, map, row, column, out.buffer());
    return queue().download<int>(out);
  }
};
TROIKA_ON_BACKEND(TensorMapLoads, Backend::cuda);

TEST_P(TensorMapLoads, ReadZeroOutsideTheView) {
  // 6 rows of 10, from the middle of 8 rows of 16.
  const TensorMap map{queue().upload(iota(8 * 16), {8, 16}).sliced(0, 1, 7).sliced(1, 4, 14), {4, 8}};
  for (const auto& [row, column] : {std::pair{1, 0}, {4, 4}, {-2, -4}, {6, 12}}) {
    Ints expected;
    for (int i = row; i < row + 4; ++i) {
      for (int j = column; j < column + 8; ++j) {
        expected.push_back(i >= 0 && i < 6 && j >= 0 && j < 10 ? 16 * (i + 1) + j + 4 : 0);
      }
    }
    EXPECT_EQ(load(map, row, column), expected) << "at " << row << ", " << column;
  }
}

TEST_P(TensorMapLoads, RoundToTf32WhenAsked) {
  constexpr float value = 1 + 0x1p-10F - 0x1p-14F;
  const Array array = queue().upload(std::vector<float>(32, value), {4, 8});
  EXPECT_EQ(load({array, {4, 8}}, 0, 0), Ints(32, std::bit_cast<int>(value)));
  // Tensor cores ignore the last 13 bits.
  for (const int bits : load({array, {4, 8}, {.round_to_tf32 = true}}, 0, 0)) {
    EXPECT_EQ(std::bit_cast<float>(bits & ~0x1FFF), 1 + 0x1p-10F);
  }
}

TEST_P(TensorMapLoads, OutliveTheirArray) {
  const TensorMap map{queue().upload(iota(32), {4, 8}), {4, 8}};
  queue().finish();
  // Had the array's memory gone back to the pool, one of these would get it.
  std::vector<Array> others;
  while (others.size() < 64) others.push_back(queue().upload(Ints(32, -7)));
  EXPECT_EQ(load(map, 0, 0), iota(32));
}

}  // namespace
}  // namespace troika::test
