#include "troika/reduce.hpp"

#include <fmt/core.h>

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

ReduceOptions parse_options(const ReduceArguments& arguments) {
  ReduceOptions options{.op = parse_reduction(arguments.op), .reproducible = arguments.reproducible};
  const bool is_dot = arguments.op == "dot";
  if (is_dot && arguments.other.empty()) refuse("--op dot needs a second file");
  if (!is_dot && !arguments.other.empty())
    refuse("only --op dot takes a second file, such as '" + arguments.other + "'");
  if (!is_dot && arguments.conjugate) refuse("--conjugate needs --op dot");
  if (!arguments.axis.empty()) options.axis = parse_number<int>("--axis", arguments.axis);
  if (!arguments.ddof.empty()) {
    if (options.op != ReduceOp::variance) refuse("--ddof needs --op var");
    options.ddof = parse_number<int>("--ddof", arguments.ddof);
  }
  return options;
}

/// What the inputs are converted to. Integers stay integers wherever one type holds them all.
Type common_type(const ReduceArguments& arguments, const NamedArray& x, const NamedArray& y) {
  const Type first = x.array.type();
  const Type second = y.array.type();
  if (arguments.type.empty() && is_integer(first) && is_integer(second)) {
    if (first == second) return first;
    if (dot_type(first) == dot_type(second)) return dot_type(first);
    if (first != Type::u64 && second != Type::u64) return Type::i64;
  }
  return common_floating_type(arguments, x, y);
}

/// NumPy's, but the sums of f16 and bf16 are f32 and stay so. Rounded to f16, most would be infinite.
Type result_type(Type input, ReduceOp op) {
  const Type type = reduce_type(input, op);
  const bool is_half = type == Type::f16 || type == Type::bf16;
  return is_half && op != ReduceOp::min && op != ReduceOp::max ? Type::f32 : type;
}

Shape result_shape(const NamedArray& x, const NamedArray& y, std::optional<int> axis) {
  const Shape& shape = x.array.shape();
  if (y.array.shape() != shape) {
    refuse(fmt::format("'{}' has shape {} and '{}' has {}, but a dot product needs equal shapes", x.path,
                       to_string(shape), y.path, to_string(y.array.shape())));
  }
  if (axis) checked_axis(x.path, shape, *axis);
  return reduce_shape(shape, axis);
}

}  // namespace

void run_reduce(const ReduceArguments& arguments) {
  const ReduceOptions options = parse_options(arguments);
  NamedArray x = read_array(arguments, arguments.input);
  std::optional<NamedArray> y;
  if (!arguments.other.empty()) y = read_array(arguments, arguments.other);
  const Type type = common_type(arguments, x, y ? *y : x);
  const Type result = result_type(type, options.op);
  const Shape shape = result_shape(x, y ? *y : x, options.axis);
  check_result(arguments, result, shape);

  Work work = y ? dot_work(type, x.array.shape(), options.axis)
                : reduce_work(options.op, type, x.array.shape(), options.axis);
  if (result == Type::f64) work.type = result;
  const Executor executor{arguments, work};
  executor.check_arithmetic(type);
  executor.check_arithmetic(result);
  const Queue& queue = executor.queue();
  const Array input = upload(queue, x.array, type);
  const Array output{queue.device(), result, shape};
  executor.run([&](const auto& on) {
    if (y) {
      dot(on, input, upload(queue, y->array, type), output,
          {.axis = options.axis, .conjugate = arguments.conjugate, .reproducible = arguments.reproducible});
    } else {
      reduce(on, input, output, options);
    }
  });
  deliver(arguments, queue, output);
}

}  // namespace troika::cli
