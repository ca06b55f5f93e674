#include "troika/elementwise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/elementwise/problem.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

using Op = ElementwiseOp;

/// What some values ask of an arithmetic. A number on the host adapts to the arrays' precision.
struct Needs {
  bool has_array = false;
  bool floating = false;
  bool complex = false;
  bool beyond_f32 = false;
  bool beyond_i32 = false;
  bool beyond_i64 = false;
  bool negative = false;

  void add(Type type) {
    has_array = true;
    floating |= !is_integer(type);
    complex |= is_complex(type);
    beyond_f32 |= is_integer(type) ? size_of(type) >= 4 : real_type(type) == Type::f64;
    beyond_i32 |= type == Type::u32 || size_of(type) == 8;
    beyond_i64 |= type == Type::u64;
    negative |= type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
  }

  void add(const Operand& operand) {
    const Scalar* number = operand.scalar();
    if (number == nullptr) return add(operand.array()->type());
    floating |= !number->is_integer();
    complex |= number->is_complex();
    beyond_i32 |= number->real() < INT32_MIN || number->real() > INT32_MAX;
    beyond_i64 |= number->real() > INT64_MAX;
    negative |= number->real() < 0;
  }
};

bool needs_reals(Op op) {
  return op == Op::divide || (op >= Op::sqrt && op <= Op::hypot) || op == Op::unit_phase;
}

bool orders(Op op) {
  return op == Op::minimum || op == Op::maximum || (op >= Op::less && op <= Op::greater_equal);
}

Needs needs_of(std::span<const Operand> values) {
  Needs needs;
  for (const Operand& value : values) needs.add(value);
  return needs;
}

Type choose_arithmetic(const Checks& check, Op op, const Needs& inputs, Type output) {
  Needs all = inputs;
  if (!compares(op)) all.add(output);
  if (inputs.complex && !is_complex(output) && !compares(op) && op != Op::abs) {
    check.refuse(fmt::format("the result is complex, and an output of {} would lose its imaginary parts",
                             name_of(output)));
  }
  if ((all.complex && (orders(op) || op == Op::hypot)) || (compares(op) && is_complex(output))) {
    const bool blames_input = inputs.complex && (orders(op) || op == Op::hypot);
    check.refuse(fmt::format("{} is complex, but must be real", blames_input ? "an input" : "output"),
                 ErrorCode::unsupported);
  }
  if (all.floating || needs_reals(op)) {
    const Type real = all.beyond_f32 || !all.has_array ? Type::f64 : Type::f32;
    return all.complex ? complex_type(real) : real;
  }
  if (inputs.beyond_i64 && inputs.negative && (orders(op) || compares(op))) {
    check.refuse("no integer type holds both u64 and signed values; convert one with troika::copy",
                 ErrorCode::unsupported);
  }
  return all.beyond_i32 ? Type::i64 : Type::i32;
}

std::string_view name_of_input(Op op, std::size_t index) {
  constexpr std::array<std::string_view, 4> names{"condition", "a", "b", "c"};
  return names[op == Op::where ? index : index + 1];
}

/// Whether each index names the same bytes in two views of one shape.
bool are_same_elements(const Array& first, const Array& second) {
  for (int axis = 0; axis < first.rank(); ++axis) {
    if (first.shape()[axis] > 1 && first.strides()[axis] != second.strides()[axis]) return false;
  }
  return first.buffer() == second.buffer() && first.offset() == second.offset() &&
         size_of(first.type()) == size_of(second.type());
}

/// An input in the output's shape. One that the output would overwrite before it is read is saved first.
Operand spread(const Queue& queue, const Operand& input, const Array& output) {
  const Array* array = input.array();
  if (array == nullptr) return input;
  const Array view = array->shape() == output.shape() ? *array : array->broadcast_to(output.shape());
  if (!may_overlap(view, output) || are_same_elements(view, output)) return view;
  return packed_copy(queue, *array).broadcast_to(output.shape());
}

}  // namespace
}  // namespace kernels

Shape broadcast_shape(const Shape& first, const Shape& second) {
  const Shape& longer = first.rank() > second.rank() ? first : second;
  std::vector<std::int64_t> extents{longer.begin(), longer.end()};
  for (int axis = -std::min(first.rank(), second.rank()); axis < 0; ++axis) {
    if (first[axis] != second[axis] && first[axis] != 1 && second[axis] != 1) {
      kernels::Checks{"broadcast_shape"}.refuse(
          fmt::format("shapes {} and {} do not broadcast together", to_string(first), to_string(second)));
    }
    extents.end()[axis] = first[axis] == 1 ? second[axis] : first[axis];
  }
  return Shape{extents};
}

void elementwise(const Queue& queue, ElementwiseOp op, std::span<const Operand> inputs, const Array& output) {
  const std::string_view name = name_of(op);
  const TraceRange range{queue,
                         name.data()};  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal.
  const kernels::Checks check{name, queue};
  if (std::ssize(inputs) != input_count(op)) {
    check.refuse(fmt::format("it takes {} input(s), but got {}", input_count(op), inputs.size()));
  }
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (const Array* array = inputs[i].array()) {
      check.on_device(kernels::name_of_input(op, i), *array);
      check.broadcasts(kernels::name_of_input(op, i), *array, "output", output.shape());
    }
  }
  check.on_device("output", output);
  check.writable("output", output);
  const std::size_t conditions = op == ElementwiseOp::where ? 1 : 0;
  if (kernels::needs_of(inputs.first(conditions)).complex)
    check.refuse("condition is complex, but must be real", ErrorCode::unsupported);
  const kernels::Needs needs = kernels::needs_of(inputs.subspan(conditions));
  kernels::ElementwiseProblem problem{op, kernels::choose_arithmetic(check, op, needs, output.type()),
                                      needs.beyond_i64, output};
  check.has_arithmetic(problem.arithmetic);
  if (output.size() == 0) return;

  for (std::size_t i = 0; i < inputs.size(); ++i)
    problem.inputs[i] = kernels::spread(queue, inputs[i], output);
  kernels::launch_elementwise(queue, problem);
}

}  // namespace troika
