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

/// Such as "1000,2^20" or "64..4096", which doubles, or "64..4096:4".
[[nodiscard]] std::vector<std::int64_t> parse_size_list(std::string_view list);

/// Sets of kernels, each of which holds those before it.
enum class KernelSet {
  main,   ///< Those of a comparison that names none, which takes under a minute even if it must compile them.
  large,  ///< All but the small steps between them.
  all
};

[[nodiscard]] std::vector<std::string_view> kernel_names(KernelSet set);

/// What stands for a kernel that is named without a case.
struct Defaults {
  std::string_view type;
  /// In f32 its arrays are several times a GPU's cache, yet all copies of them together stay near a gigabyte.
  std::string_view standard;
  std::string_view series;         ///< In its place, if there are sizes.
  std::string_view sweep;          ///< A list of sizes.
  std::string_view filed_under{};  ///< The kernel in its cases' names, if that is another.
};

[[nodiscard]] Defaults defaults_of(std::string_view kernel);

/// What to compare, as a user asks for it.
struct Selection {
  /// Each is KERNEL, or KERNEL/CASE, where CASE may hold the words TYPE and N. "all" means every kernel, and
  /// none the main ones, each in those of the types that it has.
  std::vector<std::string> names{};
  std::vector<std::string> types{};   ///< For TYPE. None means the kernel's default.
  std::vector<std::int64_t> sizes{};  ///< For N. None means the kernel's sweep.
  bool sweep = false;                 ///< Whether a bare KERNEL is its series even without sizes.
};

/// Each case once. Refuses types or sizes that no case takes.
[[nodiscard]] std::vector<Case> select_cases(const Selection& selection);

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

/// Out of place. All inputs have one type, which is the output's too unless that is a truth or a magnitude.
struct ElementwiseCase {
  /// How the last input lies: as the others, as one row that is broadcast, or as a transposed matrix.
  enum class Last { dense, row, transposed };

  ElementwiseOp op = ElementwiseOp::add;
  Type type = Type::f32;
  Shape shape{};
  Last last = Last::dense;
};

// Each of these leaves the two names to parse_case.

[[nodiscard]] Case matmul_case(const MatmulCase& spec);
[[nodiscard]] Case reduce_case(const ReduceCase& spec);
/// The second input holds the weights as f32, for the peers; of a separable filter, just one row's.
[[nodiscard]] Case convolve_case(const ConvolveCase& spec);
[[nodiscard]] Case fft_case(const FftCase& spec);
[[nodiscard]] Case scan_case(const ScanCase& spec);
[[nodiscard]] Case sort_case(const SortCase& spec);
/// It has no input.
[[nodiscard]] Case random_case(const RandomCase& spec);
[[nodiscard]] Case elementwise_case(const ElementwiseCase& spec);
[[nodiscard]] Case histogram_case(const HistogramCase& spec);
/// As many random indices of the first axis as it has. The type is real.
[[nodiscard]] Case take_case(Type type, const Shape& shape);

}  // namespace troika::compare
