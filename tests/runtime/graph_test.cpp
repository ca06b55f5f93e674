#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/gate.hpp"
#include "tests/runtime/support/operations.hpp"

namespace troika::test {
namespace {

class Graphs : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(Graphs);

TEST_P(Graphs, RunNothingUntilReplayedAndThenInOrder) {
  const Counter counter{queue()};
  const Graph graph{device(), [&](const Queue& recorder) {
                      for (const int digit : {1, 2, 3}) counter.append(recorder, digit);
                    }};
  EXPECT_EQ(graph.size(), 3U);
  EXPECT_EQ(graph.device(), device());
  EXPECT_EQ(counter.read(queue()), 0);
  queue().replay(graph);
  counter.append(queue(), 9);
  queue().replay(graph);
  EXPECT_EQ(counter.read(queue()), 1239123);
}

TEST_P(Graphs, ReplayEachBuiltInOperation) {
  for (const Operation& operation : built_in_operations(queue())) {
    const Graph graph{device(), operation.run};
    const auto result_of = [&](const auto& run) {
      queue().fill(operation.output.buffer(), 0xFF);
      run();
      return bytes_in(queue(), operation.output.buffer());
    };
    // The second round has new input, which a replay must read.
    for (int round = 0; round < 2; ++round) {
      const Bytes replayed = result_of([&] { queue().replay(graph); });
      EXPECT_TRUE(replayed == result_of([&] { operation.run(queue()); })) << operation.name;
      EXPECT_NE(replayed[3], 0xFF) << operation.name;
      queue().fill(operation.input.buffer(), 0x3F);
    }
  }
}

TEST_P(Graphs, HoldTransfersCopiesAndFills) {
  const PinnedBuffer host{device(), 6 * sizeof(int)};
  const Array sent{device(), Type::i32, {2}};
  const Array spread{device(), Type::i32, {4}};
  const Graph graph{device(), [&](const Queue& recorder) {
                      recorder.upload_async(host, sent);
                      recorder.fill(spread.buffer(), 0xFF);
                      recorder.copy(sent.buffer(), spread.buffer(),
                                    {.row_bytes = 4, .rows = 2, .target_pitch = 8});
                      recorder.download_async(spread, host, 2 * sizeof(int));
                    }};
  for (const int value : {5, 7}) {
    host.as<int>()[0] = value;
    host.as<int>()[1] = value + 1;
    queue().replay(graph);
    queue().finish();
    EXPECT_EQ(Ints(host.as<int>().begin() + 2, host.as<int>().end()), (Ints{value, -1, value + 1, -1}));
  }
}

TEST_P(Graphs, NestAndMayBeEmpty) {
  const Counter counter{queue()};
  const Graph empty{device(), [](const Queue&) {}};
  const Graph outer{device(), [&](const Queue& recorder) {
                      const Graph inner{device(), [&](const Queue& nested) { counter.append(nested, 2); }};
                      counter.append(recorder, 1);
                      recorder.replay(inner);
                      recorder.replay(empty);
                      recorder.replay(inner);
                    }};
  EXPECT_EQ(outer.size(), 3U);
  queue().replay(empty);
  queue().replay(outer);
  EXPECT_EQ(counter.read(queue()), 122);
}

TEST_P(Graphs, KeepWhatTheyUseUntilTheLastReplayIsDone) {
  const Counter counter{queue()};
  device().trim();
  std::optional<Graph> graph{std::in_place, device(), [&](const Queue& recorder) {
                               const Buffer scratch = recorder.scratch(4);
                               recorder.fill(scratch, 0);
                               recorder.launch(sample(device(), "add"), {}, scratch, 8);
                               recorder.copy(scratch, counter.array().buffer());
                             }};
  EXPECT_EQ(device().memory_stats().idle_bytes, 0U);
  queue().replay(*graph);  // A driver may wait while it prepares the first replay.
  queue().fill(counter.array().buffer(), 0);
  queue().finish();

  Gate gate{queue()};
  queue().replay(*graph);
  graph.reset();
  const std::uint64_t before = device().memory_stats().driver_allocations;
  const Buffer another{device(), 4};
  EXPECT_EQ(device().memory_stats().driver_allocations, before + 1);
  gate.open();
  EXPECT_EQ(counter.read(queue()), 8);
}

TEST_P(Graphs, RefuseWhateverWouldWait) {
  const Counter counter{queue()};
  const Event event = queue().record();
  const PinnedBuffer host{device(), 4};
  std::optional<Queue> leaked;
  const Graph graph{
      device(), [&](const Queue& recorder) {
        leaked = recorder;
        const char* words = "cannot be recorded";
        EXPECT_TRUE(refuses(words, [&] { recorder.finish(); }));
        EXPECT_TRUE(refuses(words, [&] { recorder.wait(event); }));
        EXPECT_TRUE(refuses(words, [&] { return recorder.record(); }));
        EXPECT_TRUE(refuses(words, [&] { return recorder.upload(iota(1)); }));
        EXPECT_TRUE(refuses(words, [&] { return counter.read(recorder); }));
        EXPECT_TRUE(refuses("while recording", [&] { recorder.upload_async(host, counter.array()).wait(); }));
      }};
  EXPECT_EQ(graph.size(), 1U);
  EXPECT_TRUE(refuses("after the recording", [&] { counter.add(*leaked, 1); }));
  EXPECT_TRUE(refuses("empty", [&] { return Graph{device(), {}}; }));
}

TEST_P(Graphs, PassOnWhatRecordingThrows) {
  const Counter counter{queue()};
  const auto record = [&](const Queue& recorder) {
    counter.add(recorder, 1);
    throw std::logic_error{"the host's own"};
  };
  EXPECT_THROW(Graph(device(), record), std::logic_error);
  EXPECT_EQ(counter.read(queue()), 0);
}

TEST_P(Graphs, StayOnTheirDevice) {
  if (device().backend() == Backend::cpu) GTEST_SKIP() << "the CPU is the other device here";
  const Device cpu = open_device("cpu");
  const auto copy_across = [&](const Queue& recorder) { recorder.copy(Buffer{cpu, 4}, Buffer{device(), 4}); };
  EXPECT_TRUE(refuses("cannot be recorded", [&] { return Graph{device(), copy_across}; }));
  EXPECT_TRUE(refuses("another device", [&] { queue().replay(Graph{cpu, [](const Queue&) {}}); }));
}

}  // namespace
}  // namespace troika::test
