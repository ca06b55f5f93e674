#include "kernels/convolve/spectral.hpp"

#include <algorithm>
#include <limits>

#include "embedded/convolve/spectral.cl.hpp"
#include "embedded/convolve/spectral.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/cpu_plan.hpp"
#include "kernels/convolve/response.hpp"
#include "kernels/convolve/spectral_steps.h"
#include "troika/fft.hpp"

namespace troika::kernels {
namespace {

/// Of a chunk's pixels, for each core or multiprocessor.
constexpr std::int64_t cpu_chunk_bytes = 2 << 20;
constexpr std::int64_t gpu_chunk_bytes = 128 << 10;
constexpr std::int64_t max_chunk_bytes = 64 << 20;
constexpr int gpu_block_threads = 256;
constexpr std::int64_t max_blocks = 1 << 20;
static_assert(Tiling::min_side % cpu_run == 0);

/// Bounds the pixels so that no value in the transforms overflows, and none that matters underflows.
template <typename Sum>
void set_ranks(SpectralJob& job, const ConvolveProblem& problem) {
  using Limits = std::numeric_limits<Sum>;
  const long double gain = problem.taps->gain;
  const auto growth = static_cast<long double>(4 * job.tile_rows * job.tile_columns);
  const long double most = Limits::max() / growth;
  const long double least = Limits::min() * growth / Limits::epsilon();
  if (gain >= least && gain <= most) {
    job.least_safe = rank_of(static_cast<Sum>(least / std::min(gain, 1.0L)));
    job.most_safe = rank_of(static_cast<Sum>(most / std::max(gain, 1.0L)));
  } else {
    job.most_safe = -1;  // The response itself is out of range.
  }
  // What an integer image can hold is not uneven enough to show in an integer output.
  job.most_unchecked = problem.method == ConvolveMethod::fft ? INT32_MAX
                       : is_integer(problem.output.type())   ? rank_of(Sum{0xFFFF})
                                                             : 0;
}

template <typename Sum>
void run_step_on_cpu(const Block& block, const SpectralJob& job, int step, int rows_each, Sum border_value,
                     const unsigned char* image, unsigned char* output, const Sum* taps, Sum* pixels,
                     Sum* sums, unsigned char* marks, TileFindings* findings) {
  run_step(&job, step, rows_each, block.index.x, block.grid.x, border_value, image, output, taps, pixels,
           sums, marks, findings);
}

Kernel steps_kernel(const Device& device, bool f64) {
  const std::string_view name = f64 ? "convolve_spectral_f64" : "convolve_spectral_f32";
  switch (device.backend()) {
    case Backend::cuda: return cuda_kernel(device, embedded::convolve_spectral_cu, name);
    case Backend::opencl:
      return opencl_kernel(device, embedded::convolve_spectral_cl, "convolve_spectral",
                           {{"F64", f64}, {"GPU", device.info().kind == DeviceKind::gpu}});
    default:
      return f64 ? cpu_kernel(device, name, run_step_on_cpu<double>)
                 : cpu_kernel(device, name, run_step_on_cpu<float>);
  }
}

/// A chunk's scratch memory.
struct Workspace {
  Buffer pixels, sums, marks, findings;
};

void launch_step(const Queue& queue, const ConvolveProblem& problem, const SpectralJob& job, int step,
                 const Workspace& work) {
  const bool f64 = problem.sum_type() == Type::f64;
  const Kernel kernel = steps_kernel(queue.device(), f64);
  const bool gpu = queue.device().info().kind == DeviceKind::gpu;
  const int rows_each = gpu ? 1 : Tiling::min_side;
  const int block = gpu ? std::min(gpu_block_threads, kernel.info().max_block_threads) : 1;
  const std::int64_t workers = job.tiles * job.tile_rows / rows_each * (gpu ? gpu_row_workers : 1);
  const auto launch_with = [&](auto border_value) {
    queue.launch(kernel, {.grid = {std::min(divide_up(workers, block), max_blocks)}, .block = {block}}, job,
                 step, rows_each, border_value, problem.image.buffer(), problem.output.buffer(),
                 problem.taps->device, work.pixels, work.sums, work.marks, work.findings);
  };
  if (f64) return launch_with(problem.border_value);
  launch_with(static_cast<float>(problem.border_value));
}

}  // namespace

SpectralJob spectral_job(const ConvolveProblem& problem, const Tiling& tiling) {
  const Taps& taps = *problem.taps;
  const Shape& shape = problem.image.shape();
  SpectralJob job{.frame = frame_of(problem),
                  .tile_rows = tiling.rows,
                  .tile_columns = tiling.columns,
                  .step_down = tiling.step_down(taps),
                  .step_across = tiling.step_across(taps),
                  .tiles_down = divide_up(shape[1], tiling.step_down(taps)),
                  .tiles_across = divide_up(shape[2], tiling.step_across(taps)),
                  .first_tile = 0,
                  .tiles = tiling.count(problem),
                  .tile_channels = static_cast<std::int32_t>(tiling.channels),
                  .border = static_cast<std::int32_t>(problem.border),
                  .separable = taps.separable,
                  .stream = problem.output.size_bytes() >= min_streamed_bytes,
                  .least_safe = 0,
                  .most_safe = 0,
                  .most_unchecked = 0};
  (problem.sum_type() == Type::f64 ? set_ranks<double> : set_ranks<float>)(job, problem);
  return job;
}

void convolve_in_chunks(const Queue& queue, const ConvolveProblem& problem, const Tiling& tiling) {
  const DeviceInfo& device = queue.device().info();
  const Type type = problem.sum_type();
  const Array response = half_response(queue.device(), problem, tiling);
  SpectralJob job = spectral_job(problem, tiling);

  const std::int64_t tiles = job.tiles;
  const std::int64_t points = tiling.rows * tiling.columns;
  const auto sum_bytes = static_cast<std::int64_t>(size_of(type));
  const std::int64_t room = std::min(
      device.units * (device.kind == DeviceKind::gpu ? gpu_chunk_bytes : cpu_chunk_bytes), max_chunk_bytes);
  const std::int64_t chunk =
      divide_up(tiles, divide_up(tiles, std::max<std::int64_t>(room / sum_bytes / points, 1)));
  const std::size_t elements = chunk * points + cpu_run;
  const Workspace work{queue.scratch(elements * sum_bytes), queue.scratch(elements * sum_bytes),
                       queue.scratch(elements), queue.scratch(chunk * sizeof(TileFindings))};

  for (; job.first_tile < tiles; job.first_tile += chunk) {
    job.tiles = std::min(chunk, tiles - job.first_tile);
    const Shape shape{job.tiles, tiling.rows, tiling.columns};
    queue.fill(work.findings, 0);
    launch_step(queue, problem, job, step_gather, work);
    launch_step(queue, problem, job, step_inspect, work);
    spectral_filter(queue, {work.pixels, type, shape}, response, {work.sums, type, shape}, {.axes = {1, 2}});
    launch_step(queue, problem, job, step_redo, work);
    if (job.separable != 0) launch_step(queue, problem, job, step_redo_again, work);
    launch_step(queue, problem, job, step_scatter, work);
  }
}

}  // namespace troika::kernels
