#include "troika/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>
#include <numeric>

#include "kernels/convolve/filter_state.hpp"
#include "troika/float_modes.hpp"

namespace troika {
namespace {

/// Keeps a mistyped size from taking hours, or from filling the memory when its weights are asked for.
constexpr std::int64_t max_named_side = 8193;

[[noreturn]] void refuse(std::string_view cause) {
  throw Error{ErrorCode::invalid_argument, fmt::format("Filter: {}", cause)};
}

void check_shape(const Shape& shape) {
  if (shape.rank() != 2 || shape.size() == 0) {
    refuse(fmt::format("the shape is {}, but a filter needs rows and columns, at least one of each",
                       to_string(shape)));
  }
}

std::shared_ptr<const detail::FilterState> make_state(const Shape& shape,
                                                      std::optional<kernels::Factors> factors,
                                                      std::vector<double> weights) {
  static std::atomic<std::uint64_t> serial = 0;
  auto state = std::make_shared<detail::FilterState>();
  state->shape = shape;
  state->factors = std::move(factors);
  state->serial = serial++;
  state->weights = std::move(weights);
  return state;
}

std::shared_ptr<const detail::FilterState> state_of_weights(std::vector<double> weights, const Shape& shape) {
  const DefaultFloatModes modes;
  check_shape(shape);
  if (std::ssize(weights) != shape.size()) {
    refuse(fmt::format("shape {} needs {} weights, but {} were given", to_string(shape), shape.size(),
                       weights.size()));
  }
  const auto bad = std::ranges::find_if_not(weights, [](double weight) { return std::isfinite(weight); });
  if (bad != weights.end()) {
    const std::int64_t at = bad - weights.begin();
    refuse(fmt::format("the weight at ({}, {}) is {}, but weights must be finite", at / shape[1],
                       at % shape[1], *bad));
  }
  std::optional<kernels::Factors> factors = kernels::factors_of(weights, shape[1]);
  return make_state(shape, std::move(factors), std::move(weights));
}

double largest_magnitude(std::string_view name, const std::vector<double>& weights) {
  double largest = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    if (!std::isfinite(weights[i])) {
      refuse(fmt::format("{}[{}] is {}, but weights must be finite", name, i, weights[i]));
    }
    largest = std::max(largest, std::abs(weights[i]));
  }
  return largest;
}

/// For a Gaussian's modest exponents. Unlike std::exp, it has the same last bit in every C library.
double exponential(double x) {
  constexpr double rest_of_ln2 = 0x1.abc9e3b39803fp-56;
  constexpr int terms = 14;
  const double doublings = std::round(x / std::numbers::ln2);
  const double rest = std::fma(-doublings, rest_of_ln2, std::fma(-doublings, std::numbers::ln2, x));
  double series = 1;
  for (int n = terms; n > 0; --n) series = std::fma(series, rest / n, 1);
  return std::ldexp(series, static_cast<int>(doublings));
}

}  // namespace

Filter::Filter(std::shared_ptr<const detail::FilterState> state) : state_{std::move(state)} {}

Filter::Filter(std::vector<double> weights, const Shape& shape)
    : Filter{state_of_weights(std::move(weights), shape)} {}

Filter Filter::separable(std::vector<double> column_weights, std::vector<double> row_weights) {
  const DefaultFloatModes modes;
  const Shape shape{column_weights.size(), row_weights.size()};
  check_shape(shape);
  const double down = largest_magnitude("column_weights", column_weights);
  const double across = largest_magnitude("row_weights", row_weights);
  if (!std::isfinite(down * across)) {
    refuse(fmt::format("{:g} times {:g} overflows, but weights must be finite", down, across));
  }
  return Filter{make_state(shape, kernels::Factors{std::move(column_weights), std::move(row_weights)}, {})};
}

Filter Filter::gaussian(double sigma) {
  const DefaultFloatModes modes;
  constexpr double sigmas_in_radius = 4;
  constexpr double max_sigma = (max_named_side - 1) / (2 * sigmas_in_radius);
  if (std::isnan(sigma) || sigma < 0 || sigma > max_sigma) {
    refuse(fmt::format("a Gaussian's sigma must be from 0 to {}, not {}", max_sigma, sigma));
  }
  const std::int64_t radius = std::llround(sigmas_in_radius * sigma);
  std::vector<double> line;
  for (std::int64_t i = -radius; i <= radius; ++i) {
    line.push_back(i == 0 ? 1 : exponential(-0.5 * static_cast<double>(i * i) / (sigma * sigma)));
  }
  const double total = std::accumulate(line.begin(), line.end(), 0.0);
  for (double& weight : line) weight /= total;
  return separable(line, line);
}

Filter Filter::box(Index side) {
  const DefaultFloatModes modes;
  const std::int64_t n = side;
  if (n < 1 || n > max_named_side)
    refuse(fmt::format("a box's side must be from 1 to {}, not {}", max_named_side, n));
  return separable(std::vector<double>(n, 1 / static_cast<double>(n * n)), std::vector<double>(n, 1));
}

Filter Filter::sobel_x() { return {{1, 0, -1, 2, 0, -2, 1, 0, -1}, {3, 3}}; }
Filter Filter::sobel_y() { return {{1, 2, 1, 0, 0, 0, -1, -2, -1}, {3, 3}}; }
Filter Filter::laplacian() { return {{0, 1, 0, 1, -4, 1, 0, 1, 0}, {3, 3}}; }
Filter Filter::sharpen() { return {{0, -1, 0, -1, 5, -1, 0, -1, 0}, {3, 3}}; }

const Shape& Filter::shape() const noexcept { return state_->shape; }
bool Filter::is_separable() const noexcept { return state_->factors.has_value(); }

std::span<const double> Filter::weights() const {
  const detail::FilterState& state = *state_;
  std::call_once(state.multiplied_out, [&] {
    const DefaultFloatModes modes;
    if (state.weights.empty() && state.factors) state.weights = kernels::multiplied_out(*state.factors);
  });
  return state.weights;
}

}  // namespace troika
