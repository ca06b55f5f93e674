#include "kernels/scan/gpu.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"

namespace troika::kernels::scanning {
namespace {

/// The least that is worth reading from one row of an array.
constexpr std::int64_t sector_bytes = 32;

/// A strip is a cache line wide, or narrower if its lines then fit in one tile. What room short lines leave
/// goes to further strips, and then to further slabs.
ScanTileShape tile_shape(const Shape& lines, std::int64_t word_bytes, int thread_bits) {
  const int run_bits = bits_for(scan_run_bytes / word_bytes);
  const int tile_bits = thread_bits + run_bits;
  const int length_bits = bits_for(lines[1]);
  const int inner_bits = bits_for(lines[2]);
  int column_bits = std::min(inner_bits, run_bits);
  if (tile_bits - length_bits >= bits_for(sector_bytes / word_bytes)) {
    column_bits = std::min(column_bits, tile_bits - length_bits);
  }
  const int position_bits = std::min(length_bits, tile_bits - column_bits);
  const int line_bits = tile_bits - column_bits - position_bits;
  const int strip_bits = std::min(line_bits, inner_bits - column_bits);
  return {line_bits - strip_bits, strip_bits, position_bits, column_bits};
}

bool has_packets(const ScanProblem& problem, std::int64_t word_bytes) {
  const std::int64_t width = scan_packet_bytes / word_bytes;
  const Shape& lines = problem.input.shape();
  const bool has_whole_rows = lines[2] == 1 ? lines[0] == 1 || lines[1] % width == 0 : lines[2] % width == 0;
  return has_whole_rows && size_of(problem.output.type()) == size_of(problem.arithmetic) &&
         starts_aligned(problem.input, width * static_cast<std::int64_t>(size_of(problem.input.type()))) &&
         starts_aligned(problem.output, scan_packet_bytes);
}

/// The ticket and each line's nodes, as look_back.h lays them out, with none published.
Buffer cleared_status(const Queue& queue, const ScanJob& job, std::int64_t word_bytes) {
  const std::int64_t nodes = job.outer * (job.chunks + job.chunks / 31);
  Buffer status = queue.scratch(sizeof(std::uint64_t) * (scan_ticket_words + nodes * word_bytes / 4));
  queue.fill(status, 0);
  return status;
}

}  // namespace

void scan_in_tiles(const Queue& queue, const ScanProblem& problem, const TileKernels& kernels) {
  const auto word_bytes = static_cast<std::int64_t>(size_of(problem.arithmetic));
  const Shape& lines = problem.input.shape();
  const ScanTileShape shape = tile_shape(lines, word_bytes, kernels.thread_bits);
  const std::int64_t tiles_across = divide_up(lines[2], 1 << (shape.strip_bits + shape.column_bits));
  ScanTileJob job{.scan = job_for(problem, 1 << shape.position_bits),
                  .shape = shape,
                  .tiles_across = static_cast<std::uint32_t>(tiles_across),
                  .has_packets = has_packets(problem, word_bytes),
                  .tiles_ahead = queue.device().info().units / 2,
                  .unused = 0};
  const Launch launch{.grid = {divide_up(lines[0], 1 << shape.slab_bits) * job.scan.chunks * tiles_across},
                      .block = {1 << kernels.thread_bits}};
  const Buffer& input = problem.input.buffer();
  const Buffer& output = problem.output.buffer();
  if (kernels.guarantees_progress && job.scan.chunks > 1 && lines[2] == 1) {
    return queue.launch(kernels.find("scan_chained"), launch, job, input, output,
                        cleared_status(queue, job.scan, word_bytes));
  }
  const Kernel kernel = kernels.find("scan_tiles");
  for_each_pass(queue, problem, job.scan,
                [&](const Buffer& carries) { queue.launch(kernel, launch, job, input, output, carries); });
}

}  // namespace troika::kernels::scanning
