#include "kernels/convolve/factors.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace troika::kernels {
namespace {

/// Four weights that were each rounded once, and the three roundings of the test itself.
constexpr double tolerance = 4 * std::numeric_limits<double>::epsilon();
constexpr double largest_exact_float = 1 << std::numeric_limits<float>::digits;

double magnitude(double weight) { return std::abs(weight); }

int exponent_of(double value) {
  int exponent = 0;
  std::frexp(value, &exponent);
  return exponent;
}

/// The largest number that all of `values` are whole multiples of. Euclid's algorithm is exact in doubles.
double common_divisor(std::span<const double> values) {
  double divisor = 0;
  for (double value : values) {
    while (value != 0) divisor = std::exchange(value, std::fmod(divisor, value));
  }
  return std::abs(divisor);
}

}  // namespace

std::optional<Factors> factors_of(std::span<const double> weights, std::size_t columns) {
  const std::size_t rows = weights.size() / columns;
  const auto largest = std::ranges::max_element(weights, {}, magnitude);
  if (*largest == 0) return Factors{std::vector<double>(rows, 0), std::vector<double>(columns, 1)};

  const auto pivot = static_cast<std::size_t>(largest - weights.begin());
  const std::span<const double> pivot_row = weights.subspan(pivot / columns * columns, columns);
  const double divisor = common_divisor(pivot_row);
  const double unit = std::abs(*largest) / divisor <= largest_exact_float ? divisor : *largest;

  Factors factors;
  for (const double weight : pivot_row) factors.row.push_back(weight / unit);
  for (std::size_t j = 0; j < rows; ++j) {
    const std::span<const double> row = weights.subspan(j * columns, columns);
    const double scale = row[pivot % columns] / factors.row[pivot % columns];
    for (std::size_t i = 0; i < columns; ++i) {
      if (std::abs(scale * factors.row[i] - row[i]) > tolerance * std::abs(row[i])) return std::nullopt;
    }
    factors.column.push_back(scale);
  }
  return factors;
}

Factors balanced(Factors factors) {
  // Scaled so as not to overflow. A long double would round differently from one processor to another.
  const int scale = exponent_of(std::ranges::max(factors.row, {}, magnitude));
  double total = 0;
  for (const double weight : factors.row) total += std::ldexp(std::abs(weight), -scale);
  const int exponent = scale + exponent_of(total);
  for (double& weight : factors.row) weight = std::ldexp(weight, -exponent);
  for (double& weight : factors.column) weight = std::ldexp(weight, exponent);
  return factors;
}

std::vector<double> multiplied_out(const Factors& factors) {
  std::vector<double> weights;
  weights.reserve(factors.column.size() * factors.row.size());
  for (const double down : factors.column) {
    for (const double across : factors.row) weights.push_back(down * across);
  }
  return weights;
}

}  // namespace troika::kernels
