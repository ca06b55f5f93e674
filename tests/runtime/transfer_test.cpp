// Uploads, downloads, copies and fills of bytes.
#include <algorithm>
#include <random>

#include "tests/runtime/support/fixture.hpp"
#include "tests/support/large.hpp"

namespace troika::test {
namespace {

/// Above the size at which GPUs stage transfers and copies, and a multiple of nothing.
constexpr std::size_t large = (std::size_t{37} << 20) + 12345;

std::size_t end_of(std::size_t offset, std::size_t pitch, const Region& region) {
  return offset + (region.rows - 1) * pitch + region.row_bytes;
}

Bytes copied(const Bytes& source, Bytes target, const Region& region) {
  for (std::size_t row = 0; row < region.rows; ++row) {
    std::copy_n(source.data() + region.source_offset + row * region.source_pitch, region.row_bytes,
                target.data() + region.target_offset + row * region.target_pitch);
  }
  return target;
}

/// Both buffers end with the last row, short of a whole pitch.
void expect_copy(const Queue& queue, const Device& from, const Device& to, const Region& region) {
  const Bytes source = noise(end_of(region.source_offset, region.source_pitch, region), 1);
  const Bytes before = noise(end_of(region.target_offset, region.target_pitch, region), 2);
  const Buffer target{to, before};
  queue.copy(Buffer{from, source}, target, region);
  EXPECT_TRUE(bytes_in(to == queue.device() ? queue : Queue{to}, target) == copied(source, before, region))
      << region.rows << " rows of " << region.row_bytes << " from " << from.info().id << " to "
      << to.info().id;
}

class Transfers : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Transfers);

TEST_P(Transfers, ReachOnlyTheBytesAskedFor) {
  for (const std::size_t bytes : {0UL, 1UL, 255UL, 4097UL, large}) {
    const Bytes sent = noise(bytes);
    const Buffer buffer{device(), bytes + 8};
    queue().fill(buffer, 0xAB);
    queue().upload(sent, buffer, 3);
    const Bytes expected = copied(sent, Bytes(bytes + 8, 0xAB), {.row_bytes = bytes, .target_offset = 3});
    EXPECT_TRUE(bytes_in(queue(), buffer) == expected) << bytes;

    Bytes received(bytes + 8, 0xAB);
    queue().download(buffer, std::span{received}.subspan(3, bytes), 3);
    EXPECT_TRUE(received == expected) << bytes;
  }
}

TEST_P(Transfers, MoveALargeViewWithGaps) {
  const Bytes sent = noise(4099 * 8191);
  const Array view = Array{device(), Type::u8, {4099, 8200}}.sliced(1, 5, 8196);
  queue().upload(sent, view);
  EXPECT_TRUE(queue().download<std::uint8_t>(view) == sent);
}

TEST_P(Transfers, LeaveTheHostsMemoryFreeOnReturn) {
  Bytes host = noise(1 << 20);
  const Array array = queue().upload(host);
  std::ranges::fill(host, 0);
  EXPECT_TRUE(queue().download<std::uint8_t>(array) == noise(1 << 20));
}

TEST_P(Transfers, FillAnyRange) {
  Bytes expected = noise(3 << 20);
  const Buffer buffer{device(), expected};
  std::uint8_t value = 0;
  for (const auto& [offset, bytes] :
       {std::pair{1, 2500001}, {0, 0}, {0, 1}, {16, 32}, {53, 16}, {(3 << 20) - 7, 7}}) {
    queue().fill(buffer, ++value, offset, bytes);
    std::fill_n(expected.begin() + offset, bytes, value);
  }
  EXPECT_TRUE(bytes_in(queue(), buffer) == expected);
}

TEST_P(Transfers, FillARangeFarIntoALargeBuffer) {
  constexpr std::size_t offset = (std::size_t{1} << 30) - 5;
  if (device().info().max_allocation_bytes < 2 * offset) GTEST_SKIP() << "it needs a buffer of over 1 GiB";
  const Buffer buffer{device(), offset + 1024};
  std::vector<std::uint8_t> expected(1024, 1);
  std::vector<std::uint8_t> found(1024);
  queue().upload(expected, buffer, offset);
  queue().fill(buffer, 200, offset + 3, 777);
  std::fill_n(expected.begin() + 3, 777, 200);
  queue().download(buffer, found, offset);
  EXPECT_EQ(found, expected);
}

TEST_P(Transfers, FillAndCopyPastTwoToThe32Bytes) {
  constexpr std::size_t bytes = (std::size_t{1} << 32) + 3;
  if (const auto why = why_not_large(device(), 2 * bytes)) GTEST_SKIP() << *why;
  const Buffer filled{device(), bytes};
  const Buffer copied{device(), bytes};
  for (const std::uint8_t value : {std::uint8_t{7}, std::uint8_t{9}}) {
    queue().fill(filled, value);
    queue().copy(filled, copied);
    for (const std::size_t offset : {0UL, (1UL << 30) - 4, bytes / 2, bytes - 8}) {
      std::vector<std::uint8_t> found(8);
      queue().download(copied, found, offset);
      EXPECT_EQ(found, std::vector<std::uint8_t>(8, value)) << offset;
    }
  }
}

TEST_P(Transfers, CopyPitchedRows) {
  std::mt19937 random{1};
  for (int round = 0; round < 40; ++round) {
    const std::size_t width = 1 + random() % 70;
    expect_copy(queue(), device(), device(),
                {width, 1 + random() % 9, random() % 200, width + random() % 3 * 13, random() % 200,
                 width + random() % 3 * 7});
  }
  expect_copy(queue(), device(), device(), {3, 70001, 1, 5, 2, 4});
  expect_copy(queue(), device(), device(), {(1 << 20) + 1, 3, 1, (3 << 20) + 1, 0, (1 << 20) + 2});
}

TEST_P(Transfers, CopyWithinOneBuffer) {
  for (const Region& region : {Region{100, 1, 0, 100, 100, 100}, Region{7, 5, 3, 10, 108, 10},
                               Region{7, 5, 3, 10, 101, 10}, Region{7, 5, 120, 11, 1, 9}}) {
    const Bytes before = noise(200);
    const Buffer buffer{device(), before};
    queue().copy(buffer, buffer, region);
    EXPECT_EQ(bytes_in(queue(), buffer), copied(before, before, region));
  }
}

TEST_P(Transfers, CopyToAndFromEveryOtherDevice) {
  for (const DeviceInfo& info : list_devices().devices) {
    if (info.id == GetParam()) continue;
    const Device other = open_device(info.id);
    for (const Region& region : {Region{1001, 1, 3, 1001, 5, 1001}, Region{33, 17, 5, 40, 50, 35}}) {
      expect_copy(queue(), device(), other, region);
      expect_copy(queue(), other, device(), region);
    }
    expect_copy(queue(), other, device(), {large, 1, 1, large, 2, large});
  }
}

TEST_P(Transfers, FromAnotherDeviceWaitForItsWork) {
  for (const DeviceInfo& info : list_devices().devices) {
    if (info.id == GetParam()) continue;
    const Queue there{open_device(info.id)};
    const Counter counter{there};
    there.launch(sample(there.device(), "churn"), {}, Buffer{there.device(), 4}, 1 << 20);
    counter.add(there, 7);
    const Array here{device(), Type::i32, {1}};
    queue().copy(counter.array().buffer(), here.buffer());
    EXPECT_EQ(queue().download<int>(here), Ints{7}) << info.id;
  }
}

TEST_P(Transfers, AreRefusedIfTheSidesDoNotFit) {
  const Array array{device(), Type::i32, {4}};
  const Buffer& buffer = array.buffer();
  const Buffer other{device(), 16};
  const PinnedBuffer pinned{device(), 16};
  Bytes host(8);
  EXPECT_TRUE(refuses("12 bytes", [&] { queue().upload(iota(3), array); }));
  EXPECT_TRUE(refuses("f32", [&] { return queue().download<float>(array); }));
  EXPECT_TRUE(refuses("no Type", [&] { return queue().upload(std::vector<std::byte>(4)); }));
  EXPECT_TRUE(refuses("reach outside", [&] { queue().upload(host, buffer, 9); }));
  EXPECT_TRUE(refuses("reach outside", [&] { queue().download(buffer, host, SIZE_MAX); }));
  EXPECT_TRUE(refuses("reach outside", [&] { return queue().upload_async(pinned, array, 1); }));
  EXPECT_TRUE(refuses("reach outside", [&] { queue().fill(buffer, 0, 1, SIZE_MAX); }));
  EXPECT_TRUE(refuses("reach outside", [&] { queue().copy(buffer, Buffer{device(), 15}); }));
  EXPECT_TRUE(refuses("reach outside", [&] { queue().copy(buffer, other, {1, 3, 0, 1UL << 63}); }));
  EXPECT_TRUE(refuses("less than a row", [&] { queue().copy(buffer, other, {4, 2, 0, 3}); }));
  EXPECT_TRUE(
      refuses("overlap", [&] { queue().copy(buffer, buffer, {.row_bytes = 8, .target_offset = 7}); }));
}

TEST_P(Transfers, AreRefusedForAnotherDevicesMemory) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "the CPU is the other device here";
  const Device cpu = open_device("cpu");
  const Array foreign{cpu, Type::i32, {1}};
  const Array own{device(), Type::i32, {1}};
  EXPECT_TRUE(refuses("another device", [&] { queue().upload(iota(1), foreign); }));
  EXPECT_TRUE(refuses("another device", [&] { queue().fill(foreign.buffer(), 0); }));
  EXPECT_TRUE(refuses("another device", [&] { return queue().upload_async(PinnedBuffer{cpu, 4}, own); }));
  EXPECT_TRUE(refuses("neither", [&] { queue().copy(foreign.buffer(), Buffer{cpu, 4}); }));
}

}  // namespace
}  // namespace troika::test
