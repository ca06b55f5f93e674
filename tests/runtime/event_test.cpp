// Asynchrony, order and events.
#include <atomic>
#include <cmath>
#include <thread>

#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/gate.hpp"
#include "troika/preparation.hpp"

namespace troika::test {
namespace {

using namespace std::chrono_literals;

/// Ready once the callbacks given so far for this event's queue have run. True unless the work failed.
std::future<bool> after(const Event& event) {
  const auto promise = std::make_shared<std::promise<bool>>();
  std::future<bool> future = promise->get_future();
  event.on_done([promise](const Error* error) { promise->set_value(error == nullptr); });
  return future;
}

class Events : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Events);

TEST_P(Events, APreparationRunsOnceBeforeEachQueueThatAsks) {
  const Counter counter{queue()};
  queue().finish();
  std::optional<Gate> gate;
  const Preparation preparation{device(), [&](const Queue& own) {
                                  gate.emplace(own);
                                  counter.append(own, 1);
                                }};
  preparation.precede(queue());
  counter.append(queue(), 2);
  gate->open();
  EXPECT_EQ(counter.read(queue()), 12);
  const Queue other{device()};
  preparation.precede(other);
  EXPECT_EQ(counter.read(other), 12);
  EXPECT_TRUE(refuses("empty", [&] { return Preparation{device(), {}}; }));
}

TEST_P(Events, WorkIsQueuedWithoutWaitingAndRunsInOrder) {
  const Counter counter{queue()};
  const Counter saved{queue()};
  const PinnedBuffer host{device(), 12};
  std::ranges::copy(Ints{1, 0, 0}, host.as<int>().begin());

  Gate gate{queue()};
  queue().upload_async(host, counter.array());
  counter.append(queue(), 2);
  queue().copy(counter.array().buffer(), saved.array().buffer());
  queue().fill(counter.array().buffer(), 0);
  counter.append(queue(), 4);
  saved.append(queue(), 3);
  queue().download_async(saved.array(), host, 4);
  const Event last = queue().download_async(counter.array(), host, 8);
  EXPECT_FALSE(last.done());
  gate.open();
  last.wait();
  EXPECT_TRUE(std::ranges::equal(host.as<int>(), Ints{1, 123, 4}));
}

TEST_P(Events, CanBePolledOrGivenATimeLimit) {
  Gate gate{queue()};
  const Event event = queue().record();
  EXPECT_FALSE(event.done());
  EXPECT_FALSE(event.wait_for(-1s));
  const auto start = std::chrono::steady_clock::now();
  EXPECT_FALSE(event.wait_for(20ms));
  EXPECT_GE(std::chrono::steady_clock::now() - start, 20ms);
  EXPECT_TRUE(refuses("NaN", [&] { return event.wait_for(std::chrono::duration<double>{NAN}); }));
  gate.open();
  EXPECT_TRUE(event.wait_for(std::chrono::duration<double>{INFINITY}));
  EXPECT_TRUE(event.done());
}

TEST_P(Events, TimeTheWorkBetweenThem) {
  const auto before = std::chrono::steady_clock::now();
  const Event start = queue().record();
  start.wait();
  Gate gate{queue()};
  const Event end = queue().record();
  std::this_thread::sleep_for(30ms);
  gate.open();
  const double seconds = seconds_between(start, end);
  const std::chrono::duration<double> around = std::chrono::steady_clock::now() - before;
  // The bounds follow from the order of things, with a tenth for the difference between two clocks.
  EXPECT_GE(seconds, 0.9 * 0.030);
  EXPECT_LE(seconds, 1.1 * around.count());
  EXPECT_EQ(seconds_between(start, start), 0);
}

TEST_P(Events, OrderTheQueuesOfOneDevice) {
  const Queue second{device()};
  const Counter counter{queue()};
  Gate gate{queue()};
  counter.append(queue(), 1);
  second.wait(queue().record());
  counter.append(second, 2);
  const Event middle = second.record();
  queue().wait(middle);
  counter.append(queue(), 3);
  EXPECT_FALSE(middle.wait_for(10ms));
  gate.open();
  EXPECT_EQ(counter.read(queue()), 123);
}

TEST_P(Events, OrderTheQueuesOfDifferentDevices) {
  for (const DeviceInfo& info : list_devices().devices) {
    if (info.id == GetParam()) continue;
    const Queue there{open_device(info.id)};
    Gate gate{queue()};
    const Event here = queue().record();
    // The call itself may wait, so it gets a thread.
    auto passed = std::async(std::launch::async, [&] {
      there.wait(here);
      there.finish();
      return here.done();
    });
    EXPECT_EQ(passed.wait_for(20ms), std::future_status::timeout) << info.id;
    gate.open();
    EXPECT_TRUE(passed.get()) << info.id;
    EXPECT_TRUE(refuses("share no clock", [&] { return seconds_between(here, there.record()); }));
  }
}

TEST_P(Events, HoldUpACpuQueueButNotTheHost) {
  const Queue cpu{open_device("cpu")};
  Gate gate{queue()};
  cpu.wait(queue().record());
  const Event event = cpu.record();
  EXPECT_FALSE(event.wait_for(10ms));
  gate.open();
  EXPECT_TRUE(event.wait_for(30s));
}

TEST_P(Events, UploadKernelAndDownloadRunWhileAnotherQueueIsBusy) {
  if (!overlaps_queues(device())) GTEST_SKIP() << "the device has one thread";
  const Queue uploads{device()};
  const Queue kernels{device()};
  const Queue downloads{device()};
  const Counter counter{kernels};
  const PinnedBuffer host{device(), sizeof(int)};
  host.as<int>()[0] = 4;

  const Gate gate{queue()};
  kernels.wait(uploads.upload_async(host, counter.array()));
  counter.append(kernels, 2);
  downloads.wait(kernels.record());
  downloads.download_async(counter.array(), host).wait();
  EXPECT_EQ(host.as<int>()[0], 42);
  EXPECT_FALSE(queue().record().done());
}

TEST_P(Events, CallBackOnceInOrderAfterTheWork) {
  Ints calls;
  std::atomic<int> count = 0;
  Gate gate{queue()};
  for (const int number : iota(20)) {
    queue().record().on_done([&, number, caller = std::this_thread::get_id()](const Error* error) {
      calls.push_back(error == nullptr && std::this_thread::get_id() != caller ? number : -1);
      ++count;
    });
  }
  std::this_thread::sleep_for(10ms);
  EXPECT_EQ(count, 0);
  gate.open();
  EXPECT_TRUE(after(queue().record()).get());
  EXPECT_EQ(calls, iota(20));
}

TEST_P(Events, CallbacksMayUseTheDeviceDropHandlesAndThrow) {
  std::atomic<int> seen = 0;
  const Event event = queue().record();
  event.on_done([&seen, own = Queue{device()}](const Error*) {
    const Counter counter{own};
    counter.add(own, 5);
    seen = counter.read(own);
    throw std::runtime_error{"discarded"};
  });
  EXPECT_TRUE(after(event).get());
  EXPECT_EQ(seen, 5);
  EXPECT_TRUE(refuses("empty", [&] { event.on_done({}); }));
}

TEST_P(Events, OfABusyQueueDelayNoOtherQueuesCallbacks) {
  const Queue idle{device()};
  const Event done = idle.record();
  done.wait();
  Gate gate{queue()};
  std::future<bool> held = after(queue().record());
  EXPECT_TRUE(after(done).get());
  gate.open();
  EXPECT_TRUE(held.get());
}

TEST_P(Events, OutliveTheirQueue) {
  const Event event = Queue{device()}.record();
  EXPECT_TRUE(event.done());
  queue().wait(event);
  EXPECT_GE(seconds_between(event, queue().record()), 0);
}

}  // namespace
}  // namespace troika::test
