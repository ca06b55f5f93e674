#include "troika/take.hpp"

#include <fmt/format.h>

#include <vector>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/take/launch.hpp"
#include "troika/copy.hpp"
#include "troika/reduce.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

/// Waits for the least and the greatest index.
template <typename Wide>
void check_indices(const Checks& check, const Queue& queue, const Array& indices, std::int64_t length) {
  const Array extremes = queue.scratch(indices.type(), {2});
  reduce(queue, indices, extremes.selected(0, 0), {.op = ReduceOp::min});
  reduce(queue, indices, extremes.selected(0, 1), {.op = ReduceOp::max});
  const Array wide = queue.scratch(type_of<Wide>, {2});
  copy(queue, extremes, wide);
  for (const Wide index : queue.download<Wide>(wide)) {
    if (std::cmp_less(index, -length) || std::cmp_greater_equal(index, length)) {
      check.refuse(fmt::format("index {} is outside an axis of {} element(s)", index, length));
    }
  }
}

/// All elements in row-major order, without a copy if they are evenly spaced.
Array flattened(const Queue& queue, const Array& array) {
  std::int64_t step = 0;
  std::int64_t count = 1;
  for (int axis = array.rank() - 1; axis >= 0; count *= array.shape()[axis--]) {
    if (count == 1) step = array.strides()[axis];
    if (array.shape()[axis] > 1 && array.strides()[axis] != count * step)
      return packed_copy(queue, array).reshaped({array.size()});
  }
  return {array.buffer(), array.type(), {count}, {step}, array.offset()};
}

}  // namespace
}  // namespace kernels

Shape take_shape(const Shape& input, const Shape& indices, std::optional<int> axis) {
  if (!axis) return indices;
  const kernels::Checks check{"take"};
  if (*axis < -input.rank() || *axis >= input.rank()) {
    check.refuse(fmt::format("axis {} is out of range for shape {}", *axis, to_string(input)));
  }
  if (input.rank() - 1 + indices.rank() > max_rank) {
    check.refuse(fmt::format("shape {} with indices of shape {} gives more than {} axes", to_string(input),
                             to_string(indices), max_rank));
  }
  std::vector<std::int64_t> extents{input.begin(), input.end()};
  const auto place = extents.erase(extents.begin() + (*axis < 0 ? *axis + input.rank() : *axis));
  extents.insert(place, indices.begin(), indices.end());
  return Shape{extents};
}

void take(const Queue& queue, const Array& input, const Array& indices, const Array& output,
          const TakeOptions& options) {
  const TraceRange range{queue, "take"};
  const kernels::Checks check{"take", queue};
  check.on_device("input", input);
  check.on_device("indices", indices);
  check.on_device("output", output);
  if (!is_integer(indices.type())) {
    check.refuse(fmt::format("indices is {}, but must be of an integer type", name_of(indices.type())),
                 ErrorCode::unsupported);
  }
  if (output.type() != input.type()) {
    check.refuse(fmt::format("output is {}, but input is {}", name_of(output.type()), name_of(input.type())),
                 ErrorCode::unsupported);
  }
  check.has_shape("output", output, take_shape(input.shape(), indices.shape(), options.axis));
  check.writable("output", output);
  if (options.mode < TakeMode::fill || options.mode > TakeMode::raise) {
    check.refuse(fmt::format("mode is {}, which is no TakeMode", static_cast<int>(options.mode)));
  }
  if (options.fill_value.imag() != 0 && !is_complex(input.type())) {
    check.refuse(fmt::format("fill_value is complex, but input is {}", name_of(input.type())));
  }
  if (output.size() == 0) return;
  if (input.size() == 0)
    check.refuse(fmt::format("input has shape {}, so there is nothing to take", to_string(input.shape())));

  const Array source = options.axis ? input : kernels::flattened(queue, input);
  const int axis = (options.axis.value_or(0) + source.rank()) % source.rank();
  if (options.mode == TakeMode::raise) {
    const auto check_indices = indices.type() == Type::u64 ? kernels::check_indices<std::uint64_t>
                                                           : kernels::check_indices<std::int64_t>;
    check_indices(check, queue, indices, source.shape()[axis]);
  }
  const bool overlaps = may_overlap(output, source) || may_overlap(output, indices);
  const Array target = overlaps ? queue.scratch(output.type(), output.shape()) : output;
  kernels::launch_take(queue, source, indices, target, axis, options);
  if (overlaps) copy(queue, target, output);
}

}  // namespace troika
