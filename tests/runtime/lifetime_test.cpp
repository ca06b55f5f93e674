// Handles die in any order, and at exit.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <any>
#include <cstdlib>
#include <random>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "troika/matmul.hpp"

namespace troika::test {
namespace {

using Handles = std::vector<std::any>;

/// One handle of every kind, all in use by work that has only just been queued.
Handles busy_handles(const Device& device, int rounds) {
  const Queue queue{device};
  const Program program = sample_program(device);
  const Kernel churn = program.kernel("churn");
  const Array array = queue.upload(Ints{1});
  const PinnedBuffer pinned{device, sizeof(int)};
  const Graph graph{device,
                    [&](const Queue& recorder) { recorder.launch(churn, {}, array.buffer(), rounds); }};
  queue.replay(graph);
  const Event event = queue.download_async(array, pinned);
  return {device, queue, program, churn, array, pinned, graph, event};
}

void expect_product(const Queue& queue) {
  const Array a = queue.upload(std::vector<float>{1, 2, 3, 4}, {2, 2});
  const Array c{queue.device(), Type::f32, {2, 2}};
  matmul(queue, a, a, c);
  EXPECT_EQ(queue.download<float>(c), (std::vector<float>{7, 10, 15, 22}));
}

/// Made before any driver is loaded, and so destroyed after every driver's exit handlers.
Handles early_static;

class Lifetime : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Lifetime);

TEST_P(Lifetime, HandlesDieInAnyOrder) {
  if (!in_child()) return Child{}.expect_success();
  // Reopening takes a GPU a while, so these rounds share one device, which a Buffer alone keeps open.
  std::optional<Buffer> anchor{std::in_place, open_device(GetParam()), 1};
  std::mt19937 random{1};
  for (int round = 0; round < 8; ++round) {
    Handles handles = busy_handles(anchor->device(), 1 << 18);
    const std::weak_ptr<const int> cached = anchor->device().cached<int>("witness", [] { return 0; });
    if (round == 7) anchor.reset();
    std::ranges::shuffle(handles, random);
    while (!handles.empty()) handles.pop_back();
    EXPECT_TRUE(cached.expired());
  }
  EXPECT_EQ(open_device(GetParam()).memory_stats().allocations, 0U) << "something kept the device open";
}

TEST_P(Lifetime, ADeviceOpensThreeTimesAndStaysInAStatic) {
  if (!in_child()) return Child{}.expect_success();
  for (int round = 0; round < 3; ++round) {
    const Queue own{open_device(GetParam())};
    EXPECT_EQ(own.device().memory_stats().allocations, 0U);
    expect_product(own);
    if (round == 2) early_static.emplace_back(own);
  }
}

TEST_P(Lifetime, WorkAndCallbacksMayBePendingAtExit) {
  if (!in_child()) return Child{}.expect_success();
  const Device own = open_device(GetParam());
  early_static = busy_handles(own, 1 << 24);
  static const Handles late_static = busy_handles(own, 1 << 23);
  std::any_cast<Event>(late_static.back()).on_done([own](const Error*) {});
}

TEST_P(Lifetime, WorkMayBePendingAtExitOnAQueueThatIsNeverDestroyed) {
  if (!in_child()) return Child{}.expect_success();
  const Handles handles = busy_handles(open_device(GetParam()), 1 << 24);
  std::exit(HasFailure() ? 1 : 0);
}

TEST_P(Lifetime, AKernelThatHasNeverRunMayBePendingAtExit) {
  if (!in_child()) {
    // PoCL compiles a kernel when it first runs it, on a thread of its own, unless a cache has it.
    const ScopedVariable cold{"POCL_CACHE_DIR", folder().string()};
    const ScopedVariable off{"TROIKA_CACHE_MIB", "0"};
    return Child{}.expect_success();
  }
  const Queue own{open_device(GetParam())};
  const Counter runs_other_kernels_first{own};
  early_static = busy_handles(own.device(), 1 << 20);
}

TEST_P(Lifetime, AQueuesLastHandleWaitsForItsWork) {
  const Counter counter{queue()};
  {
    const Queue own{device()};
    own.launch(sample(device(), "churn"), {}, Buffer{device(), 4}, 1 << 21);
    counter.add(own, 1);
  }
  EXPECT_EQ(counter.read(queue()), 1);
}

TEST_P(Lifetime, AHandleStaysUsableAfterAMove) {
  Queue moved{device()};
  const Queue target = std::move(moved);  // NOLINT(performance-move-const-arg)
  EXPECT_EQ(moved, target);               // NOLINT(bugprone-use-after-move)
}

TEST_P(Lifetime, AHandleInheritedThroughForkFailsAtOnce) {
  Handles handles = busy_handles(device(), 1 << 20);
  const Counter counter{queue()};
  const Event event = queue().record();
  const std::vector<std::function<void()>> calls{[&] { counter.add(queue(), 1); },
                                                 [&] { queue().finish(); },
                                                 [&] { event.wait(); },
                                                 [&] { event.on_done([](const Error*) {}); },
                                                 [&] { (void)Buffer(device(), 1); },
                                                 [&] { (void)Queue{device()}; },
                                                 [&] { (void)open_device(GetParam()); },
                                                 [&] { (void)list_devices(); }};
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(10);
    const auto fails = [](const auto& call) -> bool { return throws(ErrorCode::device_lost, "fork", call); };
    const bool all_failed = std::ranges::all_of(calls, fails);
    handles.clear();
    std::_Exit(all_failed ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  counter.add(queue(), 2);
  EXPECT_EQ(counter.read(queue()), 2);
}

}  // namespace
}  // namespace troika::test
