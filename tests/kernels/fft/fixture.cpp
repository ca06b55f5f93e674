#include "tests/kernels/fft/fixture.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "reference/formats.hpp"

namespace troika::test::fourier {
namespace {

using reference::part_type;

constexpr int most_reports = 4;

Shape shape_in(Type type, const Kind& kind, const Case& test) {
  return type == kind.type ? test.shape : reference::spectrum_shape(kind.type, test.shape, test.axes);
}

Placed place(const Queue& queue, Type type, const Kind& kind, const Case& test, const Arrangement& how) {
  return {queue, type, shape_in(type, kind, test), how};
}

Numbers random_for(const Array& array, std::uint64_t seed) {
  return reference::random_numbers(array.type(), array.size(), seed, -1, 1);
}

bool holds(const Placed& placed, const Numbers& values) {
  const Placed::Contents found = placed.contents();
  const std::vector<std::byte> bytes = reference::to_bytes(placed.array().type(), values);
  return found.has_intact_guards && found.bytes == bytes;
}

/// The real signal that lies in a dense spectrum's memory, with each row padded, as FFTW has it.
Array signal_within(const Array& spectrum, const Shape& shape) {
  std::vector<std::int64_t> strides;
  for (const std::int64_t stride : spectrum.strides()) strides.push_back(2 * stride);
  strides.back() = 1;
  return {spectrum.buffer(), part_type(spectrum.type()), shape, Strides{strides}, 2 * spectrum.offset()};
}

}  // namespace

Type Kind::spectrum_type() const { return part_type(type) == Type::f32 ? Type::c32 : Type::c64; }

std::string to_string(const Kind& kind) {
  constexpr std::array jobs{"forward", "inverse", "filter"};
  return fmt::format("{} {}", name_of(kind.type), jobs[static_cast<int>(kind.job)]);
}

Trial::Trial(const Queue& queue, const Kind& kind, const Case& test)
    : queue_{queue},
      kind_{kind},
      case_{test},
      input_{place(queue, kind.input_type(), kind, test, test.input)},
      output_{place(queue, kind.output_type(), kind, test, test.output)} {
  if (kind.job == Job::filter) {
    response_.emplace(queue, test.has_real_response ? part_type(kind.type) : kind.spectrum_type(),
                      shape_in(kind.spectrum_type(), kind, test), test.response);
  }
  take_values(test.shape.size());
}

void Trial::take_values(std::uint64_t seed) {
  values_ = random_for(input_, 2 * seed);
  if (case_.edit) case_.edit(values_);
  values_ = input_.write(values_);
  if (response_) weights_ = response_->write(random_for(*response_, 2 * seed + 1));
  expected_ = response_ ? reference::spectral_filter(kind_.type, values_, case_.shape, weights_, case_.axes)
                        : reference::fft(kind_.type, values_, case_.shape, options());
}

FftOptions Trial::options() const { return {kind_.job == Job::inverse, case_.axes, case_.norm}; }

void Trial::run(const Queue& queue, const Array& input, const Array& output,
                const std::optional<Array>& response) const {
  if (!response_) return fft(queue, input, output, options());
  spectral_filter(queue, input, response.value_or(response_->array()), output, {case_.axes});
}

testing::AssertionResult Trial::check() const try {
  output_.poison();
  run(queue_);
  if (testing::AssertionResult verdict = judge(); !verdict) return verdict;
  if (!holds(input_, values_)) return failure("the input was changed");
  if (response_ && !holds(*response_, weights_)) return failure("the response was changed");
  return check_in_place();
} catch (const Error& error) {
  return failure(error.what());
}

testing::AssertionResult Trial::check_in_place() const {
  if (kind_.input_type() == kind_.output_type()) {
    output_.write(values_);
    run(queue_, output_, output_);
    return judge(output_, "in place, ");
  }
  const Shape shape = shape_in(kind_.spectrum_type(), kind_, case_);
  if (shape.size() == 0) return testing::AssertionSuccess();
  if (2 * shape[-1] < case_.shape[-1] || shape.size() / shape[-1] < case_.shape.size() / case_.shape[-1]) {
    return testing::AssertionSuccess();  // The halved axis is not last.
  }
  const Placed spectrum{queue_, kind_.spectrum_type(), shape, {.offset = case_.output.offset}};
  const Array signal = signal_within(spectrum, case_.shape);
  testing::AssertionResult verdict =
      kind_.job == Job::forward ? check_on(signal, spectrum) : check_on(spectrum, signal);
  return spectrum.contents().has_intact_guards ? verdict : failure("in place, a guard zone was written");
}

testing::AssertionResult Trial::check_on(const Array& input, const Array& output,
                                         const std::optional<Array>& response) const {
  queue_.upload(reference::to_bytes(input.type(), values_), input);
  if (response) queue_.upload(reference::to_bytes(response->type(), weights_), *response);
  run(queue_, input, output, response);
  std::vector<std::byte> bytes(output.size_bytes());
  queue_.download(output, bytes);
  return judge(
      reference::to_numbers(output.type(), bytes),
      fmt::format("sharing memory, from strides {} offset {} to strides {} offset {}, ",
                  to_string(input.strides()), input.offset(), to_string(output.strides()), output.offset()));
}

testing::AssertionResult Trial::judge(const Placed& output, const std::string& how) const {
  const Placed::Contents found = output.contents();
  if (!found.has_intact_guards) return failure(how + "memory outside the output was written");
  return judge(reference::to_numbers(kind_.output_type(), found.bytes), how);
}

testing::AssertionResult Trial::judge(const Numbers& result, const std::string& how) const {
  const double error = reference::relative_error(result, expected_);
  // Over many independent values the error varies little, and a poor twiddle shows well within the usual
  // bound.
  const bool is_averaged = result.size() >= 2000 && (case_.input.broadcast | case_.response.broadcast) == 0;
  const double bound = reference::fft_error_bound(kind_.type, case_.shape, case_.axes) *
                       (response_ ? reference::filter_errors : 1) * (is_averaged ? 0.6 : 1);
  if (error <= bound) return testing::AssertionSuccess();
  std::size_t worst = 0;
  const auto miss = [&](std::size_t i) { return std::abs(result[i] - expected_[i]); };
  for (std::size_t i = 0; i < result.size() && !std::isnan(miss(worst)); ++i) {
    if (!(miss(i) <= miss(worst))) worst = i;
  }
  return failure(fmt::format("{}the error is {:.2e} and the bound {:.2e}; element {} has {} for {}", how,
                             error, bound, is_complex(kind_.output_type()) ? worst / 2 : worst,
                             static_cast<double>(result[worst]), static_cast<double>(expected_[worst])));
}

testing::AssertionResult Trial::failure(const std::string& what) const {
  return testing::AssertionFailure() << fmt::format(
             "{} along {}, norm {}, of {} into {}{}: {}", to_string(kind_), case_.axes,
             static_cast<int>(case_.norm), to_string(input_), to_string(output_),
             response_ ? " by " + to_string(*response_) : "", what);
}

std::vector<Kind> FftTest::kinds(const std::vector<Job>& jobs, const std::vector<Type>& types) const {
  std::vector<Kind> all;
  for (const Job job : jobs) {
    for (const Type type : types) {
      if (device().info().has_f64 || part_type(type) == Type::f32) all.push_back({type, job});
    }
  }
  return all;
}

void FftTest::expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const {
  expect_right_in_turn(kinds, cases, kinds.size());
}

void FftTest::expect_right_in_turn(const std::vector<Kind>& kinds, const std::vector<Case>& cases,
                                   std::size_t count) const {
  std::vector<int> failures(kinds.size());
  for (std::size_t turn = 0; turn < count * cases.size(); ++turn) {
    const std::size_t kind = turn % kinds.size();
    if (failures[kind] == most_reports) continue;
    const testing::AssertionResult verdict = Trial{queue(), kinds[kind], cases[turn / count]}.check();
    if (verdict) continue;
    ++failures[kind];
    ADD_FAILURE() << verdict.message();
  }
}

Numbers FftTest::transformed(Type type, const Numbers& input, const Shape& shape,
                             const FftOptions& options) const {
  const Kind kind{type, options.inverse ? Job::inverse : Job::forward};
  const Case test{shape, options.axes};
  const Placed source = place(queue(), kind.input_type(), kind, test, {});
  const Placed target = place(queue(), kind.output_type(), kind, test, {});
  source.write(input);
  fft(queue(), source, target, options);
  return target.read();
}

std::vector<Case> random_cases(int count, unsigned seed) {
  std::mt19937 random{seed};
  const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
  std::vector<Case> cases(count);
  for (Case& test : cases) {
    const int rank = 1 + below(4);
    const auto arrange = [&](bool may_broadcast) {
      Arrangement how{.offset = below(4)};
      if (below(2) == 0) how.gaps[below(rank)] = 1 + below(3);
      if (below(3) == 0) how.rotation = below(rank);
      if (below(4) == 0) how.flipped = 1U << below(rank);
      if (may_broadcast && below(4) == 0) how.broadcast = 1U << below(rank);
      return how;
    };
    constexpr std::array greatest_extents{2000, 100, 24, 11};
    std::vector<std::int64_t> extents;
    for (int axis = 0; axis < rank; ++axis) {
      extents.push_back(1 + below(greatest_extents[rank - 1]));
      test.axes.insert(test.axes.begin() + below(axis + 1), below(2) == 0 ? axis : axis - rank);
    }
    test.shape = Shape{extents};
    test.axes.resize(1 + below(std::min(rank, 3)));
    test.input = arrange(true);
    test.output = arrange(false);
    test.norm = static_cast<FftNorm>(below(3));
    test.response = arrange(true);
    test.has_real_response = below(3) == 0;
  }
  return cases;
}

std::vector<Case> sample_cases() {
  return {{{37, 2}},          {{35, 15}},
          {{19, 64}},         {{18, 22}},
          {{17, 97}},         {{3, 840}},
          {{1024}},           {{2, 1009}},
          {{2187}},           {{60, 21}, {0}},
          {{53, 18}, {0}},    {{2, 49, 3}, {1}},
          {{24, 35}, {0, 1}}, {{11, 6, 10}, {2, 0, 1}},
          {{32768}},          {{16875}},
          {{8191}},           {{4200, 5}, {0}}};
}

}  // namespace troika::test::fourier
