// spectral_filter. It also has a part in the tests of instruction sets, overlap, NaN and the runtime.
#include "tests/kernels/fft/fixture.hpp"

namespace troika::test::fourier {
namespace {

class FftFilter : public FftTest {
 protected:
  [[nodiscard]] std::vector<Kind> filters() const { return kinds({Job::filter}); }
};
TROIKA_ON_EVERY_DEVICE(FftFilter);

TEST_P(FftFilter, IsACircularConvolution) {
  for (const int length : {12, 15, 23}) {
    const Numbers signal = reference::random_numbers(Type::f32, length, 1, -1, 1);
    const Numbers weights = reference::random_numbers(Type::f32, length, 2, -1, 1);
    Numbers expected(length);
    for (int i = 0; i < length; ++i) {
      for (int j = 0; j < length; ++j) expected[(i + j) % length] += signal[i] * weights[j];
    }
    const Numbers response = reference::fft(Type::f32, weights, {length});
    EXPECT_LT(reference::relative_error(reference::spectral_filter(Type::f32, signal, {length}, response),
                                        expected),
              1e-17);

    const Placed data{queue(), Type::f32, {length}, signal};
    spectral_filter(queue(), data, Placed{queue(), Type::c32, {length / 2 + 1}, response}, data);
    EXPECT_LE(reference::relative_error(data.read(), expected),
              reference::filter_errors * reference::fft_error_bound(Type::f32, {length}));
  }
}

TEST_P(FftFilter, TakesEveryLengthUpTo130) {
  std::vector<Case> cases;
  for (unsigned length = 1; length <= 130; ++length) {
    cases.push_back({.shape = {1 + length % 7 + 32 / length, length},
                     .response = {.broadcast = length / 3 % 2},
                     .has_real_response = length % 5 == 0});
  }
  expect_right(filters(), cases);
}

TEST_P(FftFilter, TakesPrimeAndLongLengths) {
  expect_right(filters(), {{{3, 1009}}, {{3, 2018}}, {.shape = {5, 4096}, .response = {.broadcast = 1}}});
  expect_right_in_turn(filters(),
                       {{.shape = {2, 44'100}, .response = {.broadcast = 1}},
                        {.shape = {1 << 15}, .has_real_response = true},
                        {{19'683}},
                        {{2, 8191}},
                        {{8209}},
                        {{2 * 61 * 67}},
                        {{8192, 3}, {0}},
                        {.shape = {4093, 2}, .axes = {0}, .response = {.broadcast = 2}}},
                       2);
}

TEST_P(FftFilter, TakesAnyAxesAndAResponseBroadcastAlongAny) {
  std::vector<Case> cases;
  for (const Shape& shape : {Shape{6, 8, 20}, Shape{11, 3, 13}}) {
    for (const std::vector<int>& axes : {std::vector{0}, {1}, {2}, {0, 1}, {2, 0}, {1, 2}, {0, 1, 2}}) {
      for (unsigned broadcast = 0; broadcast < 8; ++broadcast) {
        cases.push_back({.shape = shape,
                         .axes = axes,
                         .response = {.broadcast = broadcast},
                         .has_real_response = cases.size() % 3 == 0});
      }
    }
  }
  expect_right(filters(), cases);
}

TEST_P(FftFilter, TakesImagesAndAxesOfOnePoint) {
  expect_right(filters(), {{.shape = {2, 60, 81, 3}, .axes = {1, 2}, .response = {.broadcast = 0b1001}},
                           {{101, 64}, {0, 1}},
                           {{3, 9000}, {0, 1}},
                           {{9000, 3}, {0, 1}},
                           {{1, 40}, {0, 1}},
                           {{40, 1}, {0, 1}},
                           {{40, 1, 1}, {1, 2}}});
}

TEST_P(FftFilter, TakesRandomViews) { expect_right_in_turn(filters(), random_cases(200, 2)); }

TEST_P(FftFilter, BroadcastsAResponseOfFewerAxes) {
  const Shape shape{3, 4, 10};
  const Numbers signal = reference::random_numbers(Type::f32, shape.size(), 1, -1, 1);
  const Placed input{queue(), Type::f32, shape, signal};
  for (const Shape& given : {Shape{6}, Shape{4, 1}, Shape{3, 1, 6}, Shape{}}) {
    const Placed response{queue(), Type::c32, given,
                          reference::random_numbers(Type::c32, given.size(), 2, 1, 2)};
    const std::vector<std::complex<float>> whole =
        queue().download<std::complex<float>>(response.array().broadcast_to({3, 4, 6}));
    const Placed output{queue(), Type::f32, shape};
    spectral_filter(queue(), input, response, output);
    const Numbers expected = reference::spectral_filter(
        Type::f32, signal, shape, reference::to_numbers(Type::c32, std::as_bytes(std::span{whole})));
    EXPECT_LE(reference::relative_error(output.read(), expected),
              reference::filter_errors * reference::fft_error_bound(Type::f32, shape))
        << to_string(given);
  }
}

TEST_P(FftFilter, MayWriteOverItsResponse) {
  for (const Kind& kind : kinds({Job::filter}, {Type::c32, Type::f32})) {
    for (const Case& test : {Case{{40, 256}}, {{7, 101}}, {{30, 18}, {0, 1}}, {{20'000}}}) {
      const Trial trial{queue(), kind, test};
      const Buffer memory{device(), 2 * test.shape.size() * size_of(Type::c32)};
      const Array response{memory, Type::c32, reference::spectrum_shape(kind.type, test.shape, test.axes)};
      for (const std::int64_t offset : {std::int64_t{0}, std::int64_t{2}, test.shape.size() / 2}) {
        const Array output{memory, kind.type, test.shape, Strides::row_major(test.shape), offset};
        EXPECT_TRUE(trial.check_on(trial.input(), output, response));
      }
    }
  }
}

}  // namespace
}  // namespace troika::test::fourier
