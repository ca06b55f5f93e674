#include "troika/fft.hpp"

#include <fmt/format.h>

#include <array>
#include <numbers>
#include <optional>
#include <random>

#include "reference/fft.hpp"
#include "reference/ordered_fft.hpp"
#include "tests/reproducible/fixture.hpp"

namespace troika::test {
namespace {

enum class Job { forward, inverse, filter };

constexpr std::array all_jobs{Job::forward, Job::inverse, Job::filter};
constexpr std::array all_types{Type::c32, Type::f32, Type::c64, Type::f64};

struct Case {
  Shape shape{};  ///< The signal's.
  std::vector<int> axes{};
  Values values = Values::plain;
  FftNorm norm = FftNorm::backward;
  Arrangement input{};
  Arrangement output{};
  Arrangement response{};
  bool has_real_response = false;
};

/// A case's data on the host, and the stated result.
template <typename Real>
struct Statement {
  Statement(Type signal_type, Job its_job, Case its_case)
      : type{signal_type}, job{its_job}, test{std::move(its_case)} {
    input = make_values<Real>(input_shape().size() * (is_complex(input_type()) ? 2 : 1), 1, test.values);
    if (job == Job::filter) {
      response = make_values<Real>(spectrum_shape().size() * (test.has_real_response ? 1 : 2), 2);
    }
  }

  [[nodiscard]] Shape spectrum_shape() const {
    return reference::spectrum_shape(type, test.shape, test.axes);
  }
  [[nodiscard]] Type input_type() const { return job == Job::inverse ? complex_type(type) : type; }
  [[nodiscard]] Shape input_shape() const { return job == Job::inverse ? spectrum_shape() : test.shape; }
  [[nodiscard]] Type output_type() const { return job == Job::forward ? complex_type(type) : type; }
  [[nodiscard]] Shape output_shape() const { return job == Job::forward ? spectrum_shape() : test.shape; }
  [[nodiscard]] FftOptions options() const { return {job == Job::inverse, test.axes, test.norm, true}; }

  [[nodiscard]] std::vector<Real> result() const {
    return job == Job::filter ? reference::filter_in_order(type, input, test.shape, response, test.axes)
                              : reference::fft_in_order(type, input, test.shape, options());
  }

  [[nodiscard]] std::string name() const {
    constexpr std::array jobs{"forward", "inverse", "filter"};
    return fmt::format("{} of {} {} over axes [{}]", jobs[static_cast<int>(job)], name_of(type),
                       to_string(test.shape), fmt::join(test.axes, ", "));
  }

  Type type;
  Job job;
  Case test;
  std::vector<Real> input;
  std::vector<Real> response;
};

/// Calls `body` with the case's Statement, in the type's precision.
void with_statement(Type type, Job job, const Case& test, const auto& body) {
  const auto call = [&](const auto& statement) {
    SCOPED_TRACE(statement.name());
    body(statement);
  };
  real_type(type) == Type::f32 ? call(Statement<float>{type, job, test})
                               : call(Statement<double>{type, job, test});
}

/// The same data on a device.
template <typename Real>
class Trial {
 public:
  Trial(const Queue& queue, Statement<Real> statement)
      : statement_{std::move(statement)},
        input_{queue, statement_.input_type(), statement_.input_shape(), statement_.test.input},
        output_{queue, statement_.output_type(), statement_.output_shape(), statement_.test.output} {
    place(statement_.input, input_);
    if (statement_.job == Job::filter) {
      const Type type =
          statement_.test.has_real_response ? real_type(statement_.type) : complex_type(statement_.type);
      place(statement_.response,
            response_.emplace(queue, type, statement_.spectrum_shape(), statement_.test.response));
    }
    expected_ = statement_.result();
  }

  [[nodiscard]] const Placed& input() const { return input_; }
  [[nodiscard]] const Placed& output() const { return output_; }
  [[nodiscard]] testing::AssertionResult judge() const { return has_bits(output_, expected_); }

  void run(const Queue& queue, const Array& input) const {
    if (!response_) return fft(queue, input, output_, statement_.options());
    spectral_filter(queue, input, *response_, output_, {statement_.test.axes, true});
  }

  /// Apart, and then in place if the types allow it.
  void check(const Queue& queue) const {
    output_.poison();
    run(queue, input_);
    EXPECT_TRUE(judge());
    EXPECT_TRUE(has_bits(input_, statement_.input));
    if (statement_.input_type() != statement_.output_type()) return;
    output_.write(as_numbers(statement_.input));
    run(queue, output_);
    EXPECT_TRUE(judge()) << "in place";
  }

 private:
  /// A broadcast view keeps only some of the values.
  static void place(std::vector<Real>& values, const Placed& placed) {
    const Numbers held = placed.write(as_numbers(values));
    values.assign(held.begin(), held.end());
  }

  Statement<Real> statement_;
  Placed input_;
  Placed output_;
  std::optional<Placed> response_;
  std::vector<Real> expected_;
};

class ReproducibleFft : public ReproducibleTest {
 protected:
  [[nodiscard]] bool has(Type type) const { return real_type(type) == Type::f32 || device().info().has_f64; }

  void check(Type type, Job job, const Case& test) const {
    if (!has(type)) return;
    with_statement(type, job, test, [&](const auto& statement) {
      const Trial trial{queue(), statement};
      for_each_setting([&](const Queue& setting) { trial.check(setting); });
    });
  }

  void check_every_kind(const std::vector<Case>& cases) const {
    for (const Case& test : cases) {
      for (const Type type : all_types) {
        for (const Job job : all_jobs) check(type, job, test);
      }
    }
  }

  /// The kinds take turns, for cases that are many or slow.
  void check_in_turn(const std::vector<Case>& cases) const {
    for (std::size_t i = 0; i < cases.size(); ++i) check(all_types[i % 4], all_jobs[i % 3], cases[i]);
  }
};

TEST_P(ReproducibleFft, EveryShortLength) {
  std::vector<Case> cases;
  for (int length = 1; length <= 130; ++length) cases.push_back({{1 + length % 19, length}});
  check_in_turn(cases);
}

TEST_P(ReproducibleFft, AxesOfOnePointAndEmptyBatches) {
  check_every_kind({{{9, 1}, {}, Values::special}, {{1, 6, 1}, {0, 1, 2}}, {{0, 8}}});
}

TEST_P(ReproducibleFft, AloneInBatchesAndInLanes) {
  check_every_kind({{{840}}, {{17, 360}}, {{19, 97}}, {{60, 21}, {0}}, {{53, 18}, {0}}, {{2, 147, 3}, {1}}});
}

TEST_P(ReproducibleFft, RowsOfPowersOfTwo) {
  for (const int length : {256, 512, 1024, 2048, 4096}) {
    const Case test{
        .shape = {9, length}, .norm = FftNorm::ortho, .input = {1, {3}}, .output = {.flipped = 1}};
    if (is_imitated_gpu() && length != 256 && length != 1024) continue;
    for (const Job job : {Job::forward, Job::inverse}) {
      check(Type::c32, job, test);
      if (!is_imitated_gpu()) check(Type::c64, job, test);
    }
  }
}

TEST_P(ReproducibleFft, SeveralPasses) {
  check_every_kind({{{4410}}, {{2053}}, {{2100, 3}, {0}}});
  check_in_turn(
      {{{16384}}, {{3, 6561}}, {{2, 5000}}, {{2, 1031, 3}, {1}}, {{2500, 5}, {0}}, {{5, 2, 2401}, {2, 1}}});
}

TEST_P(ReproducibleFft, SeveralAxesAndEveryNorm) {
  for (const FftNorm norm : {FftNorm::backward, FftNorm::ortho, FftNorm::forward}) {
    check_every_kind(
        {{{12, 35}, {0, 1}, Values::plain, norm}, {{11, 6, 10}, {2, 0, 1}, Values::plain, norm}});
  }
}

TEST_P(ReproducibleFft, DenormalsInfinitiesAndZeros) {
  for (const Values values : {Values::tiny, Values::special}) {
    check_every_kind(
        {{{20, 2}, {}, values}, {{18, 105}, {}, values}, {{9, 13}, {}, values}, {{24, 17}, {0}, values}});
    check(Type::c32, Job::inverse, {{9, 1024}, {}, values});
  }
}

TEST_P(ReproducibleFft, ZerosComeOutPositive) {
  for (const Shape& shape : {Shape{17, 1024}, Shape{17, 30}, Shape{11}}) {
    for (const bool inverse : {false, true}) {
      const Placed data{queue(), Type::c32, shape, Numbers(2 * shape.size(), -0.0L)};
      fft(queue(), data, data, {.inverse = inverse, .reproducible = true});
      EXPECT_TRUE(has_bits(data, std::vector<float>(2 * shape.size(), 0)));
    }
  }
}

TEST_P(ReproducibleFft, RandomViews) {
  std::mt19937 random{8};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  std::vector<Case> cases(96);
  for (Case& test : cases) {
    const int rank = 1 + below(4);
    constexpr std::array greatest_extents{250, 60, 18, 9};
    std::vector<std::int64_t> extents;
    for (int axis = 0; axis < rank; ++axis) {
      extents.push_back(1 + below(greatest_extents[rank - 1]));
      test.axes.insert(test.axes.begin() + below(axis + 1), axis);
    }
    test.shape = Shape{extents};
    test.axes.resize(1 + below(rank));
    test.norm = static_cast<FftNorm>(below(3));
    test.has_real_response = below(3) == 0;
    for (Arrangement* view : {&test.input, &test.output, &test.response}) {
      view->offset = below(4);
      view->gaps[below(rank)] = below(3);
      if (below(3) == 0) view->flipped = 1U << below(rank);
      if (view != &test.output && below(4) == 0) view->broadcast = 1U << below(rank);
      if (below(4) == 0) view->rotation = below(rank);
    }
  }
  check_in_turn(cases);
}

TEST_P(ReproducibleFft, RealRowsInPlace) {
  for (const int length : {30, 97, 6000}) {
    const Statement<float> statement{Type::f32, Job::forward, {{3, length}}};
    const Placed spectrum{queue(), Type::c32, statement.spectrum_shape()};
    const Array& bins = spectrum.array();
    const Array signal{bins.buffer(), Type::f32, {3, length}, {2 * bins.strides()[0], 1}, 2 * bins.offset()};
    for (std::int64_t row = 0; row < 3; ++row) {
      queue().upload(std::span{statement.input}.subspan(row * length, length),
                     signal.sliced(0, row, row + 1));
    }
    fft(queue(), signal, spectrum, statement.options());
    EXPECT_TRUE(has_bits(spectrum, statement.result())) << length;
  }
}

TEST_P(ReproducibleFft, IgnoresTheHostsModes) {
  for (const Type type : all_types) {
    if (!has(type)) continue;
    for (const Job job : all_jobs) {
      // No other test has this shape, so its plans are made in the first odd mode.
      with_statement(type, job, {{3, 23, 45}, {1, 2}, Values::tiny, FftNorm::ortho},
                     [&](const auto& statement) {
                       const Trial trial{queue(), statement};
                       for_each_host_mode([&] { trial.run(queue(), trial.input()); });
                       EXPECT_TRUE(trial.judge());
                     });
    }
  }
}

TEST_P(ReproducibleFft, PlansKeepTheOptionAndTheirWorkspace) {
  for (const Shape& shape : {Shape{16, 100}, Shape{5, 211}, Shape{3, 6000}}) {
    const Statement<float> statement{Type::f32, Job::inverse, {shape}};
    const Trial trial{queue(), statement};
    std::optional<FftPlan> plan;
    for_each_host_mode([&] { plan.emplace(device(), Type::f32, shape, statement.options()); });
    fft(queue(), trial.input(), trial.output(), *plan);
    EXPECT_TRUE(trial.judge());
    EXPECT_LE(plan->workspace_bytes(), 4 * trial.input().array().size_bytes());
  }
}

TEST_P(ReproducibleFft, TakesNoPlanOfTheDefaultMode) {
  if (device().backend() == Backend::opencl && !is_real_gpu())
    GTEST_SKIP() << "it would compile the default mode";
  const Trial trial{queue(), Statement<float>{Type::c32, Job::forward, {{7, 96}}}};
  fft(queue(), trial.input(), trial.output());
  EXPECT_FALSE(trial.judge());
  trial.check(queue());
}

TEST_P(ReproducibleFft, LargeTransformsAndBatches) {
  if (is_imitated_gpu()) GTEST_SKIP() << "too slow on an imitated GPU";
  const auto check_once = [&](Type type, Job job, const Case& test) {
    if (!has(type)) return;
    with_statement(type, job, test, [&](const auto& statement) {
      const Trial trial{queue(), statement};
      trial.run(queue(), trial.input());
      EXPECT_TRUE(trial.judge());
    });
  };
  check_once(Type::c32, Job::forward, {{601, 1024}});
  check_once(Type::c32, Job::inverse, {{500, 1000}, {0, 1}});
  check_once(Type::f64, Job::forward, {{1 << 18}});
  check_once(Type::f32, Job::inverse, {{2, 65537}});
}

TROIKA_ON_EVERY_DEVICE(ReproducibleFft);

TEST(ReproducibleFftStatement, RootsAreTheNearestDoubles) {
  EXPECT_EQ(reference::rounded_root(1, 4), std::complex(0.0, -1.0));
  EXPECT_EQ(reference::rounded_root(1, 8), std::complex(std::sqrt(0.5), -std::sqrt(0.5)));
  EXPECT_EQ(reference::rounded_root(7, 12), std::complex(-std::sqrt(0.75), 0.5));
  constexpr int n = 1009;
  for (int k = 0; k < n; ++k) {
    const std::complex<long double> error = std::complex<long double>{reference::rounded_root(k, n)} -
                                            std::polar(1.0L, -2 * std::numbers::pi_v<long double> * k / n);
    EXPECT_LE(std::max(std::abs(error.real()), std::abs(error.imag())), 0x1p-54 + 0x1p-60) << k;
  }
}

TEST(ReproducibleFftStatement, IsWithinTheDefaultModesBound) {
  const std::vector<Case> cases{{{4, 1024}}, {{2, 840}},
                                {{2187}},    {{40, 11}},
                                {{1009}},    {{13, 6, 10}, {2, 0, 1}, Values::plain, FftNorm::ortho}};
  for (const Case& test : cases) {
    for (const Type type : all_types) {
      for (const Job job : all_jobs) {
        with_statement(type, job, test, [&](const auto& statement) {
          const Numbers input = as_numbers(statement.input);
          const Numbers exact = job == Job::filter
                                    ? reference::spectral_filter(type, input, test.shape,
                                                                 as_numbers(statement.response), test.axes)
                                    : reference::fft(type, input, test.shape, statement.options());
          EXPECT_LE(reference::relative_error(as_numbers(statement.result()), exact),
                    reference::fft_error_bound(type, test.shape, test.axes) *
                        (job == Job::filter ? reference::filter_errors : 1));
        });
      }
    }
  }
}

TEST(ReproducibleFftStatement, GivesTheBitsThatItAlwaysHas) {
  const auto expect_hash = [](Type type, Job job, const Case& test, std::uint64_t hash) {
    with_statement(type, job, test, [&](const auto& statement) {
      const auto result = statement.result();
      EXPECT_EQ(hash_of(std::as_bytes(std::span{result})), hash);
    });
  };
  expect_hash(Type::c32, Job::forward, {{2, 1024}}, 0x5BBB3A9D8780ED3BU);
  expect_hash(Type::c64, Job::inverse, {{1260}}, 0x1DD21953E905763EU);
  expect_hash(Type::f32, Job::inverse, {{6, 101}, {0, 1}, Values::plain, FftNorm::ortho},
              0x0FCB8652A7F064A0U);
  expect_hash(Type::f64, Job::forward, {{1009}}, 0x6A61DC3A2FEA1544U);
  expect_hash(Type::c32, Job::filter, {{15, 22}, {0, 1}}, 0x5E6E1AF7B501F606U);
}

}  // namespace
}  // namespace troika::test
