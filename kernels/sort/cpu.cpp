// Sorting on the CPU backend. A block sorts a group of rows one after another, as cpu_radix.cpp says, with
// one row of workspace that stays in its cache. Other threads join in on a long row.
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "kernels/common/programs.hpp"
#include "kernels/sort/cpu_radix.hpp"
#include "kernels/sort/sides.hpp"

namespace troika::kernels {
namespace sorting {
namespace {

constexpr std::int64_t groups_per_thread = 8;
/// Fewer keys than this are not worth another thread.
constexpr std::int64_t least_task_keys = 4096;

/// Where a place is for a row: it moves on with the row, or with the row's group.
struct Path {
  std::int64_t offset = 0;
  std::int64_t row_step = 0;
  std::int64_t group_step = 0;

  [[nodiscard]] char* at(char* buffer, std::int64_t row, std::int64_t group) const {
    return buffer + offset + row * row_step + group * group_step;
  }
};

struct Job {
  std::int64_t rows = 0;
  std::int64_t length = 0;
  Order order{};
  int key_bytes = 0;
  int value_bytes = 0;
  int index_bytes = 0;  ///< 0 unless indices are made.
  Path keys{};
  Path values{};
  Path home_keys{};
  Path home_values{};
  Path spare_keys{};
  Path spare_values{};
  Path indices{};
};

/// Sets element i of `target`, which has `bytes` bytes, to value_at(i).
template <typename ValueAt>
void write_indices(char* target, int bytes, std::int64_t count, const ValueAt& value_at) {
  const auto write = [&]<typename Index>(std::int64_t first, std::int64_t end, Index /*type*/) {
    for (std::int64_t i = first; i < end; ++i) {
      const auto index = static_cast<Index>(value_at(i));
      std::memcpy(target + i * sizeof(Index), &index, sizeof(Index));
    }
  };
  const auto write_range = [&](const tbb::blocked_range<std::int64_t>& range) {
    bytes == 4 ? write(range.begin(), range.end(), std::uint32_t{})
               : write(range.begin(), range.end(), std::uint64_t{});
  };
  const tbb::blocked_range<std::int64_t> all{0, count, 8 * least_task_keys};
  all.is_divisible() ? tbb::parallel_for(all, write_range) : write_range(all);
}

/// The home side lies partly in the indices, so the sort ends in the spare, and they are written from there.
void sort_indices(const Job& job, const Loops& loops, const Range& row, char* indices) {
  // They start on the keys' side, if those are on one.
  const Items start{row.now.keys, row.now.keys == row.home.keys ? row.home.values : row.spare.values};
  write_indices(start.values, job.value_bytes, job.length, [](std::int64_t i) { return i; });
  sort_range(loops, {start, row.spare, row.home, row.count});
  if (job.value_bytes == 8) return static_cast<void>(std::memcpy(indices, row.spare.values, 8 * row.count));
  write_indices(indices, job.index_bytes, job.length, [sorted = row.spare.values](std::int64_t i) {
    std::uint32_t index = 0;
    std::memcpy(&index, sorted + i * sizeof(index), sizeof(index));
    return index;
  });
}

void sort_group(const Block& block, const Job& job, char* keys, char* values, char* home_keys,
                char* home_values, char* spare_keys, char* spare_values, char* indices) {
  const Loops loops{job.key_bytes, job.value_bytes, job.order};
  const std::int64_t group = block.index.x;
  const std::int64_t end = job.rows * (group + 1) / block.grid.x;
  for (std::int64_t row = job.rows * group / block.grid.x; row < end; ++row) {
    const Range range{
        .now = {job.keys.at(keys, row, group), job.values.at(values, row, group)},
        .home = {job.home_keys.at(home_keys, row, group), job.home_values.at(home_values, row, group)},
        .spare = {job.spare_keys.at(spare_keys, row, group), job.spare_values.at(spare_values, row, group)},
        .count = static_cast<std::size_t>(job.length)};
    if (job.index_bytes == 0) {
      sort_range(loops, range);
    } else {
      sort_indices(job, loops, range, job.indices.at(indices, row, group));
    }
  }
}

}  // namespace
}  // namespace sorting

void sort_cpu(const Queue& queue, const SortProblem& problem) {
  using sorting::Path;
  const std::int64_t groups = std::clamp<std::int64_t>(
      problem.keys.size() / sorting::least_task_keys, 1,
      std::min(problem.rows, sorting::groups_per_thread * queue.device().info().units));
  const Side input = input_side(problem);
  const Place indices = output_side(problem).values;
  const auto [spare, home] = sides_for(queue, problem, groups);
  const int key_bytes = problem.key_bytes();
  const int value_bytes = problem.value_bytes();
  const int index_bytes = problem.makes_indices() ? indices.element_bytes : 0;
  const auto path = [&](const Place& place, int bytes) {
    if (place.element_bytes != 0) return Path{place.offset, problem.length * place.element_bytes, 0};
    return Path{place.offset, 0, problem.length * bytes};
  };
  const sorting::Job job{.rows = problem.rows,
                         .length = problem.length,
                         .order = {problem.flip, problem.is_float()},
                         .key_bytes = key_bytes,
                         .value_bytes = value_bytes,
                         .index_bytes = index_bytes,
                         .keys = path(input.keys, key_bytes),
                         .values = path(input.values, value_bytes),
                         .home_keys = path(home.keys, key_bytes),
                         .home_values = path(home.values, value_bytes),
                         .spare_keys = path(spare.keys, key_bytes),
                         .spare_values = path(spare.values, value_bytes),
                         .indices = path(indices, index_bytes)};
  queue.launch(cpu_kernel(queue.device(), "sort_rows", sorting::sort_group), {.grid = {groups}}, job,
               input.keys.buffer, input.values.buffer, home.keys.buffer, home.values.buffer,
               spare.keys.buffer, spare.values.buffer, indices.buffer);
}

}  // namespace troika::kernels
