// Batches of long powers of two that are larger than the cache, whose two passes CUDA does in one launch.
#include "tests/kernels/fft/fixture.hpp"
#include "troika/random.hpp"

namespace troika::test::fourier {
namespace {

using enum Job;

class FftPairs : public FftTest {
 protected:
  /// Just enough rows that they and their spectra overflow the cache.
  [[nodiscard]] Shape batch_of(std::int64_t length) const {
    return {static_cast<std::int64_t>(device().info().cache_bytes) / 16 / length + 1, length};
  }

  /// The rows of `output` that differ from the transform of that row of `input` alone, which takes two
  /// launches.
  [[nodiscard]] std::vector<std::int64_t> wrong_rows(const Array& input, const Array& output) const {
    using Value = std::complex<float>;
    const Array alone{device(), Type::c32, {input.shape()[1]}};
    std::vector<std::int64_t> wrong;
    for (std::int64_t row = 0; row < input.shape()[0]; ++row) {
      fft(queue(), input.selected(0, row), alone);
      if (queue().download<Value>(alone) != queue().download<Value>(output.selected(0, row)))
        wrong.push_back(row);
    }
    return wrong;
  }

  [[nodiscard]] Array random_rows(const Shape& shape) const {
    const Array parts{device(), Type::f32, {2 * shape.size()}};
    random_uniform(queue(), parts);
    return {parts.buffer(), Type::c32, shape};
  }

  [[nodiscard]] Array poisoned(const Shape& shape) const {
    Array array{device(), Type::c32, shape};
    queue().fill(array.buffer(), 0xFF);
    return array;
  }
};
TROIKA_ON_BACKEND(FftPairs, Backend::cuda);

TEST_P(FftPairs, TakeEachLength) {
  std::vector<Case> cases;
  for (int bits = 15; bits <= 20; ++bits) cases.push_back({batch_of(1 << bits)});
  expect_right_in_turn(kinds({forward, inverse}, {Type::c32}), cases);
}

TEST_P(FftPairs, TakeViewsAndNorms) {
  const Shape shape = batch_of(1 << 15);
  expect_right_in_turn(kinds({forward, inverse}, {Type::c32}),
                       {{shape, {}, {.offset = 1, .gaps = {3}}, {.gaps = {1}, .flipped = 1}, FftNorm::ortho},
                        {shape, {}, {.broadcast = 1}, {.offset = 5}},
                        {shape, {}, {.gaps = {0, 1}}},
                        {shape, {}, {}, {.flipped = 2}}});
}

TEST_P(FftPairs, TakeRealSignals) {
  expect_right(kinds({forward, inverse}, {Type::f32}), {{{batch_of(1 << 16)[0], 1 << 17}}});
}

TEST_P(FftPairs, TakeMoreRowsThanThereAreCountersAndLeaveThoseAtZero) {
  const Array input = random_rows({1025, 1 << 15});
  const Array output = poisoned(input.shape());
  fft(queue(), input, output);
  EXPECT_EQ(wrong_rows(input, output), std::vector<std::int64_t>{});
  const Array counters{queue().counters(), Type::u32, {1024}};
  EXPECT_EQ(queue().download<std::uint32_t>(counters), std::vector<std::uint32_t>(1024));
}

TEST_P(FftPairs, RunOnTwoQueuesAtOnceAndInAGraph) {
  const Array input = random_rows(batch_of(1 << 16));
  const Array direct = poisoned(input.shape());
  const Array replayed = poisoned(input.shape());
  const FftPlan plan{device(), Type::c32, input.shape()};
  const Graph graph{device(), [&](const Queue& recorder) { fft(recorder, input, replayed, plan); }};
  const Queue other{device()};
  queue().finish();
  for (int round = 0; round < 20; ++round) {
    queue().fill(direct.buffer(), 0xFF);
    fft(queue(), input, direct, plan);
    other.fill(replayed.buffer(), 0xFF);
    other.replay(graph);
  }
  other.finish();
  EXPECT_EQ(wrong_rows(input, direct), std::vector<std::int64_t>{});
  EXPECT_EQ(wrong_rows(input, replayed), std::vector<std::int64_t>{});
}

}  // namespace
}  // namespace troika::test::fourier
