#include "troika/convolve.hpp"

#include <fmt/format.h>

#include <array>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/convolve/border.h"
#include "kernels/convolve/problem.hpp"
#include "kernels/convolve/spectral.hpp"
#include "kernels/convolve/taps.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

static_assert(Border{border_reflect} == Border::reflect && Border{border_constant} == Border::constant &&
              Border{border_nearest} == Border::nearest && Border{border_mirror} == Border::mirror &&
              Border{border_wrap} == Border::wrap);

constexpr Versions<ConvolveProblem> run_direct{convolve_cuda, convolve_opencl_gpu, convolve_opencl_cpu,
                                               convolve_cpu};

void run(const Queue& queue, const ConvolveProblem& problem) {
  const std::optional<Tiling> tiling = choose_tiling(queue.device().info(), problem);
  if (!tiling) return run_direct(queue, problem);
  (tiling->fused ? convolve_fused : convolve_in_chunks)(queue, problem, *tiling);
}

void check_types(const Checks& check, Type image, Type output) {
  const bool integer = image == Type::u8 || image == Type::u16;
  if (!integer && image != Type::f32 && image != Type::f64) {
    check.refuse(
        fmt::format("image is {}, but only u8, u16, f32 and f64 are supported; convert it with troika::copy",
                    name_of(image)),
        ErrorCode::unsupported);
  }
  if (output != image && (!integer || output != Type::f32)) {
    check.refuse(fmt::format("output is {0}, but an image of {1} gives {1}{2}; convert it with troika::copy",
                             name_of(output), name_of(image), integer ? " or f32" : ""),
                 ErrorCode::unsupported);
  }
  check.has_arithmetic(image);
}

void check_reproducible(const Checks& check, ConvolveMethod method) {
  if (method == ConvolveMethod::fft) {
    check.refuse(
        "the fft method is not reproducible, since its tiles depend on the device; use direct or automatic",
        ErrorCode::unsupported);
  }
  check.can_reproduce();
}

/// As (batch, rows, columns, channels). An axis of one gets the stride that it would have if packed.
Array as_batch(const Array& array) {
  std::array<std::int64_t, 4> shape{1, 1, 1, 1};
  std::array<std::int64_t, 4> strides{1, 1, 1, 1};
  const int first = array.rank() == 4 ? 0 : 1;
  for (int axis = 0; axis < array.rank(); ++axis) {
    shape.at(first + axis) = array.shape()[axis];
    strides.at(first + axis) = array.strides()[axis];
  }
  for (int axis = 3; axis >= 0; --axis) {
    if (shape.at(axis) == 1) strides.at(axis) = axis == 3 ? 1 : shape.at(axis + 1) * strides.at(axis + 1);
  }
  return {array.buffer(),
          array.type(),
          {shape[0], shape[1], shape[2], shape[3]},
          {strides[0], strides[1], strides[2], strides[3]},
          array.offset()};
}

bool kernels_can_reach(const Array& batch) {
  const Strides& strides = batch.strides();
  return strides[1] > 0 && strides[2] >= batch.shape()[3] && strides[3] == 1;
}

}  // namespace
}  // namespace kernels

void convolve(const Queue& queue, const Array& image, const Filter& filter, const Array& output,
              const ConvolveOptions& options) {
  const TraceRange range{queue, "convolve"};
  const DefaultFloatModes modes;
  const kernels::Checks check{"convolve", queue};
  check.on_device("image", image);
  check.on_device("output", output);
  kernels::check_types(check, image.type(), output.type());
  if (image.rank() < 2 || image.rank() > 4) {
    check.refuse(
        fmt::format("image has shape {}, but needs (rows, columns), (rows, columns, channels) or "
                    "(batch, rows, columns, channels)",
                    to_string(image.shape())));
  }
  check.has_shape("output", output, image.shape());
  check.writable("output", output);
  if (options.border < Border::reflect || options.border > Border::wrap) {
    check.refuse(fmt::format("border {} is not a Border", static_cast<int>(options.border)));
  }
  if (options.method < ConvolveMethod::automatic || options.method > ConvolveMethod::fft) {
    check.refuse(fmt::format("method {} is not a ConvolveMethod", static_cast<int>(options.method)));
  }
  if (options.reproducible) kernels::check_reproducible(check, options.method);
  const Type sum_type = image.type() == Type::f64 ? Type::f64 : Type::f32;
  const double border_value = sum_type == Type::f64 ? check.real_f64("border_value", options.border_value)
                                                    : check.real_f32("border_value", options.border_value);
  if (image.size() == 0) return;

  const auto taps = kernels::taps_of(check, queue.device(), filter, sum_type, options.correlate);
  const Array source = kernels::as_batch(image);
  const Array target = kernels::as_batch(output);
  const bool source_fits = kernels::kernels_can_reach(source);
  const bool target_fits =
      kernels::kernels_can_reach(target) && !(source_fits && may_overlap(source, target));
  const kernels::ConvolveProblem problem{source_fits ? source : kernels::packed_copy(queue, source),
                                         target_fits ? target : queue.scratch(target.type(), target.shape()),
                                         taps,
                                         options.border,
                                         border_value,
                                         options.reproducible ? ConvolveMethod::direct : options.method,
                                         options.reproducible};
  kernels::run(queue, problem);
  if (!target_fits) copy(queue, problem.output, target);
}

}  // namespace troika
