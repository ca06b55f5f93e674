// Convolution as a user of the runtime: repeated runs, queues, graphs, programs, workspace and refusals.
#include <unistd.h>

#include <deque>
#include <filesystem>

#include "tests/kernels/convolve/fixture.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/support/errors.hpp"
#include "troika/copy.hpp"

namespace troika::test::convolution {
namespace {

/// One filter for each way in which kernels take their weights.
std::vector<Filter> filters_of(std::uint64_t seed) {
  return {dense({4, 4}, seed), dense({7, 7}, seed), dense({15, 15}, seed), separable({15, 15}, seed)};
}

class ConvolveRuntime : public ConvolveTest {
 protected:
  void expect_weights_kept_apart(const Shape& shape) const {
    const std::array queues{queue(), Queue{device()}};
    for (std::size_t which = 0; which < filters_of(0).size(); ++which) {
      std::deque<Trial> trials;
      for (int i = 0; i < 6; ++i) {
        trials.emplace_back(queues[i % 2], floats,
                            Case{.shape = shape, .filter = filters_of(i)[which], .repeats = true});
      }
      // The second time, the device has the weights already and nothing holds the queues back.
      for (int round = 0; round < 2; ++round) {
        for (const Trial& trial : trials) trial.output().poison();
        for (int i = 0; i < 6; ++i) trials[i].run(queues[i % 2]);
        for (const Trial& trial : trials) EXPECT_TRUE(trial.judge());
      }
    }
  }
};
TROIKA_ON_EVERY_DEVICE(ConvolveRuntime);

TEST_P(ConvolveRuntime, GivesTheSameBitsOnEveryRunAndThreadCountWhenLarge) {
  for (const Filter& filter : filters_of(1)) {
    const Trial trial{queue(), floats, {.shape = {300, 701}, .filter = filter, .repeats = true}};
    ASSERT_TRUE(trial.check());
    const std::vector<std::byte> first = trial.output().contents().bytes;
    for (const int threads : {1, 2, 3, 0}) {
      if (device().backend() == Backend::cpu) device().set_thread_limit(threads);
      trial.output().poison();
      trial.run(queue());
      EXPECT_TRUE(trial.output().contents().bytes == first)
          << to_string(filter.shape()) << ", " << threads << " threads";
    }
  }
}

TEST_P(ConvolveRuntime, KeepsTheWeightsOfTwoQueuesApart) { expect_weights_kept_apart({20, 128}); }

// So that one may still be running when the next is queued.
TEST_P(ConvolveRuntime, KeepsTheWeightsOfTwoQueuesApartWhenLarge) { expect_weights_kept_apart({128, 512}); }

TEST_P(ConvolveRuntime, UsesOneFilterForEveryTypeAndDirection) {
  for (const Filter& filter : {dense({4, 4}), separable({9, 9})}) {
    expect_right(kinds(), {{{19, 36}, filter}, {{19, 36}, filter, {.correlate = true}}});
  }
}

// A program that is compiled is also stored in the cache's folder.
TEST_P(ConvolveRuntime, CompilesNothingForNewWeights) {
  const auto filter_with = [&](int seed) {
    for (const Filter& filter : filters_of(seed)) {
      expect_right({floats, bytes}, {{{19, 36}, filter, {Border::constant, seed}}});
    }
  };
  filter_with(1);
  const std::filesystem::path folder = testing::TempDir() + "troika-weights-" + std::to_string(getpid());
  const ScopedVariable cache{"TROIKA_CACHE_DIR", folder.string()};
  const ScopedVariable default_limit{"TROIKA_CACHE_MIB", {}};
  std::filesystem::create_directories(folder);
  filter_with(2);
  EXPECT_TRUE(std::filesystem::is_empty(folder));
  std::filesystem::remove_all(folder);
}

TEST_P(ConvolveRuntime, ReplaysFromAGraphThatOutlivesItsFilter) {
  for (const Kind& kind : {floats, bytes}) {
    for (std::size_t which = 0; which < filters_of(0).size(); ++which) {
      Trial trial{queue(), kind, {{20, 24}, filters_of(1)[which]}};
      const Graph graph{device(), [&](const Queue& recorder) {
                          convolve(recorder, trial.image(), filters_of(1)[which], trial.output());
                        }};
      for (const int seed : {2, 3}) {
        expect_right({kind}, {{{20, 24}, filters_of(seed)[which]}});
        trial.take_values(seed);
        trial.output().poison();
        queue().replay(graph);
        EXPECT_TRUE(trial.judge());
      }
    }
  }
}

TEST_P(ConvolveRuntime, TakesAnOutputThatOverlapsTheImage) {
  for (const Filter& filter : {dense({5, 5}), separable({9, 9})}) {
    const Trial trial{queue(), floats, {{70, 132}, filter}};
    for (const int first : {0, 1, 2}) {
      const Array memory{device(), Type::f32, {72, 132}};
      const Array image = memory.sliced(0, 1, 71);
      const Array output = memory.sliced(0, first, first + 70);
      const auto work = [&](const Queue& worker) {
        copy(worker, trial.image(), image);
        convolve(worker, image, filter, output);
        copy(worker, output, trial.output());
      };
      trial.output().poison();
      work(queue());
      EXPECT_TRUE(trial.judge());
      trial.output().poison();
      queue().replay(Graph{device(), work});
      EXPECT_TRUE(trial.judge());
    }
  }
}

TEST_P(ConvolveRuntime, TakesNoSecondImageWhenLarge) {
  for (const Kind& kind : {floats, bytes}) {
    // Each core or multiprocessor may have a few tiles.
    const int rows = 150 * device().info().units;
    const Array image{device(), kind.image, {2, rows, 700, 4}};
    const Array output{device(), kind.output, image.shape()};
    queue().fill(image.buffer(), 0x3C);
    const auto region = [&](const Array& whole) { return whole.sliced(1, 1, rows - 2).sliced(2, 3, 700); };
    const auto rgb = [](const Array& whole) { return whole.sliced(3, 0, 3); };
    const auto expect_in_place = [&](const Array& from, const Filter& filter, const Array& to) {
      EXPECT_LE(
          workspace_of([&] { convolve(queue(), from, filter, to, {.method = ConvolveMethod::direct}); }),
          from.size_bytes() / 2)
          << name_of(kind.image) << " " << to_string(from.shape()) << ", filter "
          << to_string(filter.shape());
    };
    for (const Filter& filter : {dense({5, 5}), separable({15, 15})}) {
      expect_in_place(image, filter, output);
      expect_in_place(region(image), filter, region(output));
      expect_in_place(rgb(image), filter, rgb(output));
    }
    for (const Filter& filter : {dense({2, 70}), Filter::gaussian(12)})
      expect_in_place(image, filter, output);
  }
}

TEST_P(ConvolveRuntime, RefusesWhatItCannotDo) {
  const auto of = [&](Type type) { return Array{device(), type, {4, 6}}; };
  const Array image = of(Type::f32);
  const Array row = image.selected(0, 0);
  const Array deep = image.reshaped({1, 1, 4, 6, 1});
  const auto call = [&](const Array& from, const Array& to, const ConvolveOptions& options = {}) {
    return [=, this] { convolve(queue(), from, Filter::box(3), to, options); };
  };
  EXPECT_TRUE(refuses("image has shape (6,)", call(row, row)));
  EXPECT_TRUE(refuses("image has shape (1, 1, 4, 6, 1)", call(deep, deep)));
  EXPECT_TRUE(refuses("output has shape (6, 4)", call(image, image.transposed())));
  EXPECT_TRUE(refuses("cannot be written", call(image, row.broadcast_to({4, 6}))));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "image is i32", call(of(Type::i32), image)));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is u8", call(image, of(Type::u8))));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is u16", call(of(Type::u8), of(Type::u16))));
  EXPECT_TRUE(throws(ErrorCode::unsupported, "output is f64", call(image, of(Type::f64))));
  EXPECT_TRUE(refuses("border 5 is not a Border", call(image, image, {.border = Border{5}})));
  EXPECT_TRUE(refuses("method 3 is not a ConvolveMethod", call(image, image, {.method = ConvolveMethod{3}})));
  EXPECT_TRUE(
      refuses("border_value is complex", call(image, image, {.border_value = std::complex{0.0, 1.0}})));
  for (const Filter& filter : {Filter{{1e300}, {1, 1}}, Filter::separable({1e30, 1}, {1, 1e30})}) {
    EXPECT_TRUE(refuses("beyond the range of f32", [&] { convolve(queue(), image, filter, image); }));
  }
  if (device().backend() != Backend::cpu) {
    EXPECT_TRUE(refuses("cpu:0", call(Array{open_device("cpu"), Type::f32, {4, 6}}, image)));
  }
  if (!device().info().has_f64) {
    EXPECT_TRUE(throws(ErrorCode::unsupported, "needs f64", call(of(Type::f64), of(Type::f64))));
  }
}

}  // namespace
}  // namespace troika::test::convolution
