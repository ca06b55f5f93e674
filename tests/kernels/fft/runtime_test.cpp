// Transforms as users of the runtime: plans, threads, queues, graphs, workspace and refusals.
#include <deque>
#include <thread>

#include "tests/kernels/fft/fixture.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/runtime/support/gate.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/large.hpp"

namespace troika::test::fourier {
namespace {

using enum Job;

/// On chip and not, each with small factors and without.
std::vector<Case> cases_of_each_route() { return {{{9, 360}}, {{5, 202}}, {{2, 20'000}}, {{8209}}}; }

class FftRuntime : public FftTest {
 protected:
  [[nodiscard]] std::vector<Kind> single_kinds() const {
    return kinds({forward, inverse, filter}, {Type::c32, Type::f32});
  }
  [[nodiscard]] Array array(Type type, const Shape& shape) const { return {device(), type, shape}; }
};
TROIKA_ON_EVERY_DEVICE(FftRuntime);

TEST_P(FftRuntime, GivesTheSameBitsOnEveryRunAndThreadCount) {
  for (const Kind& kind : {Kind{Type::c32, forward}, {Type::f32, inverse}, {Type::c32, filter}}) {
    for (const Case& test : {Case{{67, 1000}}, {{1 << 16}}, {{10'007}}}) {
      const Trial trial{queue(), kind, test};
      trial.run(queue());
      ASSERT_TRUE(trial.judge());
      const std::vector<std::byte> first = trial.output().contents().bytes;
      for (const int threads : {1, 3, 0}) {
        if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
        trial.output().poison();
        trial.run(queue());
        EXPECT_TRUE(trial.output().contents().bytes == first) << to_string(kind) << ", threads: " << threads;
      }
    }
  }
}

TEST_P(FftRuntime, IsRecordedAndReplayedOnNewData) {
  // No other test has these lengths, so each is planned while it is recorded.
  for (const Kind& kind : single_kinds()) {
    for (const Case& test : {Case{{3, 540}}, {{21'600}}, {{8219}}, {{14, 26}, {0, 1}, {}, {.rotation = 1}}}) {
      Trial trial{queue(), kind, test};
      const Graph graph{device(), [&](const Queue& recorder) { trial.run(recorder); }};
      for (const int seed : {1, 2}) {
        trial.take_values(seed);
        trial.output().poison();
        queue().replay(graph);
        EXPECT_TRUE(trial.judge());
      }
    }
  }
}

TEST_P(FftRuntime, PlansKnowTheirArrays) {
  const FftPlan complex{device(), Type::c32, {3, 10}};
  EXPECT_EQ(complex.device(), device());
  const auto sides = [](const FftPlan& plan) {
    return std::string{name_of(plan.input_type())} + to_string(plan.input_shape()) + " to " +
           std::string{name_of(plan.output_type())} + to_string(plan.output_shape());
  };
  EXPECT_EQ(sides(complex), "c32(3, 10) to c32(3, 10)");
  EXPECT_EQ(sides({device(), Type::f32, {3, 10}}), "f32(3, 10) to c32(3, 6)");
  EXPECT_EQ(sides({device(), Type::f32, {7, 10}, {true, {1, 0}}}), "c32(4, 10) to f32(7, 10)");
  EXPECT_EQ(sides({device(), Type::f32, {0, 9}}), "f32(0, 9) to c32(0, 5)");
}

TEST_P(FftRuntime, PlansTakeFewPasses) {
  const ScopedVariable no_compiling{"TROIKA_FFT_SPECIALIZE", "never"};
  const auto passes = [&](Type type, const Shape& shape, const FftOptions& options = {}) {
    return FftPlan{device(), type, shape, options}.passes();
  };
  EXPECT_EQ(passes(Type::c32, {0, 64}), 0);
  for (const int length : {1, 64, 101, 1000, 1024}) EXPECT_EQ(passes(Type::c32, {4096, length}), 1) << length;
  EXPECT_EQ(passes(Type::f32, {4096, 1024}), 1);
  EXPECT_EQ(passes(Type::c32, {256, 1, 256}, {.axes = {0, 1, 2}}), 2);
  for (const int length : {44'100, 1 << 16}) EXPECT_LE(passes(Type::c32, {64, length}), 2) << length;
  EXPECT_LE(passes(Type::c32, {64, 65'537}), 3);
  EXPECT_GE(passes(Type::c32, {1 << 22}), 2);
}

TEST_P(FftRuntime, APlanIsReusedOnAnyViewsAndMayDieWhileItRuns) {
  for (const Kind& kind : kinds({forward, inverse}, {Type::c32, Type::f32})) {
    for (Case test : cases_of_each_route()) {
      test.norm = FftNorm::ortho;
      const Trial dense{queue(), kind, test};
      test.input = {.offset = 1, .flipped = 1};
      test.output = {.gaps = {1}};
      const Trial strided{queue(), kind, test};
      {
        const FftPlan plan{device(), kind.type, test.shape, dense.options()};
        for (const Trial* trial : {&dense, &strided}) fft(queue(), trial->input(), trial->output(), plan);
      }
      EXPECT_TRUE(dense.judge());
      EXPECT_TRUE(strided.judge());
    }
  }
}

// They must not share workspace. Half of the calls race for a plan that the device does not have yet.
TEST_P(FftRuntime, PlansServeManyThreadsAndQueuesAtOnce) {
  for (const Case& test : {Case{{9, 378}}, {{2, 22'050}}, {{8221}}}) {
    const FftPlan plan{device(), Type::c32, test.shape};
    const std::array queues{queue(), Queue{device()}, Queue{device()}, queue()};
    std::deque<Trial> trials;
    for (const Queue& own : queues) trials.emplace_back(own, Kind{}, test).take_values(trials.size());
    {
      std::vector<std::jthread> threads;
      threads.reserve(queues.size());
      for (std::size_t i = 0; i < queues.size(); ++i) {
        threads.emplace_back([&, i] {
          for (std::size_t round = 0; round < 4; ++round) {
            trials[i].output().poison();
            if (round % 2 == i / 2) {
              trials[i].run(queues[i]);
            } else {
              fft(queues[i], trials[i].input(), trials[i].output(), plan);
            }
          }
        });
      }
    }
    for (const Trial& trial : trials) EXPECT_TRUE(trial.judge());
  }
}

// No other test has these lengths, so their tables are made here.
TEST_P(FftRuntime, MakesItsTablesWithoutWaitingForTheUsersQueues) {
  if (!overlaps_queues(device())) GTEST_SKIP() << "the device runs one queue at a time";
  if (is_imitated_gpu())
    GTEST_SKIP() << "on PoCL, one kernel's launches with different grids keep their order across queues";
  const Queue other{device()};
  const Trial held{queue(), {}, {{40'009}}};
  const Trial free{other, {}, {{40'009}}};
  // A driver may wait for the whole device while it loads a program.
  ASSERT_TRUE(Trial(queue(), {}, {{40'013}}).check());
  Gate gate{queue()};
  held.run(queue());
  free.run(other);
  EXPECT_TRUE(free.judge());
  gate.open();
  EXPECT_TRUE(held.judge());
}

TEST_P(FftRuntime, APlanMayDieWhileItsTablesAreMade) {
  const Trial trial{queue(), {}, {{40'031}}};
  queue().finish();
  const std::size_t used = device().memory_stats().used_bytes;
  static_cast<void>(FftPlan{device(), Type::c32, {40'031}});
  fft(queue(), trial.input(), trial.output(), FftPlan{device(), Type::c32, {40'031}});
  EXPECT_TRUE(trial.judge());
  EXPECT_EQ(device().memory_stats().used_bytes, used);
}

TEST_P(FftRuntime, TakesNoMoreWorkspaceThanItsPlanSays) {
  // The data's size is the spectrum's.
  const auto expect_within = [&](double share_of_data, const Case& test, const std::vector<Kind>& chosen) {
    for (const Kind& kind : chosen) {
      SCOPED_TRACE(to_string(kind) + " of " + to_string(test.shape));
      const FftPlan plan{device(), kind.type, test.shape, {kind.job == inverse, test.axes}};
      const Array input = array(plan.input_type(), plan.input_shape());
      const Array output = array(plan.output_type(), plan.output_shape());
      queue().fill(input.buffer(), 0);
      const std::size_t stated = plan.workspace_bytes();
      EXPECT_LE(stated,
                share_of_data * static_cast<double>(std::max(input.size_bytes(), output.size_bytes())));
      // The pool rounds blocks up by at most an eighth.
      EXPECT_LE(workspace_of([&] { fft(queue(), input, output, plan); }), stated + stated / 8);
      if (is_complex(kind.type)) {
        EXPECT_LE(workspace_of([&] { fft(queue(), input, input, plan); }), stated + stated / 8) << "in place";
      }
    }
  };
  const std::vector<Kind> all = kinds({forward, inverse}, {Type::c32, Type::f32});
  expect_within(0, {{64, 1024}}, all);
  expect_within(0, {{64, 101}}, all);
  for (const Case& test : {Case{{1 << 18}},
                           {{4, 44'100}},
                           {{3, 59'049}},
                           {{32'768, 4}, {0}},
                           {{59'049, 3}, {0}},
                           {{120, 250}, {0, 1}},
                           {{32'768, 6}, {0, 1}},
                           {{2, 1 << 19}, {0, 1}},
                           {{2, 32'768, 4}, {0, 1, 2}}}) {
    expect_within(1, test, all);
  }
  for (const Case& test : {Case{{65'537}},
                           {{65'539}},
                           {{3, 20'011}},
                           {{2 * 20'011}},
                           {{20'011, 3}, {0}},
                           {{20'011, 4}, {0, 1}},
                           {{2, 20'011}, {0, 1}}}) {
    expect_within(4, test, all);
  }
  // The exceptions: real points that cannot be paired, and have nowhere else to rest.
  expect_within(2, {{177'147}}, kinds({forward, inverse}, {Type::f32}));
  expect_within(1.25, {{32'768, 16}, {1, 0}}, kinds({inverse}, {Type::f32}));
}

TEST_P(FftRuntime, FiltersWithinTheSameWorkspace) {
  for (const Case& test :
       {Case{{4, 59'049}}, {{32'768, 3}, {0}}, {{32'768, 6}, {0, 1}}, {{2, 1 << 19}, {0, 1}}}) {
    const Array input = array(Type::f32, test.shape);
    const Array output = array(Type::f32, test.shape);
    const Array response = array(Type::c32, reference::spectrum_shape(Type::f32, test.shape, test.axes));
    for (const Array& zeros : {input, response}) queue().fill(zeros.buffer(), 0);
    const auto call = [&] { spectral_filter(queue(), input, response, output, {test.axes}); };
    call();
    EXPECT_LE(workspace_of(call), response.size_bytes() * 9 / 8) << to_string(test.shape);
  }
}

TEST_P(FftRuntime, RefusesBadAxes) {
  const auto all_refuse = [&](std::string_view words, const Shape& shape, const std::vector<int>& axes = {}) {
    const Array data = array(Type::c32, shape);
    EXPECT_TRUE(refuses(words, [&] { fft(queue(), data, data, {.axes = axes}); }));
    EXPECT_TRUE(refuses(words, [&] { spectral_filter(queue(), data, data, data, {axes}); }));
    EXPECT_TRUE(refuses(words, [&] { return FftPlan{device(), Type::f32, shape, {.axes = axes}}; }));
  };
  all_refuse("axis 1 of shape (4, 0) is empty", {4, 0});
  all_refuse("no axis to transform", {});
  all_refuse("shape (4, 4) has no axis 2", {4, 4}, {2});
  all_refuse("has no axis -3", {4, 4}, {0, -3});
  all_refuse("axis 1 is given twice", {4, 4}, {1, -1});
}

TEST_P(FftRuntime, RefusesArraysThatDoNotMatchAndLeavesThemAlone) {
  const Placed output{queue(), Type::c32, {2, 8}};
  const Array real = array(Type::f32, {2, 8});
  const Array half = array(Type::c32, {2, 5});
  const auto call = [&](const Array& from, const Array& to, const FftOptions& options = {}) {
    return [=, this] { fft(queue(), from, to, options); };
  };
  EXPECT_TRUE(throws(ErrorCode::unsupported, "fft: input is i32, but only c32, c64, f32 and f64",
                     call(array(Type::i32, {2, 8}), output)));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is f16", call(half, array(Type::f16, {2, 8}), {true})));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "FftPlan: the signal is u8",
                     [&] { return FftPlan{device(), Type::u8, {8}}; }));
  if (device().info().has_f64) {
    EXPECT_TRUE(refuses("input is c64 and output is c32, but their precision must be the same",
                        call(array(Type::c64, {2, 8}), output)));
  }
  EXPECT_TRUE(refuses("a spectrum is complex", call(real, real)));
  EXPECT_TRUE(refuses("an inverse transform takes a complex spectrum", call(real, half, {true})));
  EXPECT_TRUE(refuses("only an inverse transform gives a real signal", call(half, real)));
  EXPECT_TRUE(refuses("output has shape (2, 8), but the result has shape (2, 5)", call(real, output)));
  EXPECT_TRUE(refuses("but the result has shape (2, 8)", call(real, half, {.axes = {1, 0}})));
  EXPECT_TRUE(refuses("output has shape (2, 8), but the result has shape (8, 2)",
                      call(output.array().transposed(), output)));
  EXPECT_TRUE(
      refuses("input has shape (2, 5), but the spectrum of a real output of shape (2, 10) has shape (2, 6)",
              call(half, array(Type::f32, {2, 10}), {true})));
  EXPECT_TRUE(refuses("cannot be written", call(output, output.array().selected(0, 0).broadcast_to({2, 8}))));
  EXPECT_TRUE(refuses("7 is not a norm", call(output, output, {.norm = static_cast<FftNorm>(7)})));
  if (device().backend() != Backend::cpu) {
    const Array elsewhere{open_device("cpu"), Type::c32, {2, 8}};
    EXPECT_TRUE(refuses("input is on another device", call(elsewhere, output)));
    EXPECT_TRUE(refuses("output is on another device", call(output, elsewhere)));
  }
  EXPECT_TRUE(output.contents().bytes == std::vector(output.array().size_bytes(), std::byte{0xFF}));
}

TEST_P(FftRuntime, RefusesAPlanForOtherArrays) {
  const FftPlan plan{device(), Type::f32, {2, 8}};
  const Array real = array(Type::f32, {2, 8});
  const Array half = array(Type::c32, {2, 5});
  const auto call = [&](const Array& from, const Array& to) {
    return [=, this] { fft(queue(), from, to, plan); };
  };
  EXPECT_TRUE(
      refuses("input is c32 of shape (2, 5), but the plan is for f32 of shape (2, 8)", call(half, real)));
  EXPECT_TRUE(refuses("input is f32 of shape (2, 9)", call(array(Type::f32, {2, 9}), half)));
  EXPECT_TRUE(refuses("output is c32 of shape (2, 8), but the plan is for c32 of shape (2, 5)",
                      call(real, array(Type::c32, {2, 8}))));
  EXPECT_TRUE(refuses("cannot be written", call(real, half.selected(0, 0).broadcast_to({2, 5}))));
  if (device().backend() != Backend::cpu) {
    const FftPlan elsewhere{open_device("cpu"), Type::f32, {2, 8}};
    EXPECT_TRUE(refuses("the plan is for another device", [&] { fft(queue(), real, half, elsewhere); }));
    EXPECT_TRUE(refuses("input is on another device", call({elsewhere.device(), Type::f32, {2, 8}}, half)));
  }
}

TEST_P(FftRuntime, RefusesAFilterThatDoesNotMatch) {
  const Array real = array(Type::f32, {2, 8});
  const Array half = array(Type::c32, {5});
  const auto call = [&](const Array& from, const Array& response, const Array& to) {
    return [=, this] { spectral_filter(queue(), from, response, to); };
  };
  const Array bytes = array(Type::u8, {2, 8});
  EXPECT_TRUE(throws(ErrorCode::unsupported, "spectral_filter: input is u8", call(bytes, half, bytes)));
  EXPECT_TRUE(refuses("their type must be the same", call(real, half, array(Type::c32, {2, 8}))));
  EXPECT_TRUE(refuses("output has shape (8, 2)", call(real, half, real.transposed())));
  EXPECT_TRUE(refuses("cannot be written", call(real, half, real.selected(0, 0).broadcast_to({2, 8}))));
  EXPECT_TRUE(refuses("response is c64, but an input of f32 needs c32 or f32",
                      call(real, array(Type::c64, {5}), real)));
  for (const Shape& shape : {Shape{8}, Shape{3, 5}, Shape{1, 2, 5}}) {
    EXPECT_TRUE(refuses("does not broadcast to the spectrum's shape (2, 5)",
                        call(real, array(Type::c32, shape), real)));
  }
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(
        refuses("response is on another device", call(real, {open_device("cpu"), Type::c32, {5}}, real)));
  }
}

}  // namespace
}  // namespace troika::test::fourier
