#include <fmt/core.h>

#include "bench/compare/cases.hpp"
#include "bench/tune/targets.hpp"
#include "kernels/matmul/tuning_class.hpp"

namespace troika::tune {
namespace {

/// Middling products first: they are common, their tiles matter most, and any device can time them.
constexpr std::array<std::int64_t, 5> sides{1024, 2048, 512, 4096, 256};
static_assert(std::ranges::is_permutation(sides, kernels::matmul_class_sides));

struct Family {
  Type type;
  Precision precision;
};

constexpr auto families = std::to_array<Family>({{Type::f32, Precision::full},
                                                 {Type::f64, Precision::full},
                                                 {Type::f16, Precision::full},
                                                 {Type::bf16, Precision::full},
                                                 {Type::f32, Precision::tf32},
                                                 {Type::f32, Precision::split}});

Target target_for(const Device& device, const Family& family, std::int64_t side) {
  const auto product = [&](std::int64_t m, std::int64_t n, std::int64_t k) {
    compare::Case subject =
        compare::matmul_case({.m = m, .n = n, .k = k, .type = family.type, .precision = family.precision});
    subject.name = fmt::format("{}x{}x{}", m, n, k);
    return subject;
  };
  return {.operation = std::string{kernels::matmul_operation},
          .problem_class = kernels::matmul_class(family.type, family.precision, side),
          .family = fmt::format("{}-{}", name_of(family.type), name_of(family.precision)),
          .variants = matmul_variants(device, family.type, family.precision),
          .probe = product(256, 256, 256),
          .typical = product(side, side, side),
          .awkward = product(side * 5 / 4 + 1, side * 7 / 8 + 3, side - 5),
          .run = [family](const Queue& queue, const compare::Operands& operands, const std::string& variant) {
            matmul(queue, operands.inputs[0], operands.inputs[1], operands.output,
                   {.precision = family.precision, .variant = variant});
          }};
}

}  // namespace

std::vector<Target> matmul_targets(const Device& device, std::optional<Type> only) {
  // A complex product is made of real ones.
  if (only) only = real_type(*only);
  std::vector<Target> targets;
  for (const std::int64_t side : sides) {
    for (const Family& family : families) {
      if (only.value_or(family.type) != family.type) continue;
      if (family.type == Type::f64 && !device.info().has_f64) continue;
      if (matmul_precision(device, family.precision) != family.precision) continue;
      targets.push_back(target_for(device, family, side));
    }
  }
  return targets;
}

}  // namespace troika::tune
