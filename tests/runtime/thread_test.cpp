#include <future>

#include "tests/runtime/support/fixture.hpp"
#include "troika/matmul.hpp"

namespace troika::test {
namespace {

constexpr int threads = 8;

void on_many_threads(const std::function<void(int)>& body) {
  std::vector<std::future<void>> running;
  for (const int thread : iota(threads)) running.push_back(std::async(std::launch::async, body, thread));
  for (std::future<void>& thread : running) thread.get();
}

class Threads : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Threads);

TEST_P(Threads, ShareOneQueue) {
  const Counter counter{queue()};
  const Graph graph{device(), [&](const Queue& recorder) { counter.add(recorder, 1); }};
  on_many_threads([&](int /*thread*/) {
    for (int round = 0; round < 400; ++round) {
      counter.add(queue(), 1);
      queue().replay(graph);
      if (round % 50 == 0) queue().record().wait();
      if (round % 90 == 0) queue().finish();
    }
  });
  EXPECT_EQ(counter.read(queue()), threads * 800);
}

TEST_P(Threads, ShareAKernelAndThePool) {
  const Kernel add = sample(device(), "add");
  on_many_threads([&](int thread) {
    const Queue own{open_device(GetParam())};
    for (int round = 0; round < 40; ++round) {
      // Dropped with work pending: reusing it too soon would spoil another thread's array.
      own.fill(Buffer{device(), 400}, 0xFF);
      const Array x = own.upload(Ints(100, round));
      own.launch(add, {.grid = {100}}, x.buffer(), 1000 * thread);
      ASSERT_EQ(own.download<int>(x), Ints(100, 1000 * thread + round));
      if (round == thread) device().trim();
    }
  });
}

TEST_P(Threads, ShareTheBuiltInKernels) {
  on_many_threads([&](int thread) {
    const Queue own{device()};
    const auto value = static_cast<float>(thread);
    const Array a = own.upload(std::vector(40 * 40, value), {40, 40});
    const Array c{device(), Type::f32, {40, 40}};
    for (int round = 0; round < 5; ++round) matmul(own, a, a, c);
    EXPECT_EQ(own.download<float>(c), std::vector(40 * 40, 40 * value * value));
  });
}

// PoCL aborts if these two launches overlap.
TEST_P(Threads, RunOneKernelOnTwoQueuesWithAGrowingGrid) {
  constexpr int rounds = 20'000'000;
  const Kernel churn = sample(device(), "churn");
  const Queue other{device()};
  const Array slow = queue().upload(Ints{7});
  const Array quick = other.upload(Ints{5});
  queue().launch(churn, {}, slow.buffer(), 0);
  queue().finish();
  queue().launch(churn, {}, slow.buffer(), rounds);
  other.launch(churn, {.grid = {100'000}}, quick.buffer(), 0);
  EXPECT_EQ(other.download<int>(quick), Ints{5});
  EXPECT_NE(queue().download<int>(slow), Ints{7});
}

TEST(OneThread, DrivesEveryDevice) {
  std::vector<std::pair<Queue, Counter>> devices;
  for (const DeviceInfo& info : list_devices().devices) {
    const Queue queue{open_device(info.id)};
    devices.emplace_back(queue, queue);
  }
  for (const int digit : {1, 2, 3}) {
    for (const auto& [queue, counter] : devices) counter.append(queue, digit);
  }
  for (const auto& [queue, counter] : devices)
    EXPECT_EQ(counter.read(queue), 123) << queue.device().info().id;
}

}  // namespace
}  // namespace troika::test
