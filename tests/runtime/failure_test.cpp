// Failures in work that is already queued.
#include <future>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/gate.hpp"

namespace troika::test {
namespace {

using namespace std::chrono_literals;

/// What an event's callback is told.
std::future<std::optional<ErrorCode>> outcome_of(const Event& event) {
  const auto promise = std::make_shared<std::promise<std::optional<ErrorCode>>>();
  auto future = promise->get_future();
  event.on_done([promise](const Error* error) {
    promise->set_value(error != nullptr ? std::optional{error->code()} : std::nullopt);
  });
  return future;
}

class KernelException : public RuntimeTest {
 protected:
  template <typename Thrown = std::runtime_error>
  void launch_throwing(const Queue& on) {
    const auto thrower = [](const Block& block) {
      if (block.index.x == 77) throw Thrown{"block 77"};
    };
    on.launch(Program{device(), {.cpu = {{"thrower", thrower}}}}.kernel("thrower"), {.grid = {100}});
  }
};
TROIKA_ON_BACKEND(KernelException, Backend::cpu);

TEST_P(KernelException, SurfacesOnceAtTheNextWait) {
  const Counter counter{queue()};
  launch_throwing(queue());
  counter.add(queue(), 1);
  EXPECT_TRUE(
      throws(ErrorCode::kernel_failed, "kernel 'thrower' threw: block 77", [&] { queue().finish(); }));
  EXPECT_EQ(counter.read(queue()), 1);

  launch_throwing<std::string>(queue());
  EXPECT_TRUE(
      throws(ErrorCode::kernel_failed, "not a std::exception", [&] { return counter.read(queue()); }));
}

TEST_P(KernelException, ShowsInLaterEventsOnly) {
  const Event before = queue().record();
  launch_throwing(queue());
  const Event after = queue().record();
  EXPECT_EQ(outcome_of(after).get(), ErrorCode::kernel_failed);
  EXPECT_TRUE(throws(ErrorCode::kernel_failed, "block 77", [&] { after.wait(); }));
  EXPECT_TRUE(before.done());
}

TEST_P(KernelException, ReachesAQueueThatWaitedForIt) {
  const Queue other{device()};
  launch_throwing(other);
  queue().wait(other.record());
  EXPECT_TRUE(throws(ErrorCode::kernel_failed, "block 77", [&] { queue().finish(); }));
}

TEST_P(KernelException, IsNotSwallowedByThePoolsOwnWaits) {
  launch_throwing(queue());
  queue().fill(Buffer{device(), 100}, 0);
  device().trim();
  EXPECT_TRUE(throws(ErrorCode::kernel_failed, "block 77", [&] { queue().finish(); }));
}

TEST_P(KernelException, DiesQuietlyWithItsQueue) {
  EXPECT_NO_THROW(launch_throwing(Queue{device()}));
  EXPECT_NO_THROW(queue().finish());
}

class GpuFault : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(GpuFault);

TEST_P(GpuFault, LosesThatDeviceAloneAndWakesEveryWaiter) {
  if (!in_child()) {
    const DeviceInfo& info = device().info();
    if (info.backend != Backend::cuda && (info.kind == DeviceKind::cpu || info.maps_host_memory)) {
      GTEST_SKIP() << "a fault on a CPU ends the process";
    }
    return Child{}.expect_success();
  }
  const Queue gpu{open_device(GetParam())};
  const Queue second{gpu.device()};
  const Queue cpu{open_device("cpu")};
  const Counter counter{gpu};
  const Kernel fault = sample(gpu.device(), "fault");

  Gate gate{gpu};
  gpu.launch(fault, {}, counter.array().buffer());
  const Event event = gpu.record();
  second.wait(event);
  cpu.wait(event);
  auto outcome = outcome_of(event);
  std::vector<std::future<testing::AssertionResult>> waiters;
  for (const auto& wait :
       std::vector<std::function<void()>>{[&] { gpu.finish(); }, [&] { second.finish(); },
                                          [&] { event.wait(); }, [&] { (void)event.wait_for(5s); }}) {
    waiters.push_back(
        std::async(std::launch::async, [wait] { return throws(ErrorCode::device_lost, "", wait); }));
  }
  EXPECT_EQ(waiters[0].wait_for(20ms), std::future_status::timeout);
  gate.open();

  for (std::size_t index = 0; index < waiters.size(); ++index) {
    if (waiters[index].wait_for(8s) != std::future_status::ready) {
      ADD_FAILURE() << "waiter " << index << " did not wake";
      std::_Exit(1);
    }
    EXPECT_TRUE(waiters[index].get()) << "waiter " << index;
  }
  ASSERT_EQ(outcome.wait_for(5s), std::future_status::ready);
  EXPECT_EQ(outcome.get(), ErrorCode::device_lost);
  EXPECT_TRUE(throws(ErrorCode::device_lost, "lost earlier", [&] { counter.add(gpu, 1); }));
  EXPECT_TRUE(throws(ErrorCode::device_lost, "lost earlier", [&] { return Buffer{gpu.device(), 1}; }));

  EXPECT_TRUE(throws(ErrorCode::kernel_failed, "waited for", [&] { cpu.finish(); }));
  const Counter survivor{cpu};
  survivor.add(cpu, 3);
  EXPECT_EQ(survivor.read(cpu), 3);
}

}  // namespace
}  // namespace troika::test
