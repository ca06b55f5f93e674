// Matmul on the CPU backend. A block owns a rectangle of c, so threads share nothing and never wait for each
// other. It goes along k a slab at a time: it packs the slab of b, which then stays in its second-level
// cache, and runs every strip of a over it. A row-major a is read in place, since the microkernel only
// broadcasts from it. Each slab resumes the sums of the one before, so every entry is one fma chain in the
// order of k.
#include <algorithm>
#include <cmath>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/microkernel.hpp"
#include "kernels/matmul/problem.hpp"

namespace troika::kernels {
namespace {

/// A packed slab of b takes at most 512 KiB.
constexpr int max_slab_depth = 1024;
constexpr int max_block_panels = 2;
/// Rows of a column-major a that are gathered at once: whole strips and whole cache lines.
constexpr int gathered_rows = 48;
/// Multiply-adds that are worth waking a thread for.
constexpr double min_thread_work = 1 << 19;

struct Layout {
  std::int64_t offset;
  std::int64_t row_stride;
  std::int64_t column_stride;

  template <typename Float>
  HostMatrix<Float> in(Float* buffer) const {
    return {buffer + offset, row_stride, column_stride};
  }
};

Layout layout_of(const Matrices& matrix) { return {matrix.offset, matrix.row_stride, matrix.column_stride}; }

struct Job {
  Layout a;
  Layout b;
  Layout c;
  Layout sums;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  float alpha;
  float beta;
  int slab_depth;
};

/// Where the index-th of `parts` nearly equal parts of `extent` starts, on a multiple of `unit`.
std::int64_t start_of_part(std::int64_t index, std::int64_t parts, std::int64_t extent, int unit) {
  return std::min(divide_up(extent, unit) * index / parts * unit, extent);
}

/// Copies rows of a column-major matrix, whose own columns may be so far apart that they evict each other.
HostMatrix<const float> gather(HostMatrix<const float> a, int rows, int depth, float* gathered) {
  for (int step = 0; step < depth; ++step) std::copy_n(a.from(0, step).first, rows, gathered + step * rows);
  return {gathered, 1, rows};
}

void multiply_block(const Block& block, const Job& job, const float* a, const float* b, float* c,
                    float* sums) {
  const std::int64_t top = start_of_part(block.index.y, block.grid.y, job.m, strip_rows);
  const std::int64_t bottom = start_of_part(block.index.y + 1, block.grid.y, job.m, strip_rows);
  const std::int64_t left = start_of_part(block.index.x, block.grid.x, job.n, widest_panel);
  const auto columns =
      static_cast<int>(start_of_part(block.index.x + 1, block.grid.x, job.n, widest_panel) - left);
  auto* const gathered_a = reinterpret_cast<float*>(block.shared.data());
  float* const packed_b = gathered_a + gathered_rows * job.slab_depth;
  const Microkernel microkernel = best_microkernel();
  static constexpr float zeros[widest_panel] = {};
  const HostMatrix<const float> nothing_yet{zeros, 0, 0};

  for (std::int64_t front = 0; front == 0 || front < job.k; front += job.slab_depth) {
    const auto depth = static_cast<int>(std::min<std::int64_t>(job.slab_depth, job.k - front));
    const bool last = front + depth == job.k;
    microkernel.pack(job.b.in(b).from(front, left), depth, columns, packed_b);
    for (std::int64_t row = top; row < bottom; row += gathered_rows) {
      const auto rows = static_cast<int>(std::min<std::int64_t>(gathered_rows, bottom - row));
      HostMatrix<const float> strips = job.a.in(a).from(row, front);
      if (strips.column_stride != 1) strips = gather(strips, rows, depth, gathered_a);
      for (int i = 0; i < rows; i += strip_rows) {
        microkernel.multiply(
            {.a = strips.from(i, 0),
             .packed_b = packed_b,
             .sums = front == 0 ? nothing_yet : job.sums.in<const float>(sums).from(row + i, left),
             .c = (last ? job.c.in(c) : job.sums.in(sums)).from(row + i, left),
             .rows = std::min(strip_rows, rows - i),
             .columns = columns,
             .depth = depth,
             .alpha = last ? job.alpha : 1,
             .beta = last ? job.beta : 0});
      }
    }
  }
}

/// The cut of c that should finish first. Small blocks share out evenly, but fetch a and b more often.
Dim3 choose_grid(const MatmulProblem& problem, int units) {
  constexpr double fetch_cost = 16;    // Of an element of a or b, in multiply-adds.
  constexpr double straggling = 0.25;  // Threads never finish together: the part of a block that one lags by.
  const std::int64_t strips = divide_up(problem.m, strip_rows);
  const std::int64_t panels = divide_up(problem.n, widest_panel);
  const double work =
      static_cast<double>(strips * strip_rows * panels * widest_panel) * static_cast<double>(problem.k + 1);
  const auto threads = static_cast<std::int64_t>(std::clamp<double>(work / min_thread_work, 1, units));
  Dim3 best{divide_up(panels, max_block_panels)};
  double best_time = HUGE_VAL;
  for (int width = max_block_panels; width > 0 && threads > 1; --width) {
    for (int rounds = 1; rounds <= 8; ++rounds) {
      const std::int64_t across = divide_up(panels, width);
      const std::int64_t down = std::clamp<std::int64_t>(rounds * threads / across, 1, strips);
      const double time = (static_cast<double>(divide_up(across * down, threads)) + straggling) *
                          (static_cast<double>(divide_up(strips, down) * strip_rows) + fetch_cost) *
                          (static_cast<double>(divide_up(panels, across) * widest_panel) + fetch_cost);
      if (time < best_time) {
        best = {across, down};
        best_time = time;
      }
    }
  }
  return best;
}

void multiply_one(const Queue& queue, const MatmulProblem& problem) {
  const auto& [type, result_type, a, b, c, batch, m, n, k, wide_alpha, wide_beta, precision, variant] =
      problem;
  const auto alpha = static_cast<float>(wide_alpha);
  const auto beta = static_cast<float>(wide_beta);
  const std::int64_t slabs = std::max<std::int64_t>(divide_up(k, max_slab_depth), 1);
  const auto slab_depth = static_cast<int>(round_up(std::max<std::int64_t>(divide_up(k, slabs), 1), 16));
  // Unfinished sums wait in c, unless its old values are needed at the end.
  const Matrices sums =
      slabs > 1 && beta != 0 ? Matrices{queue.scratch(m * n * sizeof(float)), 0, n, 1, 0} : c;
  const Job job{layout_of(a), layout_of(b), layout_of(c), layout_of(sums), m, n, k, alpha, beta, slab_depth};
  const std::size_t shared_floats = (gathered_rows + max_block_panels * widest_panel) * slab_depth;
  queue.launch(cpu_kernel(queue.device(), "matmul", multiply_block),
               {.grid = choose_grid(problem, queue.device().info().units),
                .shared_bytes = shared_floats * sizeof(float)},
               job, a.buffer, b.buffer, c.buffer, sums.buffer);
}

void run(const Queue& queue, const MatmulProblem& problem) {
  if (problem.type != Type::f32) throw Error{ErrorCode::unsupported, "matmul: this device takes only f32"};
  MatmulProblem one = problem;
  for (one.batch = 1; one.batch <= problem.batch; ++one.batch) {
    multiply_one(queue, one);
    for (Matrices* matrices : {&one.a, &one.b, &one.c}) matrices->offset += matrices->batch_stride;
  }
}

std::vector<std::string> variants(const DeviceInfo& /*device*/, Type /*type*/, Precision /*precision*/) {
  return {"tiled"};
}

}  // namespace

const MatmulVersion matmul_cpu{run, variants};

}  // namespace troika::kernels
