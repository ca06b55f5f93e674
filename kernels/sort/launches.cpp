#include "kernels/sort/launches.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/common/arithmetic.hpp"
#include "kernels/sort/sides.hpp"

namespace troika::kernels {
namespace {

/// Enough to fill a GPU, or to even out the loads of a CPU's cores.
constexpr std::int64_t blocks_per_unit = 8;
/// A chunk's counts have 32 bits.
constexpr std::int64_t longest_chunk = std::int64_t{1} << 30;
/// The histograms of rows of up to this many tiles would be large beside their keys.
constexpr std::int64_t few_tiles = 4;

SortJob job_of(const SortProblem& problem) {
  SortJob job{};
  job.rows = problem.rows;
  job.length = problem.length;
  job.flip = problem.flip;
  job.value_bytes = problem.value_bytes();
  job.is_float = problem.is_float();
  job.minus_one = ~0U;
  return job;
}

/// Has `job` read one side and write another.
void aim(SortJob& job, const SortProblem& problem, const Side& source, const Side& target, bool is_first,
         bool is_last) {
  job.keys = source.keys.offset;
  job.values = source.values.offset;
  job.sorted_keys = target.keys.offset;
  job.sorted_values = target.values.offset;
  const bool ends_indices = is_last && problem.makes_indices();
  job.makes_indices = is_first && problem.makes_indices();
  job.writes_keys = !ends_indices;
  job.sorted_value_bytes = ends_indices ? target.values.element_bytes : job.value_bytes;
}

/// Cuts each row into at most `chunks` chunks of whole tiles.
void cut(SortJob& job, std::int64_t chunks, std::int64_t tile_keys) {
  job.chunk_length = round_up(std::min(divide_up(job.length, chunks), longest_chunk), tile_keys);
  job.chunks = static_cast<std::uint32_t>(divide_up(job.length, job.chunk_length));
}

}  // namespace

int word_bytes(const SortProblem& problem) {
  const int bytes = problem.value_bytes();
  return bytes == 0 || bytes == 8 ? bytes : 4;
}

void sort_by_merging(const Queue& queue, const SortProblem& problem, const Kernel& kernel, int threads,
                     int items) {
  const Side source = input_side(problem);
  const Side target = output_side(problem);
  const std::int64_t rows_at_once = threads * items / problem.length;
  SortJob job = job_of(problem);
  job.chunk_length = rows_at_once * problem.length;
  aim(job, problem, source, target, true, true);
  queue.launch(kernel, {.grid = {divide_up(problem.rows, rows_at_once)}, .block = {threads}}, job,
               source.keys.buffer, source.values.buffer, target.keys.buffer, target.values.buffer);
}

void sort_in_passes(const Queue& queue, const SortProblem& problem, const PassKernels& kernels) {
  const int passes = problem.key_bytes();
  const std::int64_t tiles = divide_up(problem.length, kernels.tile_keys);
  const std::int64_t chunks_to_fill = divide_up(blocks_per_unit * queue.device().info().units, problem.rows);
  SortJob job = job_of(problem);
  job.looks_back =
      kernels.may_look_back && tiles > few_tiles && tiles * kernels.tile_keys < (1 << sort_status_bits);
  std::int64_t table_words = 1;
  if (job.looks_back) {
    cut(job, tiles, kernels.tile_keys);
    job.histograms = sort_digits;
    job.statuses = job.histograms + std::max<std::int64_t>(problem.rows * passes, sort_window) * sort_digits;
    table_words = job.statuses + problem.rows * tiles * sort_digits;
  } else {
    // Every block reads the counts of all its row's chunks, which must stay cheap beside moving the keys.
    cut(job, std::min(chunks_to_fill, static_cast<std::int64_t>(std::sqrt(8 * tiles))), kernels.tile_keys);
    if (job.chunks > 1) table_words = problem.rows * job.chunks * sort_digits;
  }
  const Buffer table = queue.scratch(table_words * sizeof(std::uint32_t));
  const auto launch_of = [&](const SortJob& cut_job) {
    return Launch{.grid = {problem.rows * cut_job.chunks}, .block = {kernels.threads}};
  };

  const Sides sides = sides_for(queue, problem, problem.rows);
  Side source = input_side(problem);
  for (job.pass = 0; job.pass < passes; ++job.pass) {
    const bool is_last = job.pass == passes - 1;
    const Side target = is_last ? output_side(problem) : job.pass % 2 == 0 ? sides.spare : sides.home;
    aim(job, problem, source, target, job.pass == 0, is_last);
    if (job.looks_back && job.pass == 0) {
      SortJob counting = job;
      cut(counting, chunks_to_fill, kernels.tile_keys);
      queue.fill(table, 0);
      queue.launch(kernels.count, launch_of(counting), counting, source.keys.buffer, table);
    } else if (!job.looks_back && job.chunks > 1) {
      queue.launch(kernels.count, launch_of(job), job, source.keys.buffer, table);
    }
    queue.launch(kernels.pass, launch_of(job), job, source.keys.buffer, source.values.buffer,
                 target.keys.buffer, target.values.buffer, table);
    source = target;
  }
}

}  // namespace troika::kernels
