#include "troika/fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <functional>
#include <numeric>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/fft/problem.hpp"
#include "troika/copy.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr Versions<FftProblem> run{fft_cuda, fft_opencl_gpu, fft_opencl_cpu, fft_cpu};

/// The axes to transform, counted from 0, innermost first.
std::vector<int> checked_axes(const Checks& check, const Shape& shape, std::vector<int> axes) {
  if (shape.rank() == 0) check.refuse("input is a single value, with no axis to transform");
  if (axes.empty()) axes = {-1};
  for (int& axis : axes) {
    if (axis < -shape.rank() || axis >= shape.rank()) {
      check.refuse(fmt::format("input of shape {} has no axis {}", to_string(shape), axis));
    }
    if (axis < 0) axis += shape.rank();
    if (shape[axis] == 0) check.refuse(fmt::format("axis {} of shape {} is empty", axis, to_string(shape)));
    if (!std::has_single_bit(static_cast<std::uint64_t>(shape[axis]))) {
      check.refuse(fmt::format("axis {} has length {}, but only powers of two are supported; pad it to {}",
                               axis, shape[axis], std::bit_ceil(static_cast<std::uint64_t>(shape[axis]))),
                   ErrorCode::unsupported);
    }
  }
  std::ranges::sort(axes, std::greater{});
  if (const auto twice = std::ranges::adjacent_find(axes); twice != axes.end()) {
    check.refuse(fmt::format("axis {} is given twice", *twice));
  }
  return axes;
}

/// For contiguous arrays that are the same memory (in_place) or apart.
void transform(const Queue& queue, Array input, const Array& output, const std::vector<int>& axes,
               bool inverse, bool in_place) {
  const Shape& shape = output.shape();
  for (const int axis : axes) {
    const std::int64_t inner =
        std::accumulate(shape.begin() + axis + 1, shape.end(), std::int64_t{1}, std::multiplies{});
    run(queue, {input, output, shape.size() / (shape[axis] * inner), shape[axis], inner, inverse, in_place});
    input = output;
    in_place = true;
  }
}

}  // namespace
}  // namespace kernels

void fft(const Queue& queue, const Array& input, const Array& output, const FftOptions& options) {
  const TraceRange range{queue, "fft"};
  const kernels::Checks check{"fft", queue};
  check.input("input", input, Type::c32);
  check.output("output", output, Type::c32, input.shape());
  std::vector<int> axes = kernels::checked_axes(check, input.shape(), options.axes);
  if (input.size() == 0) return;
  std::erase_if(axes, [&](int axis) { return input.shape()[axis] == 1; });
  if (axes.empty()) {
    copy(queue, input, output);
    return;
  }

  const Array target = output.is_contiguous() ? output : queue.scratch(Type::c32, output.shape());
  const bool same = input.buffer() == target.buffer() && input.offset() == target.offset();
  if (input.is_contiguous() && (same || !may_overlap(input, target))) {
    kernels::transform(queue, input, target, axes, options.inverse, same);
  } else {
    copy(queue, input, target);
    kernels::transform(queue, target, target, axes, options.inverse, true);
  }
  if (!output.is_contiguous()) copy(queue, target, output);
}

}  // namespace troika
