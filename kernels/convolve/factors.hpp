// Filters of rank one.
#pragma once

#include <optional>
#include <span>
#include <vector>

namespace troika::kernels {

/// Weight (j, i) is column[j] * row[i].
struct Factors {
  std::vector<double> column;
  std::vector<double> row;
};

/// The factors of row-major `weights`, if they give back every weight to within a few roundings of its own
/// size. Weights that are small integers, or those times a power of two, are factored exactly.
[[nodiscard]] std::optional<Factors> factors_of(std::span<const double> weights, std::size_t columns);

/// The same products, with a power of two moved so that the magnitudes in `row` add up to less than 1 and at
/// least a half. A pass along the rows then stays within the range of the pixels.
[[nodiscard]] Factors balanced(Factors factors);

[[nodiscard]] std::vector<double> multiplied_out(const Factors& factors);

}  // namespace troika::kernels
