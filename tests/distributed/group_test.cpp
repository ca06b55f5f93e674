// A group's memory, its members and its errors.
#include <algorithm>
#include <future>

#include "reference/fft.hpp"
#include "tests/distributed/group_fixture.hpp"
#include "tests/support/errors.hpp"
#include "troika/copy.hpp"
#include "troika/interop/host.hpp"

namespace troika::test {
namespace {

/// The data is the test's own, so that it does not count against the CPU backend's cap.
class Group : public GroupTest {
 protected:
  static constexpr std::size_t cap = 2 << 20;

  void cap_memory(std::size_t bytes = cap) {
    device().trim();
    device().set_memory_limits({.total_bytes = device().memory_stats().used_bytes + bytes});
  }
  void SetUp() override {
    GroupTest::SetUp();
    if (!IsSkipped() && !HasFailure()) limits_ = device().memory_limits();
  }
  void TearDown() override {
    if (limits_) device().set_memory_limits(*limits_);
    GroupTest::TearDown();
  }

 private:
  std::optional<MemoryLimits> limits_;
};
TROIKA_ON_EVERY_DEVICE(Group);

/// Small whole numbers, whose sums are exact.
std::vector<float> digits(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i * i % 1009 % 5);
  return values;
}

TEST_P(Group, FiltersAndSumsAnImageLargerThanTheDevicesMemory) {
  constexpr std::int64_t side = 1500;
  const std::vector<float> image = digits(side * side);
  std::vector<float> filtered(image.size(), NAN);
  std::vector<float> sums(side, NAN);
  const DeviceGroup group{{device()}};
  cap_memory();
  const Array input = borrow_host_input(image, {side, side});
  EXPECT_GT(convolve(group, input, {{1, 0, 2}, {3, 1}}, borrow_host_array(filtered, {side, side}),
                     {.border = Border::wrap})
                .chunks,
            8);
  reduce(group, input, borrow_host_array(sums, {side}), {.axis = 0});
  std::int64_t wrong = 0;
  for (std::size_t i = 0; i < image.size(); ++i) {
    wrong +=
        filtered[i] != image[(i + side) % image.size()] + 2 * image[(i + image.size() - side) % image.size()];
    sums[i % side] -= image[i];
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(std::ranges::count(sums, 0), side);
}

TEST_P(Group, MultipliesMatricesThatAreEachLargerThanTheDevicesMemory) {
  constexpr std::int64_t side = 760;
  const std::vector<float> a = digits(side * side);
  std::vector<float> shift(a.size());
  for (std::int64_t i = 0; i < side; ++i) shift[i * side + (i + 400) % side] = 1;
  const DeviceGroup group{{device()}};
  cap_memory();
  for (const bool reproducible : {false, true}) {
    std::vector<float> c(a.size(), NAN);
    matmul(group, borrow_host_input(a, {side, side}), borrow_host_input(shift, {side, side}),
           borrow_host_array(c, {side, side}), {.reproducible = reproducible});
    for (auto row = c.begin(); row != c.end(); row += side) std::rotate(row, row + 400, row + side);
    EXPECT_TRUE(c == a);
  }
}

TEST_P(Group, TransformsABatchLargerThanTheDevicesMemory) {
  constexpr std::int64_t batch = 40'000;
  std::vector<std::complex<float>> signals(batch * 12);
  for (std::int64_t i = 0; i < batch; ++i) signals[i * 12] = static_cast<float>(i);
  const DeviceGroup group{{device()}};
  cap_memory();
  const Array all = borrow_host_array(signals, {batch, 12});
  fft(group, all, all);
  std::int64_t wrong = 0;
  for (std::int64_t i = 0; i < batch * 12; ++i) wrong += signals[i] != static_cast<float>(int(i / 12));
  EXPECT_EQ(wrong, 0);
}

TEST_P(Group, SaysSoIfOneTransformDoesNotFitAndGoesOn) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "the CPU works on the data where it lies";
  std::vector<std::complex<float>> signal(1 << 19);
  const DeviceGroup group{{device()}};
  cap_memory();
  const Array whole = borrow_host_array(signal, {signal.size()});
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, device().info().id, [&] { return fft(group, whole, whole); }));
  signal[0] = 3;
  fft(group, whole.sliced(0, 0, 12), whole.sliced(0, 0, 12));
  EXPECT_EQ(signal[11], 3.0F);
}

TEST_P(Group, ReusesTheMemoryOfEachChunkThatIsDone) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "the CPU works on the data where it lies";
  const std::vector<float> image = digits(1 << 21);
  std::vector<float> filtered(image.size());
  const DeviceGroup group{{device()}, {.chunk_bytes = 256 << 10}};
  const auto filter = [&](std::int64_t rows) {
    convolve(group, borrow_host_input(std::span{image}.first(rows << 10), {rows, 1 << 10}), {{2}, {1, 1}},
             borrow_host_array(std::span{filtered}.first(rows << 10), {rows, 1 << 10}));
  };
  filter(1);
  device().trim();
  filter(1 << 11);
  // Three chunks are under way at once.
  EXPECT_LE(device().memory_stats().idle_bytes, 3 * (256 << 10) + (16 << 10));
}

TEST_P(Group, TakesPinnedDataWithoutStaging) {
  const PinnedBuffer pinned{device(), 2 * 90'000 * sizeof(float)};
  const std::span<float> values = pinned.as<float>();
  std::ranges::fill(values, NAN);
  std::ranges::copy(digits(90'000), values.begin());
  const Array both = borrow_host_array(values, {2, 300, 300});
  const DeviceGroup group{{device()}, {.chunk_bytes = 50'000, .pinned = {pinned}}};
  convolve(group, both.selected(0, 0), {{2}, {1, 1}}, both.selected(0, 1));
  EXPECT_TRUE(
      std::ranges::equal(values.first(90'000), values.last(90'000), {}, [](float x) { return 2 * x; }));
}

TEST_P(Group, WaitsForWorkQueuedOnItsArrays) {
  const Array values{host.device(), Type::f32, {1 << 20}};
  const Placed sum{host, Type::f32, {}};
  const DeviceGroup group = mixed(1 << 20);
  for (int value = 1; value < 5; ++value) {
    fill(host, value, values);
    reduce(group, values, sum);
    EXPECT_EQ(sum.read(), Numbers{value * 0x1p20L});
  }
}

TEST_P(Group, ServesSeveralThreads) {
  const DeviceGroup group = mixed(4096);
  const auto sum_of = [&](float value) {
    const std::vector<float> values(10'000, value);
    std::vector<float> sum{NAN};
    reduce(group, borrow_host_input(values, {10'000}), borrow_host_array(sum, {}));
    return sum[0];
  };
  std::future<float> other = std::async(std::launch::async, sum_of, 2);
  EXPECT_EQ(sum_of(3), 30'000);
  EXPECT_EQ(other.get(), 20'000);
}

TEST_P(Group, RefusesWhatItCannotShare) {
  const DeviceGroup group = mixed(4096);
  const Array a = host.upload(digits(100), {10, 10});
  const Placed c{host, Type::f32, {10, 10}};
  EXPECT_TRUE(refuses("overlaps an input", [&] { return convolve(group, a, Filter::box(3), a); }));
  EXPECT_TRUE(refuses("shape", [&] { return matmul(group, a, a.sliced(0, 0, 5), c); }));
  EXPECT_TRUE(refuses("shape", [&] { return reduce(group, a, c, {.axis = 0}); }));
  EXPECT_TRUE(refuses("axis", [&] { return reduce(group, a, c, {.axis = 2}); }));
  EXPECT_TRUE(refuses("batches differ", [&] { return fft(group, a.sliced(0, 0, 5), c); }));
  EXPECT_TRUE(refuses("f64", [&] { return matmul(group, a, Array{host.device(), Type::f64, {10, 10}}, c); }));
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(
        refuses("host memory", [&] { return matmul(group, a, queue().upload(digits(100), {10, 10}), c); }));
  }
  EXPECT_EQ(std::ranges::count_if(c.read(), [](long double x) { return std::isnan(x); }), 100);
}

TEST(GroupList, NamesItsFault) {
  EXPECT_EQ(open_group(" cpu ,").devices(), std::vector{open_device("cpu")});
  EXPECT_TRUE(refuses("at least one", [] { return open_group(""); }));
  EXPECT_TRUE(refuses("empty entry", [] { return open_group(",cpu"); }));
  EXPECT_TRUE(refuses("cpu:0 is listed twice", [] { return open_group("cpu,cpu:0"); }));
  EXPECT_TRUE(refuses("abacus", [] { return open_group("cpu,abacus"); }));
  EXPECT_TRUE(refuses("chunk_bytes", [] { return open_group("cpu", {.chunk_bytes = 0}); }));
}

TEST(BorrowedHostArray, IsAViewOfAnyStrides) {
  std::vector<float> values{0, 1, 2, 3, 4, 5};
  const Queue host{open_device("cpu")};
  EXPECT_EQ(host.download<float>(borrow_host_array(&values[4], Type::f32, {3, 2}, {-2, 1})),
            (std::vector<float>{4, 5, 2, 3, 0, 1}));
  EXPECT_TRUE(refuses("has 7 elements", [&] { return borrow_host_array(values, {7}); }));
}

}  // namespace
}  // namespace troika::test
