// Sixteen threads run every operation on every device, for $TROIKA_TEST_SOAK_SECONDS or else for 3 seconds.
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <future>
#include <random>

#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/operations.hpp"

namespace troika::test {
namespace {

using Clock = std::chrono::steady_clock;

struct Member {
  Queue shared;
  std::vector<Bytes> expected{};
};

Bytes result_of(const Operation& operation, const Queue& queue) {
  queue.fill(operation.output.buffer(), 0xFF);
  operation.run(queue);
  return bytes_in(queue, operation.output.buffer());
}

/// Returns how many operations it ran.
int work(const std::vector<Member>& members, unsigned seed, Clock::time_point end) {
  std::mt19937 random{seed};
  int calls = 0;
  do {
    const Member& member = members[random() % members.size()];
    const Queue queue = random() % 2 == 0 ? member.shared : Queue{member.shared.device()};
    const std::vector<Operation> operations = built_in_operations(queue);
    for (int i = 0; i < 8; ++i, ++calls) {
      const std::size_t chosen = random() % operations.size();
      EXPECT_TRUE(result_of(operations[chosen], queue) == member.expected[chosen])
          << operations[chosen].name << " on " << queue.device().info().id;
    }
  } while (Clock::now() < end && !testing::Test::HasFailure());
  return calls;
}

struct Footprint {
  std::size_t on_devices = 0;
  std::size_t on_heap = 0;
  std::size_t resident = 0;  ///< It swings by tens of MiB, as threads move among the allocator's arenas.
};

Footprint footprint_of(const std::vector<Member>& members) {
  Footprint footprint;
  for (const Member& member : members) {
    member.shared.finish();
    member.shared.device().trim();
    footprint.on_devices += member.shared.device().memory_stats().used_bytes;
  }
  malloc_trim(0);
  footprint.on_heap = mallinfo2().uordblks + mallinfo2().hblkhd;
  std::ifstream{"/proc/self/statm"} >> footprint.resident >> footprint.resident;
  footprint.resident *= sysconf(_SC_PAGESIZE);
  return footprint;
}

TEST(Soak, SixteenThreadsKeepResultsRightAndMemoryFlat) {
  const char* const asked = std::getenv("TROIKA_TEST_SOAK_SECONDS");
  const std::chrono::seconds length{asked != nullptr ? std::stoi(asked) : 3};
  std::vector<Member> members;
  for (const DeviceInfo& info : list_devices().devices) {
    Member& member = members.emplace_back(Member{Queue{open_device(info.id)}});
    for (const Operation& operation : built_in_operations(member.shared))
      member.expected.push_back(result_of(operation, member.shared));
  }
  constexpr unsigned rounds = 6;
  std::vector<Footprint> footprints;
  for (unsigned round = 0; round < rounds; ++round) {
    const Clock::time_point end = Clock::now() + std::chrono::milliseconds{length} / rounds;
    std::vector<std::future<int>> threads(16);
    for (unsigned i = 0; i < threads.size(); ++i)
      threads[i] = std::async(std::launch::async, work, std::cref(members), 16 * round + i, end);
    int calls = 0;
    for (std::future<int>& thread : threads) calls += thread.get();
    footprints.push_back(footprint_of(members));
    std::printf("%d calls; then %zu KiB on the devices, %zu KiB on the heap, %zu KiB resident\n", calls,
                footprints.back().on_devices >> 10, footprints.back().on_heap >> 10,
                footprints.back().resident >> 10);
  }
  EXPECT_EQ(footprints.back().on_devices, footprints[1].on_devices);
#ifndef __SANITIZE_ADDRESS__  // It holds freed memory back.
  EXPECT_LE(footprints.back().on_heap, footprints[1].on_heap + (1 << 20));
  EXPECT_LE(footprints.back().resident, footprints[1].resident / 2 * 3);
#endif
}

}  // namespace
}  // namespace troika::test
