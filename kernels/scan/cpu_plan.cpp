#include "kernels/scan/cpu_plan.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"

namespace troika::kernels::scanning {
namespace {

constexpr std::int64_t vector_bytes = 64;  // The widest.
constexpr std::int64_t shortest_row = 32;
/// A page of each row: enough for the hardware to follow as a stream.
constexpr std::int64_t widest_strip_bytes = 4096;
constexpr std::int64_t narrowest_strip_bytes = 512;
/// Worth handing to another core. Three of them and their results fit in its second-level cache.
constexpr std::int64_t task_bytes = 64 << 10;
constexpr std::int64_t min_shared_out_bytes = 512 << 10;
constexpr std::int64_t min_streamed_bytes = 8 << 20;

/// Whether so many whole lines or strips keep the cores about evenly busy.
bool occupies(std::int64_t cores, std::int64_t pieces) { return 4 * pieces >= 3 * round_up(pieces, cores); }

}  // namespace

CpuPlan plan_for_cpu(const DeviceInfo& device, const ScanProblem& problem) {
  const auto bytes = static_cast<std::int64_t>(size_of(problem.arithmetic));
  const Shape& lines = problem.input.shape();
  const std::int64_t length = lines[1];
  const bool has_short_rows = lines[2] == 1 && length < shortest_row;
  const std::int64_t slabs = has_short_rows ? 1 : lines[0];
  const std::int64_t columns = has_short_rows ? lines[0] : lines[2];
  const std::int64_t cores = lines.size() * bytes < min_shared_out_bytes ? 1 : device.units;

  // Each vector of a strip has a stack, of two vectors for each bit of a block's number.
  const std::int64_t stack_vectors = 2 * (bits_for(divide_up(length, scan_block_vectors)) + 2);
  const auto room = static_cast<std::int64_t>(device.max_shared_bytes) / stack_vectors;
  const std::int64_t share = round_up(divide_up(columns * bytes, divide_up(cores, slabs)), vector_bytes);
  const std::int64_t strip_bytes =
      std::min({std::clamp(share, narrowest_strip_bytes, widest_strip_bytes),
                round_up(columns * bytes, vector_bytes), room / vector_bytes * vector_bytes});
  const std::int64_t strip_width = std::min(columns, strip_bytes / bytes);
  const std::int64_t strips = divide_up(columns, strip_width);

  const std::int64_t task_length = divide_up(task_bytes, strip_width * bytes);
  const bool is_cut = !occupies(cores, slabs * strips) && !has_short_rows;
  const std::int64_t chunk_length = std::int64_t{1}
                                    << bits_for(is_cut ? std::max<std::int64_t>(task_length, 256) : length);
  ScanJob scan = job_for(problem, chunk_length);
  scan.outer = slabs;
  scan.inner = columns;
  const std::int64_t pieces = slabs * scan.chunks * strips;
  const std::int64_t task_pieces =
      cores == 1 ? pieces : divide_up(task_length, std::min(length, chunk_length));
  const bool streams = static_cast<std::int64_t>(problem.output.size_bytes()) >= min_streamed_bytes &&
                       !may_overlap(problem.input, problem.output);
  return {{.scan = scan,
           .position_step = lines[2],
           .column_step = has_short_rows ? length : 1,
           .chunk_length = chunk_length,
           .strip_width = strip_width,
           .strips = strips,
           .pieces = pieces,
           .task_pieces = task_pieces,
           .streams = streams,
           .unused = 0},
          {.grid = {divide_up(pieces, task_pieces)},
           .shared_bytes = static_cast<std::size_t>(stack_vectors * strip_bytes)}};
}

}  // namespace troika::kernels::scanning
