#include <algorithm>

#include "tests/runtime/support/fixture.hpp"

namespace troika::test {
namespace {

/// Every index below `size`, x fastest, as three decimal digits.
Ints digits_of(const Dim3& size) {
  Ints digits;
  for (int z = 0; z < size.z; ++z) {
    for (int y = 0; y < size.y; ++y) {
      for (int x = 0; x < size.x; ++x) digits.push_back(100 * z + 10 * y + x);
    }
  }
  return digits;
}

class Launches : public RuntimeTest {
 protected:
  template <typename... Args>
  testing::AssertionResult refused(std::string_view words, std::string_view kernel, const Launch& launch,
                                   const Args&... arguments) {
    return refuses(words, [&] { queue().launch(sample(device(), kernel), launch, arguments...); });
  }
};
TROIKA_ON_EVERY_DEVICE(Launches);

TEST_P(Launches, CoverGridsOfOneToThreeDimensions) {
  for (const Launch& launch : {Launch{{7}, {5}}, Launch{{3, 4}, {2, 5}}, Launch{{5, 2, 3}, {4, 3, 2}}}) {
    Ints expected;
    for (const int block : digits_of(launch.grid)) {
      for (const int thread : digits_of(launch.block)) expected.push_back(1000 * block + thread);
    }
    const Array out = queue().upload(Ints(expected.size() + 100, -1));
    queue().launch(sample(device(), "locate"), launch, out.buffer());
    expected.resize(out.size(), -1);
    EXPECT_EQ(queue().download<int>(out), expected);
  }
}

TEST_P(Launches, RunEveryBlockOfALongGridOnce) {
  const Array x = queue().upload(Ints(100003, 1));
  queue().launch(sample(device(), "add"), {.grid = {x.size()}}, x.buffer(), 2);
  EXPECT_TRUE(queue().download<int>(x) == Ints(x.size(), 3));
}

TEST_P(Launches, RunNothingOnAnEmptyGrid) {
  const Counter counter{queue()};
  queue().launch(sample(device(), "add"), {.grid = {1, 0}}, counter.array().buffer(), 1);
  EXPECT_EQ(counter.read(queue()), 0);
}

TEST_P(Launches, GetAllTheSharedMemoryThatTheDeviceHas) {
  const Kernel reverse = sample(device(), "reverse");
  // NVIDIA's OpenCL counts a byte for the pointer, and then aligns it.
  const std::size_t own = (reverse.info().static_shared_bytes + 15) / 16 * 16;
  const std::size_t most = std::min<std::size_t>(device().info().max_shared_bytes - own, 256 << 10);
  if (device().backend() == Backend::cuda) {
    EXPECT_GT(most, 48U << 10);
  }
  for (const int n : {3, static_cast<int>(most / sizeof(int))}) {
    Ints expected = iota(5 * n);
    const Array x = queue().upload(expected);
    queue().launch(reverse, {.grid = {5}, .block = {32}, .shared_bytes = n * sizeof(int)}, x.buffer(), n);
    for (auto row = expected.begin(); row != expected.end(); row += n) std::reverse(row, row + n);
    EXPECT_TRUE(queue().download<int>(x) == expected) << n;
  }
}

TEST_P(Launches, CopyValuesAndStructs) {
  const Array out{device(), Type::i64, {5}};
  Record record{-3, std::int64_t{1} << 40, {0, 0, 9}};
  queue().launch(sample(device(), "unpack"), {}, out.buffer(), std::int8_t{-7}, record, INT64_MIN);
  record = {};
  EXPECT_EQ(queue().download<std::int64_t>(out),
            (std::vector<std::int64_t>{-7, -3, std::int64_t{1} << 40, 9, INT64_MIN}));
}

TEST_P(Launches, TakeAListMadeAtRunTime) {
  const Counter counter{queue()};
  const int amount = 6;
  const std::vector<Argument> arguments{counter.array().buffer(),
                                        Argument::from_bytes(std::as_bytes(std::span{&amount, 1}))};
  queue().launch_with(sample(device(), "add"), {}, arguments);
  EXPECT_EQ(counter.read(queue()), 6);
}

TEST_P(Launches, ReadConstantData) {
  const Array x = queue().upload(Ints{2, 0, 1, 2});
  queue().launch(sample(device(), "look_up"), {.grid = {4}}, x.buffer(), Buffer{device(), Ints{10, 20, 30}});
  EXPECT_EQ(queue().download<int>(x), (Ints{30, 10, 20, 30}));
}

TEST_P(Launches, Print) {
  const Kernel greet = sample(device(), "greet");
  testing::internal::CaptureStdout();
  EXPECT_NO_THROW({
    queue().launch(greet, {}, 42);
    queue().finish();
  });
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "hello 42\n");
}

TEST_P(Launches, AreRefusedBeyondTheDevicesLimits) {
  const DeviceInfo& info = device().info();
  EXPECT_TRUE(refused("the grid is", "nothing", {.grid = {-1}}));
  EXPECT_TRUE(refused("the grid is", "nothing", {.grid = {info.max_grid.x + 1}}));
  EXPECT_TRUE(refused("the grid is", "nothing", {.grid = {1, info.max_grid.y + 1}}));
  EXPECT_TRUE(refused("the grid is", "nothing", {.grid = info.max_grid}));
  EXPECT_TRUE(refused("a block is", "nothing", {.block = {0}}));
  EXPECT_TRUE(refused("a block is", "nothing", {.block = {1, 1, info.max_block.z + 1}}));
  EXPECT_TRUE(refused("takes at most", "nothing", {.block = {info.max_block.x, 2}}));
  EXPECT_TRUE(refused("shared memory", "nothing", {.shared_bytes = info.max_shared_bytes + 1}));
  EXPECT_TRUE(refused("shared memory", "nothing", {.shared_bytes = SIZE_MAX}));
  EXPECT_TRUE(refused("a cluster is", "nothing", {.cluster = {0}}));
  EXPECT_TRUE(refused("a cluster is", "nothing", {.grid = {64}, .cluster = {2 * info.max_cluster_blocks}}));
}

TEST_P(Launches, AreRefusedWithTheWrongArguments) {
  const Counter counter{queue()};
  const Buffer& x = counter.array().buffer();
  EXPECT_TRUE(refused("takes 2 argument(s), but got 1", "add", {}, x));
  EXPECT_TRUE(refused("takes 2 argument(s), but got 3", "add", {}, x, 1, 1));
  EXPECT_TRUE(refused("takes 0 argument(s)", "nothing", {}, 1));
  EXPECT_TRUE(refused("argument 2 is a value of 8 bytes", "add", {}, x, 1.0));
  EXPECT_TRUE(refused("argument 2", "add", {}, x, x));
  EXPECT_TRUE(refused("argument 1", "add", {}, 1, 1));
  counter.add(queue(), 1);
  EXPECT_EQ(counter.read(queue()), 1);
}

TEST_P(Launches, AreRefusedWithAStructOfAnotherSize) {
  if (device().info().driver.starts_with("Portable Computing Language")) {
    GTEST_SKIP() << "PoCL neither tells nor checks the size of a struct";
  }
  const Buffer out{device(), 40};
  EXPECT_TRUE(refused("argument 3", "unpack", {}, out, std::int8_t{}, 1, std::int64_t{}));
}

TEST_P(Launches, AreRefusedWithAnotherDevicesKernelOrBuffer) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "the CPU is the other device here";
  const Device cpu = open_device("cpu");
  EXPECT_TRUE(refused("argument 1 belongs to another device", "add", {}, Buffer{cpu, 4}, 1));
  EXPECT_TRUE(refuses("built for another device", [&] { queue().launch(sample(cpu, "nothing"), {}); }));
}

TEST_P(Launches, KeepToWhatTheKernelDeclares) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "a CPU kernel declares no limits";
  const Kernel rotate = sample(device(), "rotate_64");
  EXPECT_EQ(rotate.info().max_block_threads, 64);
  Ints expected = iota(64);
  const Array x = queue().upload(expected);
  EXPECT_TRUE(refused("at most 64", "rotate_64", {.block = {128}}, x.buffer()));
  queue().launch(rotate, {.block = {64}}, x.buffer());
  std::ranges::rotate(expected, expected.begin() + 1);
  EXPECT_EQ(queue().download<int>(x), expected);
}

TEST_P(Launches, CountTheKernelsOwnSharedMemory) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "a CPU kernel declares no shared memory";
  const std::size_t own = sample(device(), "rotate_64").info().static_shared_bytes;
  if (own == 0 && device().info().driver.starts_with("Portable Computing Language")) {
    GTEST_SKIP() << "this release of PoCL reports 0 for every kernel's local memory";
  }
  EXPECT_GE(own, 256U);
  const Launch too_much{.block = {64}, .shared_bytes = device().info().max_shared_bytes};
  EXPECT_TRUE(refused("the kernel's own", "rotate_64", too_much, Buffer{device(), 256}));
}

}  // namespace
}  // namespace troika::test
