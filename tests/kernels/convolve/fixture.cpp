#include "tests/kernels/convolve/fixture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reference/convolve.hpp"
#include "reference/formats.hpp"
#include "reference/random.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/trials.hpp"

namespace troika::test::convolution {
namespace {

using Indices = std::vector<std::int64_t>;

std::vector<double> random_weights(std::int64_t count, std::uint64_t seed) {
  const double mean = 1 / static_cast<double>(count);
  return reference::random_values(Type::f64, count, seed, -mean, 3 * mean);
}

/// As (batch, rows, columns, channels).
Indices extents_of(const Shape& shape) {
  Indices extents{1, 1, 1, 1};
  std::ranges::copy(shape, extents.begin() + (shape.rank() == 4 ? 0 : 1));
  return extents;
}

/// A batch of the given extents, whose pixel (y, x) is pixel (row(y), column(x)) of another.
template <typename T, typename Row, typename Column>
std::vector<T> resampled(const std::vector<T>& source, const Indices& from, const Indices& to, const Row& row,
                         const Column& column) {
  Indices places(to[2] * to[3]);
  for (std::int64_t i = 0; i < std::ssize(places); ++i) places[i] = column(i / to[3]) * to[3] + i % to[3];
  std::vector<T> result(Shape{to}.size());
  T* next = result.data();
  for (std::int64_t line = 0; line < to[0] * to[1]; ++line) {
    const T* first = &source[(line / to[1] * from[1] + row(line % to[1])) * from[2] * from[3]];
    for (const std::int64_t place : places) *next++ = first[place];
  }
  return result;
}

/// A side of a repeating image, less as many whole periods as its middle can spare.
struct ShortenedSide {
  std::int64_t full;
  std::int64_t reach;  ///< The filter's, at most.
  std::int64_t period;

  [[nodiscard]] std::int64_t length() const {
    return full - std::max<std::int64_t>((full - 2 * reach) / period - 1, 0) * period;
  }
  /// The place with the same surroundings as `index` has on the full side.
  std::int64_t operator()(std::int64_t index) const {
    if (index < reach) return index;
    return index >= full - reach ? index - full + length() : reach + (index - reach) % period;
  }
};

}  // namespace

Filter dense(const Shape& shape, std::uint64_t seed) { return {random_weights(shape.size(), seed), shape}; }

Filter separable(const Shape& shape, std::uint64_t seed) {
  return Filter::separable(random_weights(shape[0], seed), random_weights(shape[1], seed + 1000));
}

ConvolveOptions with(Border border, bool correlate) { return {border, correlate ? 2.75 : 201, correlate}; }

ConvolveOptions in_turn(std::size_t turn) { return with(borders[turn % borders.size()], turn % 2 == 1); }

Case image_of(const Numbers& values, const Shape& shape, const Filter& filter,
              const ConvolveOptions& options) {
  return {.shape = shape, .filter = filter, .options = options, .edit = [values](Numbers& image) {
            image = values;
          }};
}

Trial::Trial(const Queue& queue, const Kind& kind, const Case& test)
    : queue_{queue},
      case_{test},
      image_{queue, kind.image, test.shape, test.image},
      output_{queue, kind.output, test.shape, test.output} {
  case_.options.method = test.method;
  take_values(test.shape.size());
}

void Trial::take_values(std::uint64_t seed) {
  const Type type = image_.array().type();
  const auto random = [&](std::int64_t count) {
    if (!is_integer(type)) return reference::random_numbers(type, count, seed, -1, 1);
    return reference::random_numbers(type, count, seed, 0, static_cast<double>(reference::highest_of(type)));
  };
  if (!case_.repeats) {
    Numbers values = random(case_.shape.size());
    if (case_.edit) case_.edit(values);
    values = image_.write(values);
    expected_ = reference::convolve(values, case_.shape, case_.filter, case_.options);
    allow_for_fft(values);
    return;
  }
  const Indices full = extents_of(case_.shape);
  const ShortenedSide down{full[1], case_.filter.shape()[0] / 2 + 1, 13};
  const ShortenedSide across{full[2], case_.filter.shape()[1] / 2 + 1, 17};
  const Indices period{full[0], down.period, across.period, full[3]};
  const Indices small{full[0], down.length(), across.length(), full[3]};
  const Numbers pattern = random(Shape{period}.size());
  const auto repeated = [&](const Indices& extents) {
    return resampled(
        pattern, period, extents, [&](std::int64_t y) { return y % down.period; },
        [&](std::int64_t x) { return x % across.period; });
  };
  image_.write(repeated(full));
  expected_ = resampled(reference::convolve(repeated(small), Shape{small}, case_.filter, case_.options),
                        small, full, down, across);
  allow_for_fft(pattern);
}

double Trial::roundoffs() const { return static_cast<double>(case_.filter.shape().size() + 2); }

void Trial::allow_for_fft(const Numbers& pixels) {
  constexpr int fft_roundoffs = 16;
  if (case_.method != ConvolveMethod::fft) return;
  long double largest = 0;
  const auto count_in = [&](long double pixel) {
    if (std::abs(pixel) < case_.ordinary) largest = std::max(largest, std::abs(pixel));
  };
  std::ranges::for_each(pixels, count_in);
  if (case_.options.border == Border::constant) count_in(case_.options.border_value.real());
  long double gain = 0;
  for (const double weight : case_.filter.weights()) gain += std::abs(weight);
  for (reference::Sum& sum : expected_) {
    // What is beyond the ordinary is summed directly.
    if (sum.magnitude <= gain * largest * 2) sum.magnitude = gain * largest * fft_roundoffs / roundoffs();
  }
}

testing::AssertionResult Trial::check() const {
  try {
    output_.poison();
    run(queue_);
    return judge();
  } catch (const Error& error) {
    return failure(error.what());
  }
}

void Trial::run(const Queue& queue) const { convolve(queue, image_, case_.filter, output_, case_.options); }

testing::AssertionResult Trial::judge() const {
  const Type output = output_.array().type();
  const Type sum = output == Type::f64 ? Type::f64 : Type::f32;
  const double bound = roundoffs() * reference::roundoff_of(sum);
  const std::string faults = faults_of(output_, expected_, {sum, output, bound});
  return faults.empty() ? testing::AssertionSuccess() : failure(faults);
}

testing::AssertionResult Trial::failure(const std::string& what) const {
  return testing::AssertionFailure() << fmt::format(
             "{} filter {}, border {}, correlate {}: {}\n  image {}; output {}",
             case_.filter.is_separable() ? "separable" : "dense", to_string(case_.filter.shape()),
             static_cast<int>(case_.options.border), case_.options.correlate, what, to_string(image_),
             to_string(output_));
}

bool ConvolveTest::has(const Kind& kind) const { return kind.image != Type::f64 || device().info().has_f64; }

std::vector<Kind> ConvolveTest::kinds() const {
  std::vector<Kind> all{floats,     bytes, {Type::u8, Type::f32}, {Type::u16}, {Type::u16, Type::f32},
                        {Type::f64}};
  std::erase_if(all, [&](const Kind& kind) { return !has(kind); });
  return all;
}

void ConvolveTest::expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const {
  constexpr int most_reports = 3;
  for (const Kind& kind : kinds) {
    if (has(kind)) expect_trials_pass<Trial>(queue(), kind, cases, most_reports);
  }
}

void ConvolveTest::expect_result(const Kind& kind, const Case& test, const Numbers& expected) const {
  if (!has(kind)) return;
  const Trial trial{queue(), kind, test};
  for_each_instruction_set(queue(), [&] {
    EXPECT_TRUE(trial.check());
    EXPECT_EQ(trial.output().read(), expected)
        << to_string(trial.image()) << " into " << name_of(kind.output);
  });
}

}  // namespace troika::test::convolution
