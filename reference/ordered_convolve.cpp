#include "reference/ordered_convolve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "reference/convolve.hpp"

namespace troika::reference {
namespace {

double magnitude(double weight) { return std::abs(weight); }

/// Gives the filter the column and the row of its weights, if they are of rank one.
void find_factors(GivenFilter& filter) {
  const std::vector<double>& weights = filter.weights;
  const std::int64_t columns = filter.shape[1];
  const std::int64_t pivot = std::ranges::max_element(weights, {}, magnitude) - weights.begin();
  std::vector<double> column(filter.shape[0], 0);
  std::vector<double> row(columns, 1);
  if (weights[pivot] != 0) {
    std::copy_n(&weights[pivot - pivot % columns], columns, row.begin());
    double divisor = 0;
    for (double rest : row) {
      while (rest != 0) divisor = std::exchange(rest, std::fmod(divisor, rest));
    }
    const double unit = magnitude(weights[pivot] / divisor) <= 0x1p24 ? magnitude(divisor) : weights[pivot];
    for (double& weight : row) weight /= unit;
    for (std::int64_t j = 0; j < filter.shape[0]; ++j) {
      column[j] = weights[j * columns + pivot % columns] / row[pivot % columns];
      for (std::int64_t i = 0; i < columns; ++i) {
        const double weight = weights[j * columns + i];
        if (magnitude(column[j] * row[i] - weight) > 0x1p-50 * magnitude(weight)) return;
      }
    }
  }
  filter.column = column;
  filter.row = row;
}

void multiply_out(GivenFilter& filter) {
  for (const double down : filter.column) {
    for (const double across : filter.row) filter.weights.push_back(down * across);
  }
}

/// Moves a power of two from the row to the column, so that the row's magnitudes add up to [1/2, 1).
void balance(GivenFilter& filter) {
  const double largest = std::ranges::max(filter.row, {}, magnitude);
  if (largest == 0) return;
  double total = 0;
  for (const double weight : filter.row) total += std::ldexp(magnitude(weight), -std::ilogb(largest) - 1);
  const int exponent = std::ilogb(largest) + std::ilogb(total) + 2;
  for (double& weight : filter.row) weight = std::ldexp(weight, -exponent);
  for (double& weight : filter.column) weight = std::ldexp(weight, exponent);
}

/// Rounded, and in the order of the pixels that they meet.
template <typename Real>
std::vector<Real> taps_of(const std::vector<double>& weights, bool correlate) {
  std::vector<Real> taps(weights.size());
  std::ranges::transform(weights, taps.begin(), [](double weight) { return static_cast<Real>(weight); });
  if (!correlate) std::ranges::reverse(taps);
  return taps;
}

}  // namespace

template <typename Real>
std::vector<Real> convolve_in_order(std::span<const Real> image, const Shape& shape,
                                    const GivenFilter& filter, const ConvolveOptions& options) {
  const std::int64_t rows = filter.shape[0];
  const std::int64_t columns = filter.shape[1];
  GivenFilter full = filter;
  filter.weights.empty() ? multiply_out(full) : find_factors(full);
  if (!full.row.empty()) balance(full);
  const bool two_passes =
      !full.row.empty() && rows > 1 && columns > 1 &&
      magnitude(std::ranges::max(full.column, {}, magnitude)) <= std::numeric_limits<Real>::max();
  const std::vector<Real> taps = taps_of<Real>(two_passes ? full.row : full.weights, options.correlate);
  const std::vector<Real> column_taps =
      two_passes ? taps_of<Real>(full.column, options.correlate) : std::vector<Real>{};

  const int row_axis = shape.rank() == 4 ? 1 : 0;
  const std::int64_t height = shape[row_axis];
  const std::int64_t width = shape[row_axis + 1];
  const std::int64_t channels = shape.rank() == 2 ? 1 : shape[-1];
  const auto before = [&](std::int64_t side) { return options.correlate ? side / 2 : (side - 1) / 2; };
  const auto border_value = static_cast<Real>(options.border_value.real());

  std::vector<Real> sums(image.size());
  for (std::int64_t index = 0; index < std::ssize(sums); ++index) {
    const std::int64_t place = index / channels % (height * width);
    const auto pixel = [&](std::int64_t j, std::int64_t i) {
      const auto y = index_inside(place / width + j - before(rows), height, options.border);
      const auto x = index_inside(place % width + i - before(columns), width, options.border);
      return y && x ? image[index + (*y * width + *x - place) * channels] : border_value;
    };
    Real sum = 0;
    for (std::int64_t j = 0; j < rows; ++j) {
      if (two_passes) {
        Real along = 0;
        for (std::int64_t i = 0; i < columns; ++i) along = std::fma(taps[i], pixel(j, i), along);
        sum = std::fma(column_taps[j], along, sum);
      } else {
        for (std::int64_t i = 0; i < columns; ++i) sum = std::fma(taps[j * columns + i], pixel(j, i), sum);
      }
    }
    sums[index] = sum;
  }
  return sums;
}

template std::vector<float> convolve_in_order(std::span<const float>, const Shape&, const GivenFilter&,
                                              const ConvolveOptions&);
template std::vector<double> convolve_in_order(std::span<const double>, const Shape&, const GivenFilter&,
                                               const ConvolveOptions&);

}  // namespace troika::reference
