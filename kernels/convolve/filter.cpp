#include "troika/filter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>

#include "kernels/convolve/filter_state.hpp"

namespace troika {
namespace {

/// Named filters are built whole, so their side is capped to keep a mistyped one from filling the memory.
constexpr std::int64_t max_named_side = 8193;

[[noreturn]] void refuse(std::string_view cause) {
  throw Error{ErrorCode::invalid_argument, fmt::format("Filter: {}", cause)};
}

std::shared_ptr<const detail::FilterState> make_state(std::vector<double> weights, const Shape& shape) {
  if (shape.rank() != 2 || shape.size() == 0) {
    refuse(fmt::format("the shape is {}, but a filter needs rows and columns, at least one of each",
                       to_string(shape)));
  }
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
  static std::atomic<std::uint64_t> serial = 0;
  return std::make_shared<const detail::FilterState>(
      detail::FilterState{std::move(weights), shape, serial++});
}

}  // namespace

Filter::Filter(std::vector<double> weights, const Shape& shape)
    : state_{make_state(std::move(weights), shape)} {}

Filter Filter::gaussian(double sigma) {
  constexpr double sigmas_in_radius = 4;
  constexpr double max_sigma = (max_named_side - 1) / (2 * sigmas_in_radius);
  if (std::isnan(sigma) || sigma < 0 || sigma > max_sigma) {
    refuse(fmt::format("a Gaussian's sigma must be from 0 to {}, not {}", max_sigma, sigma));
  }
  const std::int64_t radius = std::llround(sigmas_in_radius * sigma);
  std::vector<double> line;
  for (std::int64_t i = -radius; i <= radius; ++i) {
    line.push_back(i == 0 ? 1 : std::exp(-0.5 * static_cast<double>(i * i) / (sigma * sigma)));
  }
  const double total = std::accumulate(line.begin(), line.end(), 0.0);
  std::vector<double> weights;
  weights.reserve(line.size() * line.size());
  for (const double down : line) {
    for (const double across : line) weights.push_back(down / total * (across / total));
  }
  return {std::move(weights), {line.size(), line.size()}};
}

Filter Filter::box(Index side) {
  const std::int64_t n = side;
  if (n < 1 || n > max_named_side)
    refuse(fmt::format("a box's side must be from 1 to {}, not {}", max_named_side, n));
  return {std::vector<double>(n * n, 1 / static_cast<double>(n * n)), {n, n}};
}

Filter Filter::sobel_x() { return {{1, 0, -1, 2, 0, -2, 1, 0, -1}, {3, 3}}; }
Filter Filter::sobel_y() { return {{1, 2, 1, 0, 0, 0, -1, -2, -1}, {3, 3}}; }
Filter Filter::sharpen() { return {{0, -1, 0, -1, 5, -1, 0, -1, 0}, {3, 3}}; }

const Shape& Filter::shape() const noexcept { return state_->shape; }
std::span<const double> Filter::weights() const noexcept { return state_->weights; }

}  // namespace troika
