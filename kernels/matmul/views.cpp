#include "kernels/matmul/views.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/matmul/problem.hpp"
#include "kernels/matmul/tuned.hpp"
#include "troika/copy.hpp"

namespace troika::kernels {
namespace {

/// An array as matrices. A vector lacks one of their two axes, which then has extent 1.
struct Operand {
  const Array* array;
  bool has_rows;
  bool has_columns;

  [[nodiscard]] int batch_rank() const { return array->rank() - (has_rows ? 1 : 0) - (has_columns ? 1 : 0); }
  [[nodiscard]] std::int64_t rows() const { return has_rows ? array->shape()[batch_rank()] : 1; }
  [[nodiscard]] std::int64_t columns() const { return has_columns ? array->shape()[-1] : 1; }

  /// Along a batch axis, counted from -1 for the last. 0 where the operand is broadcast.
  [[nodiscard]] std::int64_t batch_stride(int axis) const {
    const int own = batch_rank() + axis;
    return own >= 0 && array->shape()[own] > 1 ? array->strides()[own] : 0;
  }

  /// The first matrix alone.
  [[nodiscard]] Matrices first() const {
    Matrices matrix{array->buffer(), array->offset(), has_rows ? array->strides()[batch_rank()] : 0,
                    has_columns ? array->strides()[-1] : 0, 0};
    // An axis of extent 1 is never stepped along. Its stride makes a contiguous vector one aligned line.
    constexpr int aligned = 16;
    if (columns() == 1)
      matrix.column_stride = rows() > 1 && matrix.row_stride == 1 ? round_up(rows(), aligned) : 1;
    if (rows() == 1) matrix.row_stride = matrix.column_stride == 1 ? round_up(columns(), aligned) : 1;
    return matrix;
  }

  /// Row-major or column-major with any padding, and nowhere backwards.
  [[nodiscard]] bool is_plain() const {
    const std::int64_t down = rows() > 1 ? array->strides()[batch_rank()] : 1;
    const std::int64_t across = columns() > 1 ? array->strides()[-1] : 1;
    for (int axis = -batch_rank(); axis < 0; ++axis) {
      if (batch_stride(axis) < 0) return false;
    }
    return (across == 1 && down >= 0) || (down == 1 && across >= 0);
  }
};

struct BatchAxis {
  std::int64_t extent;
  std::int64_t a;
  std::int64_t b;
  std::int64_t c;
};

using BatchAxes = std::array<BatchAxis, max_rank>;

/// The batch axes in as few as the strides allow, with the longest first.
std::span<const BatchAxis> merge_batch_axes(const Operand& a, const Operand& b, const Operand& c,
                                            BatchAxes& axes) {
  std::size_t count = 0;
  for (int axis = -1; axis >= -c.batch_rank(); --axis) {
    const BatchAxis outer{c.array->shape()[c.batch_rank() + axis], a.batch_stride(axis), b.batch_stride(axis),
                          c.batch_stride(axis)};
    if (outer.extent == 1) continue;
    BatchAxis& inner = axes[count > 0 ? count - 1 : 0];
    if (count > 0 && outer.a == inner.extent * inner.a && outer.b == inner.extent * inner.b &&
        outer.c == inner.extent * inner.c) {
      inner.extent *= outer.extent;
    } else {
      axes[count++] = outer;
    }
  }
  const auto merged = std::span{axes}.first(count);
  if (count > 1) std::swap(merged[0], *std::ranges::max_element(merged, {}, &BatchAxis::extent));
  return merged;
}

/// c = a * b is the transpose of (b transposed) * (a transposed).
void transpose(MatmulProblem& problem) {
  std::swap(problem.a, problem.b);
  std::swap(problem.m, problem.n);
  for (Matrices* matrices : {&problem.a, &problem.b, &problem.c}) {
    std::swap(matrices->row_stride, matrices->column_stride);
  }
}

/// A batch that shares its `b` is one tall product, if the rows of `a` and of `c` run on evenly.
void stack_rows(MatmulProblem& problem) {
  if (problem.batch == 1 || problem.b.batch_stride != 0) return;
  const auto runs_on = [&](const Matrices& matrices) {
    return problem.m == 1 ? is_row_major(matrices) : matrices.batch_stride == problem.m * matrices.row_stride;
  };
  if (!runs_on(problem.a) || !runs_on(problem.c)) return;
  for (Matrices* matrices : {&problem.a, &problem.c}) {
    matrices->row_stride = std::exchange(matrices->batch_stride, 0) / problem.m;
  }
  problem.m *= std::exchange(problem.batch, 1);
}

/// Runs `problem` at every index of `axes`.
void run_along(const Queue& queue, std::span<const BatchAxis> axes, MatmulProblem& problem) {
  const auto move = [&](const BatchAxis& axis, std::int64_t steps) {
    problem.a.offset += steps * axis.a;
    problem.b.offset += steps * axis.b;
    problem.c.offset += steps * axis.c;
  };
  const MatmulVersion& version = matmul_version(queue.device().info());
  std::array<std::int64_t, max_rank> indices{};
  for (std::size_t axis = 0;; axis = 0) {
    version.run(queue, problem);
    for (; axis < axes.size() && ++indices[axis] == axes[axis].extent; ++axis) {
      move(axes[axis], 1 - std::exchange(indices[axis], 0));
    }
    if (axis == axes.size()) return;
    move(axes[axis], 1);
  }
}

/// For plain operands, and a `c` that overlaps neither input.
void multiply_plain(const Queue& queue, const Operand& a, const Operand& b, const Operand& c,
                    const CheckedMatmulOptions& options) {
  // As in BLAS, alpha = 0 reads neither operand, and an empty product is 0 whatever alpha is.
  const std::int64_t k = options.alpha == 0 ? 0 : a.columns();
  MatmulProblem problem{a.array->type(),
                        c.array->type(),
                        a.first(),
                        b.first(),
                        c.first(),
                        1,
                        c.rows(),
                        c.columns(),
                        k,
                        k == 0 ? 0 : options.alpha,
                        options.beta,
                        options.precision,
                        options.variant,
                        options.reproducible};

  BatchAxes storage{};
  std::span<const BatchAxis> axes = merge_batch_axes(a, b, c, storage);
  if (!is_row_major(problem.c)) {
    transpose(problem);
    for (BatchAxis& axis : storage) std::swap(axis.a, axis.b);
  }
  // The kernels take the longest batch axis, and the host walks any others.
  if (!axes.empty()) {
    problem.batch = axes[0].extent;
    problem.a.batch_stride = axes[0].a;
    problem.b.batch_stride = axes[0].b;
    problem.c.batch_stride = axes[0].c;
    axes = axes.subspan(1);
    stack_rows(problem);
  }

  const std::string tuned = problem.variant.empty() ? tuned_variant(queue.device(), problem) : "";
  if (!tuned.empty()) problem.variant = tuned;
  run_along(queue, axes, problem);
}

/// Split inputs take one and a half times their size, which does not fit the workspace beside large copies.
CheckedMatmulOptions within_workspace(CheckedMatmulOptions options, const Operand& a, const Operand& b) {
  constexpr std::size_t most_copied_bytes = 16 << 20;
  const auto copied = [](const Operand& operand) {
    return operand.is_plain() ? 0 : operand.array->size_bytes();
  };
  if (options.precision == Precision::split && copied(a) + copied(b) > most_copied_bytes) {
    options.precision = Precision::full;
  }
  return options;
}

/// A row-major copy. Long rows are aligned, so that no kernel needs a second copy.
Array plain_copy(const Queue& queue, const Array& array) {
  const std::int64_t length = array.shape()[-1];
  if (length < 64) return packed_copy(queue, array);
  std::array<std::int64_t, max_rank> extents{};
  std::ranges::copy(array.shape(), extents.begin());
  extents[array.rank() - 1] = round_up(length, 8);
  Array plain =
      queue.scratch(array.type(), Shape{std::span{extents}.first(array.rank())}).sliced(-1, 0, length);
  copy(queue, array, plain);
  return plain;
}

/// Calls `use` with the operand if it is plain, else with a plain copy.
template <typename Use>
void with_plain(const Queue& queue, const Operand& operand, const Use& use) {
  if (operand.is_plain()) return use(operand);
  const Array packed = plain_copy(queue, *operand.array);
  use(Operand{&packed, operand.has_rows, operand.has_columns});
}

}  // namespace

void multiply_views(const Queue& queue, const Array& a, const Array& b, const Array& c,
                    const CheckedMatmulOptions& options) {
  if (c.size() == 0) return;
  const Operand left{&a, a.rank() > 1, true};
  const Operand right{&b, true, b.rank() > 1};
  const auto multiply_into = [&](const Operand& result) {
    with_plain(queue, left, [&](const Operand& plain_left) {
      with_plain(queue, right, [&](const Operand& plain_right) {
        multiply_plain(queue, plain_left, plain_right, result, within_workspace(options, left, right));
      });
    });
  };

  const Operand result{&c, a.rank() > 1, b.rank() > 1};
  if (result.is_plain() && !may_overlap(c, a) && !may_overlap(c, b)) return multiply_into(result);
  const Array staged = options.beta == 0 ? queue.scratch(c.type(), c.shape()) : packed_copy(queue, c);
  multiply_into({&staged, result.has_rows, result.has_columns});
  copy(queue, staged, c);
}

}  // namespace troika::kernels
