// A reproducible pass as launches of the kernel in cpu_tiles.h, whether TBB or OpenCL drives it.
#include "kernels/fft/cpu_plan.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "embedded/fft/reproducible/passes_cpu.cl.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/cpu_tables.hpp"
#include "kernels/fft/reproducible/cpu.hpp"
#include "kernels/fft/reproducible/cpu_job.h"
#include "kernels/fft/reproducible/passes.hpp"
#include "kernels/fft/reproducible/tables.hpp"

namespace troika::kernels::fft_reproducible {
namespace {

using fft_lines::ReproducibleJob;

constexpr std::int64_t bytes_per_line = 2 * fft_lines::line_bytes;
/// The lines of a block's tiles, which a core's second cache then holds.
constexpr std::int64_t cached_lines = 4096;
/// A shorter transform is not worth a second pass, even if that would fill idle lanes.
constexpr std::int64_t min_split_length = 128;
/// A block has at least about this many.
constexpr std::int64_t block_points = 1 << 14;

std::int64_t most_lines(const DeviceInfo& device) {
  return std::min(cached_lines, static_cast<std::int64_t>(device.max_shared_bytes) / bytes_per_line -
                                    fft_lines::chunk_lines);
}

bool takes_whole(const DeviceInfo& device, const FftPass& pass) {
  const bool fills_lanes = 2 * pass.slabs * pass.lanes >= fft_lines::width_of(pass.type);
  return 2 * pass.length <= most_lines(device) && (fills_lanes || pass.length < min_split_length);
}

std::int64_t longest_factor(const DeviceInfo& device, Type /*type*/) { return most_lines(device) / 3; }

/// Everything that is the same for all launches of a pass.
ReproducibleJob job_of(const FftPass& pass) {
  const auto sheet = [&](const FftSide& side) {
    return fft_lines::sheet_of(side.form, side.count, side.conjugate, pass.lanes, side.run, pass.length);
  };
  const auto chirp = [&](const FftSide& side) { return sheet({.run = side.run, .count = side.count}); };
  ReproducibleJob job{
      .input = sheet(pass.input),
      .output = sheet(pass.output),
      .response = sheet({.run = pass.columns, .count = pass.output.count, .conjugate = true}),
      .input_chirp = chirp(pass.input),
      .output_chirp = chirp(pass.output),
      .twiddles = sheet({.run = pass.done * pass.lanes, .count = pass.done * pass.length}),
      .all_columns = 0,
      .per_block = round_up(divide_up(block_points, pass.length), fft_lines::width_of(pass.type)),
      .columns = pass.columns,
      .groups = groups_of(pass.length),
      .length = static_cast<std::int32_t>(pass.length),
      .filtered = pass.filtered,
      .input_chirped = pass.input.chirped,
      .output_chirped = pass.output.chirped,
      .twiddles_by_lane = pass.done > 1,
      .is_last = pass.output.run == pass.columns};
  job.twiddles.jump = 0;  // Every run has the same.
  return job;
}

FftLauncher launcher(const Device& device, const FftPass& pass) {
  const Kernel kernel = device.backend() == Backend::cpu
                            ? highway_kernel(device, pass.type)
                            : opencl_kernel(device, embedded::fft_reproducible_passes_cpu_cl,
                                            "fft_reproducible_lines", {{"F64", pass.type == Type::c64}});
  std::vector<std::int32_t> natural(pass.length);
  std::iota(natural.begin(), natural.end(), 0);
  const std::size_t shared_bytes =
      (fft_lines::chunk_lines + (pass.done > 1 ? 3 : 2) * pass.length) * bytes_per_line;
  return [kernel, pass, shared_bytes, fixed = job_of(pass), twiddles = stage_twiddles(device, pass),
          order = Buffer{device, natural}](const Queue& queue, const FftOperands& operands) {
    ReproducibleJob job = fixed;
    fft_lines::place(job.input, operands.input);
    fft_lines::place(job.output, operands.output);
    if (pass.filtered) fft_lines::place(job.response, *operands.response);
    job.all_columns = operands.slabs * pass.columns;
    launch_with_scale(queue, kernel,
                      {.grid = {divide_up(job.all_columns, job.per_block)}, .shared_bytes = shared_bytes},
                      pass, job, operands.input.buffer, operands.output.buffer,
                      pass.filtered ? operands.response->buffer : twiddles, operands.chirp.value_or(twiddles),
                      twiddles, order);
  };
}

}  // namespace

const Version on_cpu{takes_whole, longest_factor, launcher};

}  // namespace troika::kernels::fft_reproducible
