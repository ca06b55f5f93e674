#include "kernels/matmul/tuned.hpp"

#include "kernels/matmul/tuning_class.hpp"
#include "troika/tuning.hpp"

namespace troika::kernels {
namespace {

/// What the version lists for a class. A type of its own keeps its keys in Device::cached apart from all
/// others.
struct Listed {
  std::vector<std::string> variants;
};

}  // namespace

std::string tuned_variant(const Device& device, const MatmulProblem& problem) {
  if (problem.batch != 1 || !has_tuning(device)) return {};
  const std::int64_t side = matmul_class_side(problem.m, problem.n, problem.k);
  if (side == 0) return {};
  const std::string name = matmul_class(problem.type, problem.precision, side);
  std::string variant = find_tuning(device, matmul_operation, name);
  if (variant.empty()) return {};

  // The file may come from another release, or have been edited, or name a kernel that is not reproducible.
  const auto listed = device.cached<Listed>(problem.reproducible ? name + " reproducible" : name, [&] {
    return Listed{matmul_version(device.info())
                      .variants(device.info(), problem.type, problem.precision, problem.reproducible)};
  });
  if (std::ranges::find(listed->variants, variant) == listed->variants.end()) return {};
  return variant;
}

}  // namespace troika::kernels
