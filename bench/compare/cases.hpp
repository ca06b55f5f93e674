// The built-in cases, and their names.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/compare/case.hpp"

namespace troika::compare {

/// The case called KERNEL/CASE, such as "matmul/f32-3000x2000x1000". It costs nothing until its data is made.
[[nodiscard]] Case parse_case(std::string_view full_name);

/// What `troika compare` runs for each of these kernels, or for every kernel if none is named.
[[nodiscard]] std::vector<Case> standard_cases(const std::vector<std::string>& kernels);

/// `batch` products of (m, k) and (k, n), whose results have the inputs' type.
struct MatmulCase {
  std::int64_t m = 1;
  std::int64_t n = 1;
  std::int64_t k = 1;
  std::int64_t batch = 1;
  Type type = Type::f32;  ///< A real one.
  Precision precision = Precision::full;
  bool transposes_a = false;  ///< Whether `a` lies in memory as (k, m).
  bool transposes_b = false;  ///< Whether `b` lies in memory as (n, k).
};

/// Out of place, and forward unless it is a filter. The operands' first axis is the batch.
struct FftCase {
  Type type = Type::c32;  ///< The signal's.
  Shape lengths{};
  std::int64_t batch = 1;
  bool is_filter =
      false;  ///< Of c32 along one axis. The second input is the response, which the batch shares.
};

// Each of these leaves the two names to parse_case.

[[nodiscard]] Case matmul_case(const MatmulCase& spec);
[[nodiscard]] Case reduce_case(const ReduceCase& spec);
/// The second input holds the weights as f32, for the peers; of a separable filter, just one row's.
[[nodiscard]] Case convolve_case(const ConvolveCase& spec);
[[nodiscard]] Case fft_case(const FftCase& spec);

}  // namespace troika::compare
