#include "troika/scan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/scan/problem.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr Versions<ScanProblem> run{scan_cuda, scan_opencl_gpu, scan_opencl_cpu, scan_cpu};

void check_output(const Checks& check, const Array& input, const Array& output, bool has_axis) {
  check.on_device("output", output);
  const Type type = scan_type(input.type());
  if (output.type() != type && output.type() != input.type()) {
    const std::string wrapping =
        type == input.type() ? "" : fmt::format(", or {} if they are to wrap", name_of(input.type()));
    check.refuse(fmt::format("output is {}, but the running sums of {} are {}{}", name_of(output.type()),
                             name_of(input.type()), name_of(type), wrapping),
                 ErrorCode::unsupported);
  }
  if (has_axis || output.shape() != Shape{input.size()}) check.has_shape("output", output, input.shape());
  check.writable("output", output);
}

Type arithmetic_type(Type output) {
  if (!is_integer(output)) return output;
  return size_of(output) == 8 ? Type::u64 : Type::u32;
}

/// Scans the elements in row-major order as an array of shape `lines`, along its middle axis. Views that the
/// kernels cannot take pass through scratch memory.
void scan_lines(const Queue& queue, const Array& input, const Array& output, const Shape& lines,
                bool exclusive) {
  const bool is_in_place =
      input.buffer() == output.buffer() && input.offset() == output.offset() && input.type() == output.type();
  const bool is_overwritten = output.is_contiguous() && !is_in_place && may_overlap(input, output);
  const Array source = is_overwritten ? packed_copy(queue, input) : contiguous(queue, input);
  const Array target = output.is_contiguous() ? output : queue.scratch(output.type(), output.shape());
  run(queue, {source.reshaped(lines), target.reshaped(lines), exclusive, arithmetic_type(output.type())});
  if (!output.is_contiguous()) copy(queue, target, output);
}

/// The other axes may be taken in any order. In the output's own, a transposed array needs no copy.
void scan_axis(const Queue& queue, const Array& input, const Array& output, int axis, bool exclusive) {
  std::vector<int> order(input.rank());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](int which) { return std::abs(output.strides()[which]); });
  const std::int64_t length = input.shape()[axis];
  std::int64_t outer = 1;
  for (int i = 0; order[i] != axis; ++i) outer *= input.shape()[order[i]];
  // Lines of one value may as well be the columns of one slab.
  if (length == 1) outer = 1;
  scan_lines(queue, input.permuted(order), output.permuted(order),
             {outer, length, input.size() / outer / length}, exclusive);
}

}  // namespace
}  // namespace kernels

Type scan_type(Type input) {
  if (input == Type::f32 || input == Type::f64) return input;
  if (input == Type::i8 || input == Type::i16 || input == Type::i32 || input == Type::i64) return Type::i64;
  if (is_integer(input)) return Type::u64;
  kernels::Checks{"scan"}.refuse(
      fmt::format("input is {}, but only integers, f32 and f64 are supported{}", name_of(input),
                  is_complex(input) ? "" : "; convert it with troika::copy"),
      ErrorCode::unsupported);
}

void scan(const Queue& queue, const Array& input, const Array& output, const ScanOptions& options) {
  const TraceRange range{queue, "scan"};
  const DefaultFloatModes modes;
  const kernels::Checks check{"scan", queue};
  check.on_device("input", input);
  const std::optional<int> axis = options.axis;
  if (axis && (*axis < -input.rank() || *axis >= input.rank())) {
    check.refuse(fmt::format("axis {} is out of range for shape {}", *axis, to_string(input.shape())));
  }
  kernels::check_output(check, input, output, axis.has_value());
  check.has_arithmetic(input.type());
  if (options.reproducible) check.can_reproduce();  // The order is the same without it.
  if (input.size() == 0) return;
  if (!axis) return kernels::scan_lines(queue, input, output, {1, input.size(), 1}, options.exclusive);
  kernels::scan_axis(queue, input, output, *axis < 0 ? *axis + input.rank() : *axis, options.exclusive);
}

}  // namespace troika
