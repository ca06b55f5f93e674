#include "troika/reduce.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <limits>

#include "kernels/common/checks.hpp"
#include "kernels/common/version.hpp"
#include "kernels/reduce/layout.hpp"
#include "kernels/reduce/pairwise.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr Versions<ReduceProblem> run{reduce_cuda, reduce_opencl_gpu, reduce_opencl_cpu, reduce_cpu};

constexpr std::array<std::string_view, 8> op_names{"sum",      "min",    "max",    "mean",
                                                   "variance", "argmin", "argmax", "norm"};

/// Whether the result is one of the values, or its index.
bool selects(ReduceOp op) {
  return op == ReduceOp::min || op == ReduceOp::max || op == ReduceOp::argmin || op == ReduceOp::argmax;
}

Type widened_integer(Type type) {
  const bool is_signed = type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
  return is_signed ? Type::i64 : Type::u64;
}

Type arithmetic_type(Type input, ReduceOp op, Type output) {
  if (!is_integer(input)) return size_of(input) == 2 ? Type::f32 : input;
  if (op == ReduceOp::sum || selects(op)) return widened_integer(input);
  return output == Type::f32 && size_of(input) <= 2 ? Type::f32 : Type::f64;
}

/// `axis`, counted from the first.
std::optional<int> checked_axis(std::string_view operation, const Shape& shape, std::optional<int> axis) {
  if (!axis) return axis;
  if (*axis < -shape.rank() || *axis >= shape.rank()) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("{}: axis {} is out of range for shape {}", operation, *axis, to_string(shape))};
  }
  return *axis < 0 ? *axis + shape.rank() : *axis;
}

void check_output(const Checks& check, const ReduceProblem& problem, std::optional<int> axis) {
  const Array& output = problem.output;
  check.on_device("output", output);
  const Type type = reduce_type(problem.input.type(), problem.op);
  const bool may_be_f32 = !is_integer(type) && !is_complex(type) && type != Type::f32;
  if (output.type() != type && (output.type() != Type::f32 || !may_be_f32)) {
    check.refuse(fmt::format("output is {}, but the {} of {} is {}{}", name_of(output.type()),
                             problem.other ? "dot product" : name_of(problem.op),
                             name_of(problem.input.type()), name_of(type), may_be_f32 ? " or f32" : ""),
                 ErrorCode::unsupported);
  }
  if (!axis) {
    if (output.size() == 1) return;
    check.refuse(fmt::format("output has shape {}, but the result is one value", to_string(output.shape())));
  }
  const Shape shape = reduce_shape(problem.input.shape(), axis);
  const bool keeps_axis = output.rank() == problem.input.rank() && output.shape()[*axis] == 1 &&
                          reduce_shape(output.shape(), axis) == shape;
  if (!keeps_axis) check.has_shape("output", output, shape);
  check.writable("output", output);
}

void reduce_nothing(const Checks& check, const Queue& queue, const ReduceProblem& problem) {
  if (selects(problem.op)) check.refuse("an empty array or axis has no minimum or maximum");
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  if (problem.op == ReduceOp::sum || problem.op == ReduceOp::norm) {
    fill(queue, 0, problem.output);
  } else {
    fill(queue, std::complex{nan, is_complex(problem.output.type()) ? nan : 0}, problem.output);
  }
}

/// Completes and runs a problem whose operands have been checked.
void solve(const Checks& check, const Queue& queue, ReduceProblem problem, std::optional<int> axis, int ddof,
           bool reproducible) {
  const DefaultFloatModes modes;
  check_output(check, problem, axis);
  const Array& input = problem.input;
  problem.arithmetic = arithmetic_type(input.type(), problem.op, problem.output.type());
  if ((problem.arithmetic == Type::f64 || problem.arithmetic == Type::c64) &&
      !queue.device().info().has_f64) {
    const bool f32_would_do = arithmetic_type(input.type(), problem.op, Type::f32) == Type::f32;
    check.refuse(fmt::format("this needs f64 arithmetic, which {} lacks; {}", queue.device().info().id,
                             f32_would_do ? "make the output f32" : "use f32 data or another device"),
                 ErrorCode::unsupported);
  }
  if (reproducible) {
    check.can_reproduce();
    // Extremes, indices and sums of integers are exact in any order.
    problem.pairwise = !selects(problem.op) && !is_integer(problem.arithmetic);
    problem.unsigned_zero = selects(problem.op) && !is_integer(problem.output.type());
  }
  const std::int64_t count = axis ? input.shape()[*axis] : input.size();
  if (count == 0) return reduce_nothing(check, queue, problem);
  if (problem.output.size() == 0) return;
  problem.divisor = std::max<std::int64_t>(count - ddof, 0);

  std::optional<Array> overlapping;
  const bool writes_early = problem.output.size() > 1 || problem.pairwise;
  if (writes_early && (may_overlap(problem.output, input) ||
                       (problem.other && may_overlap(problem.output, *problem.other)))) {
    overlapping = problem.output;
    problem.output = queue.scratch(overlapping->type(), overlapping->shape());
  }
  if (problem.pairwise) {
    reduce_pairwise(queue, problem, axis);
  } else {
    problem.layout = lay_out(problem, axis);
    run(queue, problem);
  }
  if (overlapping) copy(queue, problem.output, *overlapping);
}

}  // namespace
}  // namespace kernels

std::string_view name_of(ReduceOp op) {
  if (op < ReduceOp::sum || op > ReduceOp::norm) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("reduce: op {} is not a ReduceOp", static_cast<int>(op))};
  }
  return kernels::op_names[static_cast<int>(op)];
}

ReduceOp parse_reduce_op(std::string_view name) {
  const auto* found = std::ranges::find(kernels::op_names, name);
  if (found == kernels::op_names.end()) {
    throw Error{ErrorCode::invalid_argument, fmt::format("unknown reduction '{}'; use one of {}", name,
                                                         fmt::join(kernels::op_names, ", "))};
  }
  return static_cast<ReduceOp>(found - kernels::op_names.begin());
}

Shape reduce_shape(const Shape& shape, std::optional<int> axis) {
  axis = kernels::checked_axis("reduce_shape", shape, axis);
  if (!axis) return {};
  std::array<std::int64_t, max_rank> kept{};
  std::copy(shape.begin() + *axis + 1, shape.end(), std::copy_n(shape.begin(), *axis, kept.begin()));
  return Shape{std::span{kept}.first(shape.rank() - 1)};
}

Type reduce_type(Type input, ReduceOp op) {
  const std::string_view name = name_of(op);
  if (is_complex(input) && op != ReduceOp::sum && op != ReduceOp::mean) {
    throw Error{ErrorCode::unsupported,
                fmt::format("reduce: {} needs real input, but it is {}; complex numbers "
                            "have a sum, a mean and a dot product",
                            name, name_of(input))};
  }
  if (op == ReduceOp::argmin || op == ReduceOp::argmax) return Type::i64;
  if (!is_integer(input) || kernels::selects(op)) return input;
  return op == ReduceOp::sum ? kernels::widened_integer(input) : Type::f64;
}

Type dot_type(Type input) { return reduce_type(input, ReduceOp::sum); }

void reduce(const Queue& queue, const Array& input, const Array& output, const ReduceOptions& options) {
  const TraceRange range{queue, "reduce"};
  const kernels::Checks check{"reduce", queue};
  check.on_device("input", input);
  const int ddof = options.op == ReduceOp::variance ? options.ddof : 0;
  if (ddof < 0) check.refuse(fmt::format("ddof is {}, but it cannot be negative", ddof));
  kernels::solve(check, queue, {.input = input, .output = output, .op = options.op},
                 kernels::checked_axis("reduce", input.shape(), options.axis), ddof, options.reproducible);
}

void dot(const Queue& queue, const Array& a, const Array& b, const Array& output, const DotOptions& options) {
  const TraceRange range{queue, "dot"};
  const kernels::Checks check{"dot", queue};
  check.on_device("a", a);
  check.on_device("b", b);
  if (a.type() != b.type()) {
    check.refuse(fmt::format("a is {}, but b is {}; convert one with troika::copy", name_of(a.type()),
                             name_of(b.type())));
  }
  if (a.shape() != b.shape()) {
    check.refuse(fmt::format("a has shape {}, but b has shape {}; broadcast_to can make them equal",
                             to_string(a.shape()), to_string(b.shape())));
  }
  const bool conjugate = options.conjugate && is_complex(a.type());
  kernels::solve(check, queue,
                 {.input = a, .output = output, .op = ReduceOp::sum, .other = b, .conjugate = conjugate},
                 kernels::checked_axis("dot", a.shape(), options.axis), 0, options.reproducible);
}

}  // namespace troika
