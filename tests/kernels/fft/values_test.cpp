// The reference against the definition, and what transforms must give for particular values.
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "tests/kernels/fft/fixture.hpp"

namespace troika::test::fourier {
namespace {

using reference::Complex;
using reference::fft_error_bound;
using reference::relative_error;

/// exp(-2 pi i k / n)
Complex root(std::int64_t k, std::int64_t n) {
  return std::polar(1.0L, -2 * std::numbers::pi_v<long double> * (k % n) / n);
}

void append(Numbers& numbers, Complex value) { numbers.insert(numbers.end(), {value.real(), value.imag()}); }

Complex element(const Numbers& numbers, std::int64_t index) {
  return {numbers[2 * index], numbers[2 * index + 1]};
}

Numbers random_for(Type type, std::int64_t count, std::uint64_t seed = 1) {
  return reference::random_numbers(type, count, seed, -1, 1);
}

// A hundredth of f64's roundoff.
constexpr double reference_error = 1e-18;

TEST(FftReference, IsTheSumThatDefinesIt) {
  for (const auto& [rows, columns] : {std::pair{1, 1},
                                      {1, 2},
                                      {1, 31},
                                      {1, 37},
                                      {1, 64},
                                      {1, 210},
                                      {1, 257},
                                      {1, 3 * 41},
                                      {6, 5},
                                      {37, 4}}) {
    const int size = rows * columns;
    const Numbers input = random_for(Type::c64, size);
    Numbers sums;
    for (int k = 0; k < size; ++k) {
      Complex sum;
      for (int j = 0; j < size; ++j) {
        sum += element(input, j) * root(j / columns * (k / columns) * columns + j * k % columns * rows, size);
      }
      append(sums, sum);
    }
    const Shape shape{rows, columns};
    EXPECT_LT(relative_error(reference::fft(Type::c64, input, shape, {.axes = {0, 1}}), sums),
              reference_error)
        << to_string(shape);
    EXPECT_LT(relative_error(reference::fft(Type::c64, sums, shape, {true, {1, 0}}), input), reference_error)
        << to_string(shape);
  }
}

TEST(FftReference, StaysAccurateAtALongPrime) {
  constexpr std::int64_t length = 20'011;
  const Numbers input = random_for(Type::f64, length);
  const Numbers spectrum = reference::fft(Type::f64, input, {length});
  for (const std::int64_t k : {1, 7777, 10'005}) {
    Complex sum;
    for (std::int64_t j = 0; j < length; ++j) sum += input[j] * root(j * k, length);
    // The sum's own error is the greater.
    EXPECT_LT(std::abs(element(spectrum, k) - sum), 10 * reference_error * std::sqrt(length));
  }
}

TEST(FftReference, GivesAnyLineAlone) {
  for (const Type type : {Type::c32, Type::f32}) {
    const Shape shape{2, 3, 7};
    const Numbers input = random_for(type, shape.size());
    Numbers lines;
    for (int line = 0; line < 6; ++line) {
      const Numbers one =
          reference::fft_line(type, std::vector<float>(input.begin(), input.end()), shape, line);
      lines.insert(lines.end(), one.begin(), one.end());
    }
    EXPECT_LT(relative_error(lines, reference::fft(type, input, shape, {.axes = {0, 1, 2}})),
              reference_error);
  }
}

class FftValues : public FftTest {
 protected:
  /// Both the device and the reference give this, which has nine digits.
  void expect_result(Type type, const Numbers& input, const Shape& shape, const FftOptions& options,
                     const Numbers& expected) const {
    SCOPED_TRACE(to_string(shape));
    EXPECT_LE(relative_error(transformed(type, input, shape, options), expected),
              fft_error_bound(type, shape, options.axes));
    EXPECT_LE(relative_error(reference::fft(type, input, shape, options), expected), 1e-8);
  }
};
TROIKA_ON_EVERY_DEVICE(FftValues);

TEST_P(FftValues, MatchNumPy) {
  expect_result(Type::c32, {1, 0, 2, 1, -1, 0, 0, 4, 3, 0}, {5}, {},
                {5, 5, 1.95401747, -1.38820921, 1.03790935, 0.0637797191, -7.74611328, 0.790322247,
                 4.75418646, -4.46589275});
  expect_result(Type::c32, {1, 0, 2, 1, -1, 0, 0, 4, 3, 0}, {5}, {.inverse = true, .norm = FftNorm::ortho},
                {2.23606798, 2.23606798, 2.12613682, -1.99720795, -3.46416717, 0.353442854, 0.464167173,
                 0.0285231575, 0.87386318, -0.620826034});
  expect_result(Type::f32, {1, 5, -2, 0, 3, 7}, {2, 3}, {.axes = {0, 1}, .norm = FftNorm::forward},
                {2.33333333, 0, -0.916666667, -0.433012702, -1, 0, 0.75, -1.58771324});
  expect_result(Type::f32, {1, 0, 5, 3, -2, 7}, {3, 2}, {.axes = {1, 0}},
                {14, 0, -6, 0, -5.5, -2.59807621, 4.5, -9.52627944});
  expect_result(Type::f32, {1, 2, 3, -1, 2, 5, 0, 4, -2, 0, 1, 1}, {2, 4}, {.inverse = true, .axes = {0, 1}},
                {0.75, 0, 0.25, -0.5, 1.5, 0.25, -1, -0.25});
  expect_result(Type::f32, {1, 2, 3, -1, 2, 5}, {5}, {.inverse = true, .norm = FftNorm::forward},
                {11, -4.3577055, 8.06810168, -13.3041697, 3.59377348});
}

TEST_P(FftValues, AreScaledByEachNorm) {
  std::vector<Case> cases;
  for (const FftNorm norm : {FftNorm::ortho, FftNorm::forward}) {
    for (Case test :
         {Case{{3, 60}}, {{3, 61}}, {{10, 3, 13}, {0, 2}}, {{5, 1}, {0, 1}}, {{8209}}, {{20'000}}}) {
      test.norm = norm;
      cases.push_back(test);
    }
  }
  expect_right_in_turn(kinds(), cases, 5);
}

TEST_P(FftValues, AreExactWhereNothingRounds) {
  const Numbers signal{1, 0, 2, 0, 3, 0, 4, 0};
  const Numbers spectrum{10, 0, -2, 2, -2, 0, -2, -2};
  EXPECT_EQ(transformed(Type::c32, signal, {4}), spectrum);
  EXPECT_EQ(transformed(Type::c32, spectrum, {4}, {.inverse = true}), signal);

  Numbers twos(4 * 65'536);
  for (std::size_t i = 0; i < twos.size(); i += 4) twos[i] = 2;
  EXPECT_TRUE(transformed(Type::f32, Numbers(2 * 65'536, 1), {65'536, 2}) == twos);
}

TEST_P(FftValues, PassOverAxesOfOnePoint) {
  for (const Shape& shape : {Shape{1, 3}, Shape{3, 1}}) {
    expect_result(Type::c32, {1, 0, 2, 0, 3, 0}, shape, {.axes = {0, 1}},
                  {6, 0, -1.5, 0.866025404, -1.5, -0.866025404});
  }
  EXPECT_EQ(transformed(Type::c32, {5, 0}, {1}), (Numbers{5, 0}));
}

TEST_P(FftValues, TurnAnImpulseIntoAPlaneWaveAndBack) {
  for (const auto& [rows, columns] : {std::pair{8, 128}, {6, 101}, {606, 606}, {1208, 1208}}) {
    if (rows > 1000 && is_imitated_gpu()) continue;
    const Shape shape{rows, columns};
    Numbers impulse(2 * shape.size());
    impulse[2 * (columns + 1)] = 1;
    std::vector<Complex> roots(std::lcm(rows, columns));
    const auto period = static_cast<int>(roots.size());
    for (int k = 0; k < period; ++k) roots[k] = root(k, period);
    Numbers wave(impulse.size());
    for (int i = 0; i < rows * columns; ++i) {
      const Complex& value =
          roots[(i / columns * (period / rows) + i % columns * (period / columns)) % period];
      wave[2 * i] = value.real();
      wave[2 * i + 1] = value.imag();
    }
    const double bound = fft_error_bound(Type::c32, shape, {0, 1});
    EXPECT_LE(relative_error(transformed(Type::c32, impulse, shape, {false, {0, 1}}), wave), bound) << rows;
    EXPECT_LE(relative_error(transformed(Type::c32, wave, shape, {true, {0, 1}}), impulse), bound) << rows;
  }
}

TEST_P(FftValues, RestoreARampInPlace) {
  for (const int length : {17, 34, 510}) {
    Numbers ramp(length);
    std::iota(ramp.begin(), ramp.end(), 1);
    const Array spectrum{device(), Type::c32, {length / 2 + 1}};
    const Array signal{spectrum.buffer(), Type::f32, {length}};
    queue().upload(std::vector<float>(ramp.begin(), ramp.end()), signal);
    fft(queue(), signal, spectrum);
    fft(queue(), spectrum, signal, {.inverse = true});
    const std::vector<float> result = queue().download<float>(signal);
    EXPECT_LE(relative_error(Numbers(result.begin(), result.end()), ramp),
              2 * fft_error_bound(Type::f32, {length}))
        << length;
  }
}

TEST_P(FftValues, IgnoreTheImaginaryPartsThatARealSignalCannotHave) {
  for (const int length : {1, 2, 9, 16, 22, 23, 2018, 8209, 19'683, 1 << 16}) {
    Numbers spectrum = random_for(Type::c32, length / 2 + 1);
    const Numbers expected = transformed(Type::f32, spectrum, {length}, {.inverse = true});
    spectrum[1] = NAN;
    if (length % 2 == 0) spectrum.back() = INFINITY;
    EXPECT_TRUE(transformed(Type::f32, spectrum, {length}, {.inverse = true}) == expected) << length;
  }
}

// Two real signals must not share a complex transform, nor a batch's tail read its neighbour.
TEST_P(FftValues, KeepANanWithinItsOwnTransform) {
  for (const Kind& kind : kinds({Job::forward, Job::inverse, Job::filter}, {Type::c32, Type::f32})) {
    for (const int length : {8, 15, 22, 101, 1024, 4093, 10'000}) {
      for (const int axis : {0, 1}) {
        const Trial trial{queue(), kind, {axis == 0 ? Shape{length, 3} : Shape{3, length}, {axis}}};
        trial.run(queue());
        const Numbers clean = trial.output().read();
        const Array spoilt = trial.input().array().selected(1 - axis, 1).selected(0, 1);
        const std::size_t size = size_of(spoilt.type());
        queue().fill(spoilt.buffer(), 0xFF, spoilt.offset() * size, size);
        trial.run(queue());
        const Numbers result = trial.output().read();

        const std::size_t step = axis == 1 ? result.size() / 3 : is_complex(kind.output_type()) ? 2 : 1;
        std::size_t changed = 0;
        std::size_t nans = 0;
        for (std::size_t i = 0; i < result.size(); ++i) {
          i / step % 3 == 1 ? nans += std::isnan(result[i]) : changed += result[i] != clean[i];
        }
        EXPECT_EQ(changed, 0U) << to_string(kind) << ", " << length << " along " << axis;
        EXPECT_GE(6 * nans, result.size()) << to_string(kind) << ", " << length << " along " << axis;
      }
    }
  }
}

TEST_P(FftValues, KeepTheirPrecisionFarFromOne) {
  for (const long double scale : {0x1p-90L, 0x1p90L}) {
    const auto edit = [=](Numbers& values) {
      for (long double& value : values) value *= scale;
    };
    expect_right(kinds({Job::forward, Job::inverse, Job::filter}, {Type::c32, Type::f32}),
                 {{.shape = {3, 360}, .edit = edit}, {.shape = {3, 1009}, .edit = edit}});
  }
}

/// These need no reference. Each gets a seeded signal, of another length each time.
class FftProperties : public FftTest {
 protected:
  void for_random_signals(const std::vector<Type>& types,
                          const std::function<void(Type, int, const Numbers&, double)>& body) const {
    std::mt19937 random{3};
    for (const Kind& kind : kinds({Job::forward}, types)) {
      for (int trial = 0; trial < 12; ++trial) {
        const int length = 8 + static_cast<int>(random() % (8U << trial));
        SCOPED_TRACE(to_string(kind) + " of " + std::to_string(length));
        body(kind.type, length, random_for(kind.type, length, trial), fft_error_bound(kind.type, {length}));
      }
    }
  }
};
TROIKA_ON_EVERY_DEVICE(FftProperties);

TEST_P(FftProperties, TheInverseRestoresTheSignal) {
  for_random_signals({Type::c32, Type::f32, Type::c64, Type::f64}, [&](Type type, int length,
                                                                       const Numbers& signal, double bound) {
    const auto norm = static_cast<FftNorm>(length % 3);
    const Numbers spectrum = transformed(type, signal, {length}, {false, {}, norm});
    EXPECT_LE(relative_error(transformed(type, spectrum, {length}, {true, {}, norm}), signal), 2 * bound);
  });
}

TEST_P(FftProperties, TheOrthonormalTransformKeepsTheEnergy) {
  const auto norm = [](const Numbers& x) {
    return std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0L));
  };
  for_random_signals({Type::c32, Type::c64}, [&](Type type, int length, const Numbers& signal, double bound) {
    const Numbers spectrum = transformed(type, signal, {length}, {.norm = FftNorm::ortho});
    EXPECT_LE(std::abs(norm(spectrum) / norm(signal) - 1), bound);
  });
}

TEST_P(FftProperties, TheTransformIsLinear) {
  const auto mixed = [](Numbers x, const Numbers& y) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] -= 3 * y[i];
    return x;
  };
  for_random_signals({Type::c32, Type::f64}, [&](Type type, int length, const Numbers& x, double bound) {
    const Numbers y = random_for(type, length, 99);
    EXPECT_LE(relative_error(transformed(type, mixed(x, y), {length}),
                             mixed(transformed(type, x, {length}), transformed(type, y, {length}))),
              2 * bound);
  });
}

TEST_P(FftProperties, AShiftTurnsThePhases) {
  for_random_signals({Type::f32, Type::c64}, [&](Type type, int length, const Numbers& signal, double bound) {
    const std::int64_t shift = length / 3;
    Numbers delayed = signal;
    std::rotate(delayed.begin(), delayed.end() - (is_complex(type) ? 2 : 1) * shift, delayed.end());
    const Numbers spectrum = transformed(type, signal, {length});
    Numbers turned;
    for (int k = 0; k < std::ssize(spectrum) / 2; ++k)
      append(turned, element(spectrum, k) * root(k * shift, length));
    EXPECT_LE(relative_error(transformed(type, delayed, {length}), turned), 2 * bound);
  });
}

}  // namespace
}  // namespace troika::test::fourier
