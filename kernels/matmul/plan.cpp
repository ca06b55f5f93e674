#include "kernels/matmul/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/common/arithmetic.hpp"
#include "kernels/matmul/operands.hpp"

namespace troika::kernels {
namespace {

/// What one more kernel adds, however little it does.
constexpr double launch_cycles = 7000;
/// Bytes a cycle for each multiprocessor: from memory, and to and from the cache in which slices mostly stay.
constexpr double memory_rate = 12;
constexpr double cache_rate = 20;
/// The slices' sums may take this much workspace beyond the size of C.
constexpr double slice_bytes = 24 << 20;
/// Every kernel's depth divides this.
constexpr int slice_unit = 64;
constexpr int most_blocks_a_unit = 8;
/// With fewer terms, true f32 rounds so seldom that split products would not be within twice its error.
constexpr int least_split_depth = 256;

struct Estimate {
  MatmulPlan plan{};
  double cycles = std::numeric_limits<double>::infinity();
};

double real(std::int64_t count) { return static_cast<double>(count); }
double bytes_of(Type type) { return static_cast<double>(size_of(type)); }

/// Tensor cores add in an order of their own.
bool is_reproducible(const MatmulVariant& variant) { return variant.method == MatmulMethod::fma; }

bool takes(const MatmulVariant& variant, const MatmulProblem& problem) {
  if (problem.reproducible) return is_reproducible(variant);
  if (variant.method == MatmulMethod::fma) return true;
  if (problem.k < (variant.precision == Precision::split ? least_split_depth : 1)) return false;
  // The copy engine's coordinates have 32 bits, and reach a little past the edges.
  constexpr std::int64_t most = std::int64_t{1} << 28;
  return variant.method == MatmulMethod::mma ||
         std::max({problem.m, problem.n, problem.k, problem.batch}) <= most;
}

/// Finds the best count of slices for each variant that it is shown.
class Planner {
 public:
  Planner(const MatmulProblem& problem, const DeviceInfo& device)
      : problem_{&problem},
        a_{left_lines(problem)},
        b_{right_lines(problem)},
        units_{std::max(device.units, 1)},
        entries_{real(problem.batch) * real(problem.m) * real(round_up(problem.n, 4))},
        memory_cycles_{(a_.bytes() + b_.bytes() + entries_ * bytes_of(problem.result_type)) /
                       (memory_rate * units_)} {}

  void consider(const MatmulVariant& variant) {
    if (variant.method != MatmulMethod::fma) return consider(variant, true, 1);
    const double slowdown = unaligned_slowdown(a_) * unaligned_slowdown(b_);
    consider(variant, false, slowdown);
    if (slowdown > 1 && problem_->k > 0) consider(variant, true, 1);
  }

  [[nodiscard]] const MatmulPlan& best() const { return best_.plan; }

 private:
  static double unaligned_slowdown(const OperandLines& operand) {
    if (operand.layout.aligned != 0) return 1;
    return operand.along_k ? 1.12 : 1.08;
  }

  void consider(const MatmulVariant& variant, bool repacks, double slowdown) {
    const std::int64_t tiles = divide_up(problem_->m, std::int64_t{variant.rows} * variant.cluster) *
                               variant.cluster * divide_up(problem_->n, variant.columns) * problem_->batch;
    const double before = repacks ? repacking_cycles({&variant, 1, problem_->k, true}) : 0;
    const double step_cycles = slowdown * variant.rows * variant.columns / variant.costs.rate;
    const double least =
        before + std::max(real(tiles) * real(problem_->k) * step_cycles / units_, memory_cycles_);
    if (least >= best_.cycles) return;

    const auto estimate = [&](std::int64_t slices, std::int64_t depth, double after) {
      const double busy = busy_cycles(variant.costs, divide_up(tiles * slices, units_),
                                      step_cycles * real(round_up(depth, variant.depth)));
      const double cycles = before + std::sqrt(busy * busy + memory_cycles_ * memory_cycles_) + after;
      if (cycles < best_.cycles) best_ = {{&variant, slices, depth, repacks}, cycles};
    };
    estimate(1, problem_->k, 0);
    if (problem_->reproducible) return;

    // The counts worth trying are those that just fill the device so many times.
    const double sum_bytes = entries_ * bytes_of(sum_type(problem_->type));
    const double room = slice_bytes + entries_ * bytes_of(problem_->result_type);
    std::int64_t last = 1;
    for (int blocks = 1; blocks <= most_blocks_a_unit && problem_->k > slice_unit; ++blocks) {
      const std::int64_t wanted = std::int64_t{blocks} * units_ / tiles;
      if (wanted <= last) continue;
      last = wanted;
      const std::int64_t depth = round_up(divide_up(problem_->k, wanted), slice_unit);
      const std::int64_t slices = divide_up(problem_->k, depth);
      const double after = launch_cycles + 2 * real(slices) * sum_bytes / (cache_rate * units_);
      if (real(slices) * sum_bytes > room || least + after >= best_.cycles) break;
      estimate(slices, depth, after);
    }
  }

  /// The time of a multiprocessor that gets `blocks` blocks, each of which would take `cycles` at its full
  /// rate.
  static double busy_cycles(const TileCosts& costs, std::int64_t blocks, double cycles) {
    // Two blocks that start together end together, so the last round's also arrive in pairs.
    if (costs.blocks == 2 && blocks > 2) blocks = round_up(blocks, 2);
    const std::int64_t last_round = blocks % costs.blocks;
    const double idle =
        last_round == 0 ? 0 : (costs.alone - 1) * real(costs.blocks - last_round) / (costs.blocks - 1);
    return (real(blocks) + idle) * cycles + real(divide_up(blocks, costs.blocks)) * costs.start;
  }

  [[nodiscard]] double repacking_cycles(const MatmulPlan& plan) const {
    const double bytes =
        (needs_repacking(a_, plan) ? a_.bytes() : 0) + (needs_repacking(b_, plan) ? b_.bytes() : 0);
    if (bytes == 0) return 0;
    const bool splits = plan.variant->precision == Precision::split;
    return (splits ? 3 : 1) * launch_cycles + (splits ? 2.5 : 2) * bytes / (memory_rate * units_);
  }

  const MatmulProblem* problem_;
  OperandLines a_;
  OperandLines b_;
  int units_;
  double entries_;
  double memory_cycles_;
  Estimate best_;
};

}  // namespace

bool MatmulVariants::offers(const MatmulVariant& variant, const DeviceInfo& device, Type type,
                            Precision precision) const {
  return variant.type == type && (variant.precision == Precision::full || variant.precision == precision) &&
         device.compute_capability >= variant.least_capability && runs_on(variant, device);
}

std::vector<std::string> MatmulVariants::names(const DeviceInfo& device, Type type, Precision precision,
                                               bool reproducible) const {
  std::vector<std::string> names;
  for (const MatmulVariant& variant : all) {
    if (offers(variant, device, type, precision) && (!reproducible || is_reproducible(variant))) {
      names.push_back(variant.name);
    }
  }
  return names;
}

bool MatmulVariants::has_precision(const DeviceInfo& device, Precision precision) const {
  return std::ranges::any_of(all, [&](const MatmulVariant& variant) {
    return variant.precision == precision && offers(variant, device, Type::f32, precision);
  });
}

MatmulPlan plan_matmul(const MatmulVariants& variants, const MatmulProblem& problem,
                       const DeviceInfo& device) {
  Planner planner{problem, device};
  for (const std::string_view name : {problem.variant, std::string_view{}}) {
    for (const MatmulVariant& variant : variants.all) {
      if (variants.offers(variant, device, problem.type, problem.precision) &&
          (name.empty() || name == variant.name) && takes(variant, problem)) {
        planner.consider(variant);
      }
    }
    if (planner.best().variant != nullptr) return planner.best();
  }
  throw Error{
      ErrorCode::unsupported,
      "matmul: " + device.id + " has too little local memory, or too small a work-group, for every kernel"};
}

}  // namespace troika::kernels
