#include "troika/convolve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/convolve/border.h"
#include "kernels/convolve/filter_state.hpp"
#include "kernels/convolve/problem.hpp"
#include "troika/copy.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

static_assert(Border{border_reflect} == Border::reflect && Border{border_constant} == Border::constant &&
              Border{border_nearest} == Border::nearest && Border{border_mirror} == Border::mirror &&
              Border{border_wrap} == Border::wrap);

constexpr Versions<ConvolveProblem> run{convolve_cuda, convolve_opencl_gpu, convolve_opencl_cpu,
                                        convolve_cpu};

std::shared_ptr<const Taps> taps_of(const Checks& check, const Device& device, const Filter& filter,
                                    bool correlate) {
  return device.cached<Taps>(fmt::format("{} {}", detail::FilterState::of(filter).serial, correlate), [&] {
    std::vector<float> taps;
    taps.reserve(filter.weights().size());
    for (const double weight : filter.weights()) taps.push_back(check.real_f32("a weight", weight));
    if (!correlate) std::ranges::reverse(taps);
    // SciPy anchors a filter at side / 2, which flipping moves if the side is even.
    const auto before = [&](std::int64_t side) { return correlate ? side / 2 : (side - 1) / 2; };
    const Shape& shape = filter.shape();
    return Taps{taps, Buffer{device, taps}, shape[0], shape[1], before(shape[0]), before(shape[1])};
  });
}

bool has_dense_rows(const Array& image) {
  return image.selected(0, 0).is_contiguous() && image.strides()[0] > 0;
}

}  // namespace
}  // namespace kernels

void convolve(const Queue& queue, const Array& image, const Filter& filter, const Array& output,
              const ConvolveOptions& options) {
  const TraceRange range{queue, "convolve"};
  const kernels::Checks check{"convolve", queue};
  check.input("image", image, Type::f32);
  if (image.rank() != 2 && image.rank() != 3) {
    check.refuse(fmt::format("image has shape {}, but needs (rows, columns) or (rows, columns, channels)",
                             to_string(image.shape())));
  }
  check.output("output", output, Type::f32, image.shape());
  if (options.border < Border::reflect || options.border > Border::wrap) {
    check.refuse(fmt::format("border {} is not a Border", static_cast<int>(options.border)));
  }
  const float border_value = check.real_f32("border_value", options.border_value);
  if (image.size() == 0) return;

  const Shape shape{image.shape()[0], image.shape()[1], image.rank() == 3 ? image.shape()[2] : 1};
  const Array source = image.reshaped(shape);
  const Array target = output.reshaped(shape);
  const bool source_fits = kernels::has_dense_rows(source);
  const bool target_fits = kernels::has_dense_rows(target) && !(source_fits && may_overlap(source, target));
  const kernels::ConvolveProblem problem{source_fits ? source : kernels::packed_copy(queue, source),
                                         target_fits ? target : queue.scratch(Type::f32, shape),
                                         kernels::taps_of(check, queue.device(), filter, options.correlate),
                                         options.border, border_value};
  kernels::run(queue, problem);
  if (!target_fits) copy(queue, problem.output, target);
}

}  // namespace troika
