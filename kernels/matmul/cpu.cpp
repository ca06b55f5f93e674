// Matmul on the CPU backend. A block owns a rectangle of c, in one matrix or several, so threads share
// nothing and never wait for each other. It goes along k a slab at a time: it packs a chunk of the slab of b,
// which then stays in its second-level cache, and runs every strip of a over it. Each slab resumes the sums
// of the one before, so every entry is one fma chain in the order of k, however c is cut. Only two cases add
// in another order, which the problem alone decides: a row times a column-major b, and a k that is cut into
// slices. A reproducible product takes neither way.
#include <algorithm>
#include <array>
#include <cstring>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/cpu_plan.hpp"

namespace troika::kernels {
namespace {

/// Matrices without their buffer, in bytes.
struct Layout {
  std::int64_t offset;
  std::int64_t row_bytes;
  std::int64_t column_bytes;
  std::int64_t matrix_bytes;

  [[nodiscard]] HostMatrix in(std::byte* buffer, std::int64_t matrix) const {
    return {buffer + offset + matrix * matrix_bytes, row_bytes, column_bytes};
  }
};

Layout layout_of(const Matrices& matrices, Type type) {
  const auto bytes = static_cast<std::int64_t>(size_of(type));
  return {matrices.offset * bytes, matrices.row_stride * bytes, matrices.column_stride * bytes,
          matrices.batch_stride * bytes};
}

/// Where results go, and how they get there.
struct Target {
  Layout c;
  double alpha;
  double beta;
  const Microkernel* microkernel;
};

struct Job {
  Layout a;
  Layout b;
  Layout sums;  ///< Where unfinished sums wait between slabs.
  Target target;
  const Microkernel* summing;  ///< Takes and gives the sum's type.
  std::int64_t batch;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  CpuMatmulPlan plan;
};

/// A block's share of one matrix.
struct Piece {
  HostMatrix a;
  HostMatrix b;
  HostMatrix sums;
  HostMatrix c;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t depth;
};

struct Range {
  std::int64_t first;
  std::int64_t count;
};

/// The index-th of `parts` nearly equal parts of `extent`, which start on multiples of `unit`.
Range part_of(std::int64_t extent, std::int64_t index, std::int64_t parts, int unit = 1) {
  if (parts == 1) return {0, extent};
  const std::int64_t units = divide_up(extent, unit);
  const auto start = [&](std::int64_t i) {
    return std::min((units / parts * i + std::min(i, units % parts)) * unit, extent);
  };
  return {start(index), start(index + 1) - start(index)};
}

int up_to(int most, std::int64_t left) { return static_cast<int>(std::min<std::int64_t>(most, left)); }

/// Runs every strip of `rows` rows over the columns of `strip`, which comes as the topmost.
void multiply_strips(const Microkernel& microkernel, Strip strip, int rows, std::int64_t strip_bytes) {
  for (;; rows -= strip_rows) {
    strip.rows = std::min(rows, strip_rows);
    microkernel.multiply(strip);
    if (rows <= strip_rows) return;
    strip.a.first += strip_bytes;
    strip.c = strip.c.from(strip_rows, 0);
    if (strip.sums.first != nullptr) strip.sums = strip.sums.from(strip_rows, 0);
  }
}

/// One slab of at most a chunk of rows.
void multiply_slab(const Job& job, const Piece& slab, bool is_first, bool is_last, std::byte* shared) {
  const CpuMatmulPlan& plan = job.plan;
  const Microkernel& microkernel = *job.target.microkernel;
  const auto rows = static_cast<int>(slab.rows);
  const auto depth = static_cast<int>(slab.depth);
  const std::int64_t bytes = job.sums.column_bytes;
  const int width = microkernel.panel_columns;

  if (plan.packs_a) microkernel.pack_strips(slab.a.transposed(), depth, rows, shared);
  const HostMatrix a = plan.packs_a ? HostMatrix{shared, bytes, strip_rows * bytes} : slab.a;
  const std::int64_t strip_bytes = strip_rows * (plan.packs_a ? depth * bytes : a.row_bytes);

  const auto multiply_chunk = [&](std::int64_t left, int columns, bool packs) {
    std::byte* const panels = shared + plan.a_bytes;
    if (packs) microkernel.pack_panels(slab.b.from(0, left), depth, columns, panels);
    multiply_strips(is_last ? microkernel : *job.summing,
                    {.a = a,
                     .b = packs ? HostMatrix{panels, width * bytes, bytes} : slab.b.from(0, left),
                     .panel_bytes = (packs ? depth : 1) * bytes * width,
                     .sums = is_first ? HostMatrix{} : slab.sums.from(0, left),
                     .c = (is_last ? slab.c : slab.sums).from(0, left),
                     .rows = strip_rows,
                     .columns = columns,
                     .depth = depth,
                     .alpha = is_last ? job.target.alpha : 1,
                     .beta = is_last ? job.target.beta : 0},
                    rows, strip_bytes);
  };
  for (std::int64_t left = 0; left < slab.columns; left += plan.chunk_columns) {
    const int columns = up_to(plan.chunk_columns, slab.columns - left);
    // In place, a last vector that is not whole would reach beyond b.
    const int in_place = plan.packs_b                       ? 0
                         : columns % microkernel.lanes == 0 ? columns
                                                            : columns / width * width;
    if (in_place > 0) multiply_chunk(left, in_place, false);
    if (in_place < columns) multiply_chunk(left + in_place, columns - in_place, true);
  }
}

void multiply_by_tiles(const Job& job, const Piece& piece, std::byte* shared) {
  const CpuMatmulPlan& plan = job.plan;
  for (std::int64_t top = 0; top < piece.rows; top += plan.chunk_rows) {
    for (std::int64_t front = 0; front == 0 || front < piece.depth; front += plan.slab_depth) {
      const Piece slab{piece.a.from(top, front),
                       piece.b.from(front, 0),
                       piece.sums.from(top, 0),
                       piece.c.from(top, 0),
                       up_to(plan.chunk_rows, piece.rows - top),
                       piece.columns,
                       up_to(plan.slab_depth, piece.depth - front)};
      multiply_slab(job, slab, front == 0, front + slab.depth == piece.depth, shared);
    }
  }
}

void multiply_by_rows(const Job& job, const Piece& piece, std::byte* shared) {
  const CpuMatmulPlan& plan = job.plan;
  const Microkernel& microkernel = *job.target.microkernel;
  std::byte* const sums = shared + plan.a_bytes;
  for (std::int64_t left = 0; left < piece.columns; left += plan.chunk_columns) {
    const int columns = up_to(plan.chunk_columns, piece.columns - left);
    for (std::int64_t row = 0; row < piece.rows; ++row) {
      std::memset(sums, 0, columns * job.sums.column_bytes);
      for (std::int64_t front = 0; front < piece.depth; front += plan.slab_depth) {
        const int depth = up_to(plan.slab_depth, piece.depth - front);
        const HostMatrix a = piece.a.from(row, front);
        if (plan.packs_a) microkernel.widen_row(a, depth, shared);
        microkernel.add_row_product(plan.packs_a ? shared : a.first, piece.b.from(front, left), depth,
                                    columns, sums);
      }
      microkernel.finish_row(sums, columns, job.target.alpha, job.target.beta,
                             piece.c.at<std::byte>(row, left));
    }
  }
}

/// Each slice of k has its own matrix in `c` and in `sums`.
void multiply_block(const Block& block, const Job& job, std::byte* a, std::byte* b, std::byte* c,
                    std::byte* sums) {
  const int slices = job.plan.slices;
  const Range columns = part_of(job.n, block.index.x, block.grid.x, job.summing->panel_columns);
  const Range rows = part_of(job.m, block.index.y, block.grid.y, strip_rows);
  const Range matrices = part_of(job.batch * slices, block.index.z, block.grid.z);
  for (std::int64_t i = matrices.first; i < matrices.first + matrices.count; ++i) {
    const Range steps = part_of(job.k, i % slices, slices);
    const Piece piece{job.a.in(a, i / slices).from(rows.first, steps.first),
                      job.b.in(b, i / slices).from(steps.first, columns.first),
                      job.sums.in(sums, i).from(rows.first, columns.first),
                      job.target.c.in(c, i).from(rows.first, columns.first),
                      rows.count,
                      columns.count,
                      steps.count};
    (job.plan.by_rows ? multiply_by_rows : multiply_by_tiles)(job, piece, block.shared.data());
  }
}

/// Adds each matrix's slices in order, into the first, and finishes c from them.
void join_slices(const Block& /*block*/, const Job& job, const Target& target, std::byte* sums,
                 std::byte* c) {
  const int slices = job.plan.slices;
  const auto elements = static_cast<int>(job.m * job.n);
  for (std::int64_t i = 0; i < job.batch; ++i) {
    const HostMatrix total = job.sums.in(sums, i * slices);
    for (int slice = 1; slice < slices; ++slice) {
      job.summing->finish_row(job.sums.in(sums, i * slices + slice).first, elements, 1, 1, total.first);
    }
    for (std::int64_t row = 0; row < job.m; ++row) {
      target.microkernel->finish_row(total.at<std::byte>(row, 0), static_cast<int>(job.n), target.alpha,
                                     target.beta, target.c.in(c, i).at<std::byte>(row, 0));
    }
  }
}

void run(const Queue& queue, const MatmulProblem& problem) {
  const auto& [type, result_type, a, b, c, batch, m, n, k, alpha, beta, precision, variant, reproducible] =
      problem;
  const Device& device = queue.device();
  const Type sum = sum_type(type);
  const Target target{layout_of(c, result_type), alpha, beta, &best_microkernel(type, result_type)};
  const CpuMatmulPlan plan = plan_cpu_matmul(problem, *target.microkernel, device.info().units);

  // Unfinished sums wait in c, unless it is too narrow for them or its old values are needed at the end.
  const bool resumes = !plan.by_rows && k > plan.slab_depth;
  const Matrices sums =
      plan.slices > 1 || (resumes && (beta != 0 || result_type != sum))
          ? Matrices{queue.scratch(batch * plan.slices * m * n * size_of(sum)), 0, n, 1, m * n}
          : c;
  Job job{layout_of(a, type),
          layout_of(b, type),
          layout_of(sums, sum),
          target,
          &best_microkernel(sum, sum),
          batch,
          m,
          n,
          k,
          plan};
  if (plan.slices > 1) job.target = {job.sums, 1, 0, &best_microkernel(type, sum)};

  queue.launch(cpu_kernel(device, "matmul", multiply_block),
               {.grid = plan.grid, .shared_bytes = static_cast<std::size_t>(plan.shared_bytes)}, job,
               a.buffer, b.buffer, plan.slices > 1 ? sums.buffer : c.buffer, sums.buffer);
  if (plan.slices > 1) {
    queue.launch(cpu_kernel(device, "matmul_join", join_slices), {}, job, target, sums.buffer, c.buffer);
  }
}

std::vector<std::string> variants(const DeviceInfo& /*device*/, Type /*type*/, Precision /*precision*/,
                                  bool reproducible) {
  return cpu_matmul_variants(reproducible);
}

}  // namespace

const MatmulVersion matmul_cpu{run, variants};

}  // namespace troika::kernels
