// Living with the host's memory, threads and TBB tasks.
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "tests/runtime/support/fixture.hpp"
#include "troika/interop/host.hpp"
#include "troika/interop/tbb.hpp"

namespace troika::test {
namespace {

using namespace std::chrono_literals;

template <typename Callable>
Kernel kernel_of(const Device& device, Callable callable) {
  return Program{device, {.cpu = {{"kernel", std::move(callable)}}}}.kernel("kernel");
}

/// Fills every slot of `arena` with tasks that make queues, wait for them in every way, and destroy them.
void wait_inside_tasks(tbb::task_arena& arena, const std::function<Device()>& open) {
  std::atomic<int> total = 0;
  arena.execute([&] {
    tbb::parallel_for(0, 32, [&](int /*task*/) {
      const Queue first{open()};
      const Queue second{first.device()};
      const Counter counter{first};
      counter.add(first, 1);
      std::this_thread::sleep_for(200us);  // For the queue's own thread to try for a slot.
      second.wait(first.record());
      counter.add(second, 1);
      counter.add(second, 1);
      second.record().wait();
      total += counter.read(first);
    });
  });
  EXPECT_EQ(total, 3 * 32);
}

class CpuHost : public RuntimeTest {
 protected:
  void TearDown() override {
    device().set_thread_limit(0);
    RuntimeTest::TearDown();
  }
};
TROIKA_ON_BACKEND(CpuHost, Backend::cpu);

TEST_P(CpuHost, LendsItsMemory) {
  Ints own = iota(4);
  const Buffer borrowed = borrow_host_memory(device(), std::span{own}.subspan(1));
  EXPECT_EQ(host_pointer(borrowed), &own[1]);
  EXPECT_EQ(borrowed.alignment(), sizeof(int));
  queue().launch(sample(device(), "add"), {.grid = {3}}, borrowed, 10);
  queue().finish();
  EXPECT_EQ(own, (Ints{0, 11, 12, 13}));
  EXPECT_TRUE(refuses("aligned", [&] { return Array{borrowed, Type::f64, {1}}; }));
  EXPECT_TRUE(refuses("overlap", [&] { queue().copy(borrowed, borrow_host_memory(device(), own)); }));
}

TEST_P(CpuHost, ReadsOurMemory) {
  const Array array = queue().upload(iota(3));
  EXPECT_EQ(static_cast<const int*>(host_pointer(array.buffer()))[2], 2);
}

TEST_P(CpuHost, LendsItsArena) {
  tbb::task_arena arena{3, 3};
  const Queue own{borrow_tbb_arena(arena)};
  EXPECT_EQ(own.device(), borrow_tbb_arena(arena));
  EXPECT_NE(own.device(), device());
  EXPECT_EQ(own.device().info().units, 3);
  EXPECT_EQ(tbb_arena(own.device())->max_concurrency(), 3);
  EXPECT_TRUE(throws(ErrorCode::unsupported, "set_thread_limit", [&] { own.device().set_thread_limit(1); }));
  int slots = 0;
  own.launch(kernel_of(own.device(), [&](const Block&) { slots = tbb::this_task_arena::max_concurrency(); }),
             {});
  own.finish();
  EXPECT_EQ(slots, 3);
}

TEST_P(CpuHost, CapsTheThreadsOfAllQueuesTogether) {
  EXPECT_TRUE(refuses("negative", [&] { device().set_thread_limit(-1); }));
  for (const int limit : {1, 2}) {
    device().set_thread_limit(limit);
    std::atomic<int> running = 0;
    std::atomic<bool> exceeded = false;
    const Kernel kernel = kernel_of(device(), [&](const Block&) {
      if (++running > limit) exceeded = true;
      std::this_thread::sleep_for(200us);
      --running;
    });
    const std::vector<Queue> queues{Queue{device()}, Queue{device()}, Queue{device()}, Queue{device()}};
    for (const Queue& each : queues) each.launch(kernel, {.grid = {40}});
    for (const Queue& each : queues) each.finish();
    EXPECT_FALSE(exceeded) << "with a limit of " << limit;
  }
  device().set_thread_limit(0);
  EXPECT_EQ(tbb_arena(device())->max_concurrency(), device().info().units);
}

TEST_P(CpuHost, WaitsInsideTasksOfABorrowedArena) {
  for (const int slots : {1, 2}) {
    tbb::task_arena arena{slots};
    wait_inside_tasks(arena, [&] { return borrow_tbb_arena(arena); });
  }
}

TEST_P(CpuHost, WaitsInsideTasksOfOurArena) {
  for (const int limit : {1, 0}) {
    device().set_thread_limit(limit);
    wait_inside_tasks(*tbb_arena(device()), [&] { return device(); });
  }
}

TEST_P(CpuHost, WaitsInsideTasksOfAnotherArena) {
  tbb::task_arena arena;
  for (const int limit : {1, 0}) {
    device().set_thread_limit(limit);
    wait_inside_tasks(arena, [&] { return device(); });
  }
}

TEST_P(CpuHost, CancelsItsOwnTasksButNotOurBlocks) {
  const Array x = queue().upload(Ints(1000, 0));
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    queue().launch(sample(device(), "add"), {.grid = {1000}}, x.buffer(), 1);
    queue().finish();
  });
  EXPECT_EQ(queue().download<int>(x), Ints(1000, 1));
}

TEST_P(CpuHost, CancelsNoLoopThatALoneBlockNests) {
  std::atomic<int> rounds = 0;
  const Kernel kernel =
      kernel_of(device(), [&](const Block&) { tbb::parallel_for(0, 64, [&](int) { ++rounds; }); });
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    for (int launch = 0; launch < 100; ++launch) {
      queue().launch(kernel, {});
      queue().finish();
    }
  });
  EXPECT_EQ(rounds, 6400);
}

TEST_P(CpuHost, KernelsNestLoopsAndKeepTheirSharedMemory) {
  std::atomic<int> intact = 0;
  const Kernel kernel = kernel_of(device(), [&](const Block& block) {
    const auto mark = static_cast<std::byte>(block.index.x);
    tbb::parallel_for(0, 64, [&](int at) { block.shared[at] = mark; });
    const bool is_aligned = reinterpret_cast<std::uintptr_t>(block.shared.data()) % 128 == 0;
    intact += is_aligned && std::ranges::count(block.shared, mark) == 64 ? 1 : 0;
  });
  queue().launch(kernel, {.grid = {200}, .shared_bytes = 64});
  queue().finish();
  EXPECT_EQ(intact, 200);
}

}  // namespace
}  // namespace troika::test
