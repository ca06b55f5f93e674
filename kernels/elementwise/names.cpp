// Each operation's name, and its function of that name.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "kernels/common/checks.hpp"
#include "kernels/elementwise/job.h"
#include "troika/elementwise.hpp"

namespace troika {
namespace {

#define NAME(name) std::string_view{#name},
constexpr std::array names{FOR_EACH_OPERATION(NAME)};

#define CHECK_NUMBER(name) static_assert(op_##name == static_cast<int>(ElementwiseOp::name));
FOR_EACH_OPERATION(CHECK_NUMBER)

}  // namespace

std::string_view name_of(ElementwiseOp op) {
  const auto index = static_cast<std::size_t>(op);
  if (index >= names.size())
    kernels::Checks{"elementwise"}.refuse(fmt::format("{} is no ElementwiseOp", static_cast<int>(op)));
  return names[index];
}

ElementwiseOp parse_elementwise_op(std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    kernels::Checks{"elementwise"}.refuse(
        fmt::format("there is no operation '{}'; choose from {}", name, fmt::join(names, ", ")));
  }
  return static_cast<ElementwiseOp>(found - names.begin());
}

int input_count(ElementwiseOp op) {
  using enum ElementwiseOp;
  (void)name_of(op);
  if (op == fma || op == where) return 3;
  return (op >= abs && op <= tanh) || op == conjugate || op == unit_phase ? 1 : 2;
}

#define OF_ONE(name)                                                     \
  void name(const Queue& queue, const Operand& a, const Array& output) { \
    elementwise(queue, ElementwiseOp::name, {a}, output);                \
  }
#define OF_TWO(name)                                                                       \
  void name(const Queue& queue, const Operand& a, const Operand& b, const Array& output) { \
    elementwise(queue, ElementwiseOp::name, {a, b}, output);                               \
  }

// clang-format off
OF_ONE(abs) OF_ONE(sqrt) OF_ONE(exp) OF_ONE(log) OF_ONE(tanh) OF_ONE(conjugate) OF_ONE(unit_phase)
OF_TWO(add) OF_TWO(subtract) OF_TWO(multiply) OF_TWO(divide) OF_TWO(minimum) OF_TWO(maximum) OF_TWO(hypot)
OF_TWO(equal) OF_TWO(not_equal) OF_TWO(less) OF_TWO(less_equal) OF_TWO(greater) OF_TWO(greater_equal)

void fma(const Queue& queue, const Operand& a, const Operand& b, const Operand& c, const Array& output) {
  // clang-format on
  elementwise(queue, ElementwiseOp::fma, {a, b, c}, output);
}

void where(const Queue& queue, const Operand& condition, const Operand& a, const Operand& b,
           const Array& output) {
  elementwise(queue, ElementwiseOp::where, {condition, a, b}, output);
}

}  // namespace troika
