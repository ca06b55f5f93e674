// The pool, pinned memory, and the bounds on whatever could grow.
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/gate.hpp"
#include "tests/runtime/support/operations.hpp"

namespace troika::test {
namespace {

constexpr std::size_t mib = std::size_t{1} << 20;

/// Each test starts with no idle memory, and leaves the limits as they were.
class Pool : public RuntimeTest {
 protected:
  void SetUp() override {
    RuntimeTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    limits_ = device().memory_limits();
    device().trim();
  }
  void TearDown() override {
    if (limits_) device().set_memory_limits(*limits_);
    RuntimeTest::TearDown();
  }

  MemoryStats stats() const { return device().memory_stats(); }
  std::uint64_t from_driver() const { return stats().driver_allocations; }
  void expect_working() const { EXPECT_EQ(queue().download<int>(queue().upload(iota(9))), iota(9)); }

 private:
  std::optional<MemoryLimits> limits_;
};
TROIKA_ON_EVERY_DEVICE(Pool);

TEST_P(Pool, CountsWhatItHolds) {
  const MemoryStats before = stats();
  EXPECT_EQ(before.idle_bytes, 0U);
  {
    const Buffer buffer{device(), mib + 1};
    EXPECT_EQ(buffer.size(), mib + 1);
    EXPECT_EQ(buffer.alignment(), 128U);
    EXPECT_EQ(stats().used_bytes, before.used_bytes + mib + mib / 8);
    EXPECT_GE(stats().peak_bytes, stats().used_bytes);
  }
  EXPECT_EQ(stats().used_bytes, before.used_bytes);
  EXPECT_EQ(stats().idle_bytes, mib + mib / 8);
  EXPECT_EQ(Buffer(device(), mib + 1000).size(), mib + 1000);
  EXPECT_EQ(stats().allocations, before.allocations + 2);
  EXPECT_EQ(from_driver(), before.driver_allocations + 1);
  device().trim();
  EXPECT_EQ(stats().idle_bytes, 0U);
}

TEST_P(Pool, ReusesMemoryOnlyAfterItsPendingUses) {
  Gate gate{queue()};
  const std::uint64_t before = from_driver();
  queue().fill(Buffer{device(), mib}, 1);
  const Buffer second{device(), mib};
  EXPECT_EQ(from_driver(), before + 2);
  gate.open();
  queue().finish();
  const Buffer third{device(), mib};
  EXPECT_EQ(from_driver(), before + 2);
}

TEST_P(Pool, KeepsMemoryForTheHostsOwnWork) {
  const Gate gate{queue()};
  const std::uint64_t before = from_driver();
  queue().keep_alive(Buffer{device(), mib});
  const Buffer second{device(), mib};
  EXPECT_EQ(from_driver(), before + 2);
}

TEST_P(Pool, ReusesScratchAtOnceOnItsOwnQueueAlone) {
  const Queue other{device()};
  const Gate gate{queue()};
  const std::uint64_t before = from_driver();
  for (int round = 0; round < 10; ++round) queue().fill(queue().scratch(mib), 1);
  EXPECT_EQ(from_driver(), before + 1);
  const Buffer elsewhere = other.scratch(mib);
  EXPECT_EQ(from_driver(), before + 2);
}

TEST_P(Pool, GivesEachQueueItsOwnCountersAtZero) {
  queue().fill(queue().scratch(4096), 0xFF);
  const Buffer counters = queue().counters();
  std::vector<std::uint32_t> found(1024, 1);
  ASSERT_EQ(counters.size(), 4096U);
  queue().download(counters, found);
  EXPECT_EQ(found, std::vector<std::uint32_t>(1024, 0));
  EXPECT_TRUE(queue().counters() == counters);
  EXPECT_FALSE(Queue{device()}.counters() == counters);
}

TEST_P(Pool, ServesWarmOperationsWithoutTheDriver) {
  for (const Operation& operation : built_in_operations(queue())) {
    operation.run(queue());
    queue().finish();
    const std::uint64_t before = from_driver();
    for (int round = 0; round < 3; ++round) operation.run(queue());
    queue().finish();
    EXPECT_EQ(from_driver(), before) << operation.name;
  }
}

TEST_P(Pool, KeepsNoMoreIdleThanItsLimit) {
  device().set_memory_limits({.idle_bytes = 3 * mib});
  EXPECT_EQ(device().memory_limits().idle_bytes, 3 * mib);
  {
    const std::vector<Buffer> buffers{{device(), 2 * mib}, {device(), 2 * mib}, {device(), 4 * mib}};
    for (const Buffer& buffer : buffers) queue().fill(buffer, 0);
  }
  queue().finish();
  EXPECT_EQ(stats().idle_bytes, 2 * mib);
  device().set_memory_limits({.idle_bytes = 0});
  EXPECT_EQ(stats().idle_bytes, 0U);
}

TEST_P(Pool, FreesIdleMemoryToStayUnderItsCapAndThenRefuses) {
  const std::size_t cap = stats().used_bytes + 8 * mib;
  device().set_memory_limits({.total_bytes = cap});
  queue().fill(Buffer{device(), 6 * mib}, 1);
  const Buffer held{device(), 4 * mib};
  EXPECT_LE(stats().used_bytes + stats().idle_bytes, cap);
  EXPECT_TRUE(
      throws(ErrorCode::out_of_memory, "under a limit of", [&] { return Buffer{device(), 4 * mib + 1}; }));
  EXPECT_EQ(stats().used_bytes, cap - 4 * mib);
  expect_working();
}

TEST_P(Pool, RunsOutAndGoesOn) {
  const std::size_t most = device().info().max_allocation_bytes;
  for (const std::size_t bytes : {most + 1, SIZE_MAX}) {
    EXPECT_TRUE(
        throws(ErrorCode::out_of_memory, "largest allocation", [&] { return Buffer{device(), bytes}; }));
  }
  EXPECT_TRUE(throws(ErrorCode::out_of_memory, "pinned", [&] { return PinnedBuffer{device(), SIZE_MAX}; }));
  if (device().backend() == Backend::cuda) {  // The others may promise memory that they do not have.
    queue().fill(Buffer{device(), mib}, 1);
    EXPECT_TRUE(throws(ErrorCode::out_of_memory, "already uses", [&] { return Buffer{device(), most}; }));
    EXPECT_EQ(stats().idle_bytes, 0U);
  }
  expect_working();
}

class PinnedMemory : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(PinnedMemory);

TEST_P(PinnedMemory, IsAKernelsArgumentWhereItIsMapped) {
  Ints own(1001);
  const std::span unaligned = std::span{own}.subspan(1);
  for (const PinnedBuffer& pinned : {PinnedBuffer{device(), 4000}, PinnedBuffer{device(), unaligned}}) {
    std::ranges::fill(pinned.as<int>(), 1);
    const auto launch = [&] { queue().launch(sample(device(), "add"), {.grid = {1000}}, pinned, 2); };
    if (!device().info().maps_host_memory) {
      EXPECT_TRUE(throws(ErrorCode::unsupported, "cannot map", launch));
      continue;
    }
    launch();
    queue().finish();
    EXPECT_TRUE(std::ranges::equal(pinned.as<int>(), Ints(1000, 3)));
  }
  EXPECT_EQ(own[0], 0);
}

TEST_P(PinnedMemory, WhenRegisteredIsTheCallersOwnAndIsWaitedFor) {
  const Array source = queue().upload(iota(1 << 18));
  Ints own(source.size());
  for (int round = 0; round < 2; ++round) {
    std::ranges::fill(own, -1);
    {
      const PinnedBuffer registered{device(), own};
      EXPECT_EQ(registered.as<int>().data(), own.data());
      queue().launch(sample(device(), "churn"), {}, Buffer{device(), 4}, 1 << 20);
      queue().download_async(source, registered);
    }
    EXPECT_TRUE(own == iota(source.size()));
  }
  EXPECT_TRUE(refuses("empty", [&] { return PinnedBuffer{device(), std::span<int>{}}; }));
}

TEST_P(PinnedMemory, IsNotReusedBeforeItsTransfer) {
  const Array target{device(), Type::i32, {100}};
  device().trim();
  std::optional<PinnedBuffer> first{std::in_place, device(), 400};
  std::optional<PinnedBuffer> spare{std::in_place, device(), 400};
  std::ranges::copy(iota(100), first->as<int>().begin());
  Gate gate{queue()};
  queue().upload_async(*first, target);
  // The pool tries its oldest block first. The spare saves it from pinning, which may wait for the device.
  first.reset();
  spare.reset();
  std::ranges::fill(PinnedBuffer(device(), 400).as<int>(), -1);
  gate.open();
  EXPECT_EQ(queue().download<int>(target), iota(100));
}

class Bounds : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Bounds);

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

TEST_P(Bounds, AMillionUnwaitedLaunchesKeepMemoryFlat) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "a sanitizer holds on to freed memory";
#endif
  constexpr int launches = 1'000'000;
  const Counter counter{queue()};
  std::size_t warm = 0;
  for (int launch = 0; launch < launches; ++launch) {
    counter.add(queue(), 1);
    if (launch == launches / 10) warm = resident_bytes();
  }
  // Less than 20 bytes a launch.
  EXPECT_LT(resident_bytes(), warm + 16 * mib);
  EXPECT_EQ(counter.read(queue()), launches);
}

TEST_P(Bounds, TheObjectCacheDropsTheLeastRecentlyUsed) {
  // Filling the cache drops the other tests' programs, which only the CPU backend makes in no time.
  if (device().backend() != Backend::cpu) GTEST_SKIP() << "the cache is the same on every backend";
  const auto entry = [&](int number) {
    return device().cached<int>("test entry " + std::to_string(number), [&] { return number; });
  };
  std::vector<std::weak_ptr<const int>> entries;
  for (const int number : iota(600)) {
    entries.push_back(entry(number));
    (void)entry(0);
  }
  EXPECT_FALSE(entries[0].expired());
  EXPECT_TRUE(entries[1].expired());
  EXPECT_EQ(std::ranges::count(entries, false, &std::weak_ptr<const int>::expired), 512);
}

}  // namespace
}  // namespace troika::test
