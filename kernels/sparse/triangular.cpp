// The analysis of a triangle into levels, and the launches that solve them.
#include <algorithm>
#include <numeric>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/sparse/job.h"
#include "kernels/sparse/state.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {

using detail::TriangularState;
using kernels::divide_up;
using kernels::HostCsr;
using kernels::Indices;

namespace {

/// A level of fewer rows than these is solved sooner by one block than by a launch of its own.
constexpr std::int64_t gpu_wide_level = 2 * level_threads;
constexpr std::int64_t cpu_wide_level = 2048;
constexpr std::int64_t cpu_task_rows = 512;
/// Keeps a launch short enough for a GPU that also drives a display.
constexpr std::int32_t most_levels_at_once = 16384;
/// On CUDA, rows this many levels ahead load their entries while they wait. More would only crowd the
/// polling.
constexpr std::int64_t levels_ahead = 6;
constexpr std::int64_t blocks_per_unit = 4;

/// The entries of a row that lie strictly within the triangle.
std::pair<std::int32_t, std::int32_t> entries_of(const HostCsr& matrix, std::int32_t row, bool upper) {
  const std::int32_t diagonal = matrix.diagonal_entry(row);
  if (!upper) return {matrix.offsets[row], diagonal};
  return {diagonal + (matrix.has_diagonal(row) ? 1 : 0), matrix.offsets[row + 1]};
}

/// A matrix with a row for each level, whose columns are that level's rows.
HostCsr levels_of(const HostCsr& matrix, bool upper) {
  const std::int32_t size = matrix.height();
  Indices levels(size);
  Indices rows(size);
  std::iota(rows.begin(), rows.end(), 0);
  for (std::int32_t step = 0; step < size; ++step) {
    const std::int32_t row = upper ? size - 1 - step : step;
    for (auto [entry, end] = entries_of(matrix, row, upper); entry < end; ++entry)
      levels[row] = std::max(levels[row], levels[matrix.columns[entry]] + 1);
  }
  return kernels::gather_rows(size == 0 ? 0 : std::ranges::max(levels) + 1, size, levels, rows,
                              std::vector<double>(size));
}

std::vector<TriangularState::Step> steps_for(const DeviceInfo& device, const Indices& starts) {
  const auto levels = static_cast<std::int32_t>(starts.size() - 1);
  const bool is_gpu = device.kind == DeviceKind::gpu;
  std::vector<TriangularState::Step> steps;
  std::int64_t widest = 0;
  for (std::int32_t level = 0; level < levels; ++level) {
    const std::int64_t rows = starts[level + 1] - starts[level];
    widest = std::max(widest, rows);
    if (rows >= (is_gpu ? gpu_wide_level : cpu_wide_level)) {
      steps.push_back(
          {level, 1,
           static_cast<std::int32_t>(divide_up(rows, is_gpu ? std::int64_t{level_threads} : cpu_task_rows))});
    } else if (steps.empty() || steps.back().blocks > 1 || steps.back().levels == most_levels_at_once) {
      steps.push_back({level, 1, 1});
    } else {
      ++steps.back().levels;
    }
  }
  if (device.backend != Backend::cuda) return steps;
  const std::int64_t blocks =
      std::min(divide_up(levels_ahead * widest, level_threads) + 1, blocks_per_unit * device.units);
  return {{0, levels, static_cast<std::int32_t>(blocks)}};
}

bool is_same_view(const Array& first, const Array& second) {
  return first.buffer() == second.buffer() && first.offset() == second.offset() &&
         first.strides() == second.strides();
}

std::shared_ptr<const TriangularState> state_of(const Queue& queue, const SparseMatrix& matrix,
                                                const TriangularOptions& options) {
  const kernels::Checks check{"TriangularPlan", queue};
  if (options.reproducible) check.can_reproduce();  // The order is the same without it.
  return TriangularState::make(check, queue, kernels::download_square(check, queue, matrix), matrix.type(),
                               options);
}

}  // namespace

std::shared_ptr<const TriangularState> TriangularState::make(const kernels::Checks& check, const Queue& queue,
                                                             const HostCsr& matrix, Type type,
                                                             const TriangularOptions& options) {
  const DefaultFloatModes modes;
  const HostCsr levels = levels_of(matrix, options.upper);
  Indices places(matrix.height());
  std::vector<double> diagonal(options.unit_diagonal ? 0 : places.size());
  for (std::int32_t place = 0; place < matrix.height(); ++place) places[levels.columns[place]] = place;
  for (std::int32_t row = 0; row < std::ssize(diagonal); ++row) {
    diagonal[places[row]] = matrix.diagonal(row);
    kernels::check_pivot(check, diagonal[places[row]], type, row);
  }
  HostCsr ordered;
  for (const std::int32_t row : levels.columns) {
    for (auto [entry, end] = entries_of(matrix, row, options.upper); entry < end; ++entry) {
      ordered.columns.push_back(places[matrix.columns[entry]]);
      ordered.values.push_back(matrix.values[entry]);
    }
    ordered.offsets.push_back(static_cast<std::int32_t>(ordered.columns.size()));
  }
  return std::make_shared<const TriangularState>(TriangularState{
      queue.device(), queue.upload(levels.offsets), queue.upload(levels.columns),
      queue.upload(ordered.offsets), queue.upload(ordered.columns),
      kernels::upload_values(queue, ordered.values, type), kernels::upload_values(queue, diagonal, type),
      steps_for(queue.device().info(), levels.offsets)});
}

void TriangularState::solve(const Queue& queue, const Array& b, const Array& x) const {
  if (rows.size() == 0) return;
  const Array solved = queue.scratch(x.type(), {rows.size() + 1});
  if (device.backend() == Backend::cuda) queue.fill(solved.buffer(), 0xFF);
  const Kernel kernel = kernels::sparse_kernel(device, "sparse_levels", x.type());
  const int threads = device.info().kind == DeviceKind::gpu ? level_threads : 1;
  for (const Step& step : steps) {
    const LevelsJob job{{b.offset(), b.strides()[0], 0},
                        {x.offset(), x.strides()[0], 0},
                        step.level,
                        step.levels,
                        static_cast<std::int32_t>(rows.size()),
                        diagonal.size() > 0};
    queue.launch(kernel, {.grid = {step.blocks}, .block = {threads}}, job, level_starts.buffer(),
                 rows.buffer(), offsets.buffer(), sources.buffer(), values.buffer(), diagonal.buffer(),
                 b.buffer(), x.buffer(), solved.buffer());
  }
}

TriangularPlan::TriangularPlan(const Queue& queue, const SparseMatrix& matrix,
                               const TriangularOptions& options)
    : state_{state_of(queue, matrix, options)} {}

const Device& TriangularPlan::device() const noexcept { return state_->device; }
std::int64_t TriangularPlan::levels() const noexcept { return state_->level_starts.size() - 1; }

void solve_triangular(const Queue& queue, const TriangularPlan& triangle, const Array& b, const Array& x) {
  const TraceRange range{queue, "solve_triangular"};
  const kernels::Checks check{"solve_triangular", queue};
  const TriangularState& state = TriangularState::of(triangle);
  kernels::check_same_device(check, "the plan", state.device, queue);
  kernels::check_vectors(check, "b", b, state.values.type(), state.rows.size(), true);
  kernels::check_vectors(check, "x", x, state.values.type(), state.rows.size(), true);
  check.has_shape("x", x, b.shape());
  check.writable("x", x);
  const Array source = may_overlap(b, x) && !is_same_view(b, x) ? kernels::packed_copy(queue, b) : b;
  if (b.rank() == 1) return state.solve(queue, source, x);
  for (std::int64_t vector = 0; vector < b.shape()[1]; ++vector)
    state.solve(queue, source.selected(1, vector), x.selected(1, vector));
}

}  // namespace troika
