#include "kernels/convolve/gpu_window.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/convolve/border.h"
#include "kernels/convolve/window_job.h"

namespace troika::kernels {
namespace {

constexpr std::int64_t max_batch = 65535;  // What a grid's second axis holds.

// A band of u8 is tall, since it computes a few rows more than it writes, unless that would leave the GPU
// idle.
constexpr std::int64_t min_band_rows = 4;
constexpr std::int64_t max_band_rows = 96;
constexpr std::int64_t bands_per_unit = 24;

bool has_aligned_packed_rows(const Array& array) {
  const auto per_vector = static_cast<std::int64_t>(16 / size_of(array.type()));
  const Strides& strides = array.strides();
  return starts_aligned(array, 16) && strides[0] % per_vector == 0 && strides[1] % per_vector == 0 &&
         strides[2] == array.shape()[3];
}

bool has_byte_border(const ConvolveProblem& problem) {
  const double value = problem.border_value;
  return problem.border != Border::constant || (value >= 0 && value <= 255 && value == std::floor(value));
}

/// Every border is linear for a side's length beyond each edge, with the same slope at both.
BorderFold fold_of(std::int64_t size, Border border) {
  const auto at = [&](std::int64_t index) {
    return static_cast<std::int32_t>(border_index(index, size, static_cast<int>(border)));
  };
  const std::int32_t slope = at(-1) - at(-2);
  const auto side = static_cast<std::int32_t>(size);
  return {side, slope, at(-1) + slope, at(size) - slope * side};
}

/// Separable taps are multiplied out: at these sizes a second pass would cost more than it saves.
Window window_of(const ConvolveProblem& problem) {
  const Shape& shape = problem.image.shape();
  const Taps& taps = *problem.taps;
  Window window{fold_of(shape[1], problem.border), fold_of(shape[2], problem.border), {}};
  const std::span<float> weights{window.taps};
  for (std::int64_t k = 0; k < taps.rows * taps.columns; ++k) {
    weights[k] = static_cast<float>(taps.separable ? taps.host[k % taps.columns] *
                                                         taps.host[taps.columns + k / taps.columns]
                                                   : taps.host[k]);
  }
  return window;
}

}  // namespace

bool suits_window(const ConvolveProblem& problem) {
  if (problem.reproducible && problem.taps->separable) return false;  // It needs its two passes.
  const std::int64_t side = problem.taps->rows;
  const Shape& shape = problem.image.shape();
  const std::int64_t channels = shape[3];
  // In f32, the kernels for any filter are faster below these sides, and at the largest if it is separable.
  const bool floats = problem.image.type() == Type::f32 && channels == 1 && side >= window_min_side &&
                      (problem.taps->separable ? side < window_max_side : side <= window_max_side);
  const bool bytes = problem.output.type() == Type::u8 && (channels == 1 || channels == 3 || channels == 4) &&
                     side <= bytes_max_side && has_byte_border(problem);
  // A thread's window must not reach further out than a BorderFold does, nor overflow one.
  const auto folds = [](std::int64_t size) {
    return size > bytes_run + bytes_max_side && size < INT32_MAX / 8;
  };
  return (floats || bytes) && problem.taps->columns == side && side % 2 == 1 && side >= 3 &&
         shape[0] <= max_batch && folds(shape[1]) && folds(shape[2]) &&
         has_aligned_packed_rows(problem.image) && has_aligned_packed_rows(problem.output);
}

void launch_window(const Queue& queue, const Kernel& kernel, const ConvolveProblem& problem) {
  const Array& image = problem.image;
  const Shape& shape = image.shape();
  const bool bytes = image.type() == Type::u8;
  const std::int64_t across =
      bytes ? 1 + divide_up(shape[2] * shape[3], std::int64_t{bytes_threads} * bytes_run)
            : divide_up(shape[2], window_tile_columns);
  const std::int64_t fair_rows =
      shape[0] * shape[1] * across / (bands_per_unit * queue.device().info().units);
  const std::int64_t tile_rows =
      bytes ? std::clamp(fair_rows, min_band_rows, max_band_rows) : std::int64_t{window_tile_rows};
  const bool has_value = problem.border == Border::constant;
  const WindowJob job{.image_offset = image.offset(),
                      .image_batch_stride = image.strides()[0],
                      .image_stride = image.strides()[1],
                      .output_offset = problem.output.offset(),
                      .output_batch_stride = problem.output.strides()[0],
                      .output_stride = problem.output.strides()[1],
                      .height = static_cast<std::int32_t>(shape[1]),
                      .width = static_cast<std::int32_t>(shape[2]),
                      .tiles_across = static_cast<std::uint32_t>(across),
                      .tile_rows = static_cast<std::int32_t>(tile_rows),
                      .border_value = has_value ? static_cast<float>(problem.border_value) : 0};
  const Launch launch{.grid = {across * divide_up(shape[1], tile_rows), shape[0]},
                      .block = {int{bytes ? bytes_threads : window_threads}}};
  queue.launch(kernel, launch, job, window_of(problem), image.buffer(), problem.output.buffer());
}

}  // namespace troika::kernels
