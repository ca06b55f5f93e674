#include "troika/work.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "kernels/fft/factors.hpp"
#include "kernels/fft/problem.hpp"
#include "troika/scan.hpp"
#include "troika/take.hpp"

namespace troika {
namespace {

double elements(const Shape& shape) { return static_cast<double>(shape.size()); }

double bytes(Type type, const Shape& shape) { return elements(shape) * static_cast<double>(size_of(type)); }

/// For a kernel that reads its inputs and writes its output once.
Work streaming(std::string kernel, Type type, double flops, double input_bytes, double output_bytes,
               double threads) {
  return {.flops = flops,
          .bytes = input_bytes + output_bytes,
          .input_bytes = input_bytes,
          .output_bytes = output_bytes,
          .type = type,
          .threads = std::max(threads, 1.0),
          .kernel = std::move(kernel)};
}

/// Reductions and convolutions widen what is narrower than 32 bits.
Type widened(Type type) { return size_of(type) >= 4 ? real_type(type) : Type::f32; }

kernels::FftProblem fft_problem(std::string_view operation, Type type, const Shape& shape,
                                const std::vector<int>& axes) {
  const kernels::Checks check{operation};
  kernels::check_fft_type(check, "the signal", type);
  return kernels::checked_problem(check, kernels::FftProblem::Kind::forward, type, shape, axes,
                                  FftNorm::backward);
}

/// The points of one transform.
double points_of(const kernels::FftProblem& problem) {
  double points = 1;
  for (const int axis : problem.axes) points *= static_cast<double>(problem.shape[axis]);
  return points;
}

Work forward_work(const kernels::FftProblem& problem) {
  const double points = points_of(problem);
  const auto all_lengths = [&](bool (*holds)(std::int64_t)) {
    return std::ranges::all_of(problem.axes, [&](int axis) { return holds(problem.shape[axis]); });
  };
  const char* const kernel = all_lengths([](std::int64_t n) { return (n & (n - 1)) == 0; }) ? "fft"
                             : all_lengths(kernels::is_smooth)                              ? "fft.mixed"
                                                                                            : "fft.bluestein";
  const double flops = (is_complex(problem.type) ? 5 : 2.5) * std::log2(points) * elements(problem.shape);
  Work work =
      streaming(kernel, real_type(problem.type), flops, bytes(problem.type, problem.shape),
                bytes(problem.spectrum_type(), problem.spectrum_shape()), elements(problem.shape) / 2);
  work.coupled_bytes = points * static_cast<double>(size_of(problem.type));
  return work;
}

/// Keys of any type are sorted as integers, and a comparison counts as an operation.
Work sorting(std::string kernel, Type type, const Shape& shape, int axis, double input_bytes,
             double output_bytes) {
  const double length = std::max(static_cast<double>(shape[axis]), 2.0);
  Work work = streaming(std::move(kernel), size_of(type) == 8 ? Type::u64 : Type::u32,
                        elements(shape) * std::log2(length), input_bytes, output_bytes, elements(shape));
  work.coupled_bytes = length * static_cast<double>(size_of(type));
  return work;
}

}  // namespace

Work matmul_work(Type type, const Shape& a, const Shape& b, Precision precision) {
  const Shape c = matmul_shape(a, b);
  const double flops = (is_complex(type) ? 8 : 2) * elements(c) * static_cast<double>(a[-1]);
  const bool is_reduced = real_type(type) == Type::f32 && precision != Precision::full;
  return streaming(is_reduced ? "matmul." + std::string{name_of(precision)} : "matmul", real_type(type),
                   flops, bytes(type, a) + bytes(type, b), bytes(type, c), flops / 2);
}

Work reduce_work(ReduceOp op, Type type, const Shape& shape, std::optional<int> axis) {
  const double operations = op == ReduceOp::variance ? 3 : op == ReduceOp::norm || is_complex(type) ? 2 : 1;
  return streaming("reduce." + std::string{name_of(op)}, widened(type), operations * elements(shape),
                   bytes(type, shape), bytes(reduce_type(type, op), reduce_shape(shape, axis)),
                   elements(shape));
}

Work dot_work(Type type, const Shape& shape, std::optional<int> axis) {
  return streaming("reduce.dot", widened(type), (is_complex(type) ? 8 : 2) * elements(shape),
                   2 * bytes(type, shape), bytes(dot_type(type), reduce_shape(shape, axis)), elements(shape));
}

Work fft_work(Type type, const Shape& shape, const FftOptions& options) {
  Work work = forward_work(fft_problem("fft_work", type, shape, options.axes));
  if (options.inverse) std::swap(work.input_bytes, work.output_bytes);
  return work;
}

Work spectral_filter_work(Type type, const Shape& shape, const SpectralFilterOptions& options) {
  const kernels::FftProblem problem = fft_problem("spectral_filter_work", type, shape, options.axes);
  const Shape spectrum = problem.spectrum_shape();
  auto response_bytes = static_cast<double>(size_of(problem.spectrum_type()));
  for (const int axis : problem.axes) response_bytes *= static_cast<double>(spectrum[axis]);

  Work work = forward_work(problem);
  work.flops = 2 * work.flops + 6 * elements(spectrum);
  work.output_bytes = work.input_bytes;
  work.input_bytes += response_bytes;
  work.bytes = work.input_bytes + work.output_bytes;
  return work;
}

Work convolve_work(Type type, const Shape& image, const Filter& filter) {
  const Shape& sides = filter.shape();
  const auto terms = static_cast<double>(filter.is_separable() ? sides[0] + sides[1] : sides.size());
  return streaming(filter.is_separable() ? "convolve.separable" : "convolve", widened(type),
                   2 * terms * elements(image), bytes(type, image), bytes(type, image), elements(image));
}

Work scan_work(Type type, const Shape& shape, std::optional<Type> result) {
  const Type sums = result.value_or(scan_type(type));
  return streaming("scan", sums, elements(shape), bytes(type, shape), bytes(sums, shape), elements(shape));
}

Work sort_work(Type type, const Shape& shape, int axis, std::optional<Type> values) {
  const double moved = bytes(type, shape) + (values ? bytes(*values, shape) : 0);
  return sorting(values ? "sort.pairs" : "sort", type, shape, axis, moved, moved);
}

Work argsort_work(Type type, const Shape& shape, int axis) {
  return sorting("sort.indices", type, shape, axis, bytes(type, shape), bytes(Type::i64, shape));
}

Work random_work(Distribution distribution, Type type, const Shape& shape) {
  // Philox's ten rounds spend 80 operations on 16 bytes. An integer in a range takes at least 8 of those.
  const double drawn = bytes(distribution == Distribution::integers ? Type::u64 : type, shape);
  const bool is_normal = distribution == Distribution::normal;
  return streaming(is_normal ? "random.normal" : "random", type, (is_normal ? 15 : 5) * drawn, 0,
                   bytes(type, shape), drawn / 16);
}

Work elementwise_work(ElementwiseOp op, Type type, const Shape& shape) {
  const bool compares = op >= ElementwiseOp::equal && op <= ElementwiseOp::greater_equal;
  const bool is_function =
      (op >= ElementwiseOp::sqrt && op <= ElementwiseOp::hypot) || op == ElementwiseOp::unit_phase;
  const double input_bytes = op == ElementwiseOp::where ? elements(shape) + 2 * bytes(type, shape)
                                                        : input_count(op) * bytes(type, shape);
  const Type result = compares ? Type::u8 : op == ElementwiseOp::abs ? real_type(type) : type;
  const double flops = (is_function ? 20 : op == ElementwiseOp::fma ? 2 : 1) * (is_complex(type) ? 4 : 1);
  return streaming(is_function ? "elementwise.function" : "elementwise", widened(type),
                   flops * elements(shape), input_bytes, bytes(result, shape), elements(shape));
}

Work histogram_work(Type type, const Shape& shape, Index bins) {
  return streaming("histogram", widened(type), elements(shape), bytes(type, shape), bytes(Type::i64, {+bins}),
                   elements(shape));
}

Work take_work(Type type, const Shape& input, const Shape& indices, std::optional<int> axis) {
  const Shape output = take_shape(input, indices, axis);
  Work work = streaming("take", Type::f32, 0, bytes(type, input) + bytes(Type::i64, indices),
                        bytes(type, output), elements(output));
  work.bytes = bytes(Type::i64, indices) + 2 * work.output_bytes;
  return work;
}

Work spmv_work(Type type, const Shape& matrix, Index entries, Index vectors) {
  if (matrix.rank() != 2) kernels::Checks{"spmv_work"}.refuse("the matrix's shape must have two axes");
  const double stored = bytes(type, {+entries}) + bytes(Type::i32, {entries + matrix[0] + 1});
  return streaming("spmv", type, 2 * elements({+entries}) * elements({+vectors}),
                   stored + bytes(type, {matrix[1], +vectors}), bytes(type, {matrix[0], +vectors}),
                   elements({+entries}));
}

Work solve_work(Type type, const Shape& matrix, Index entries, const SolverChoice& solver, Index iterations) {
  Work work = spmv_work(type, matrix, entries);
  // An iteration of CG has one product and nine passes over vectors, and one of BiCGStab about twice that. A
  // pair of factors costs another product, and the diagonal two more passes.
  const double rounds = elements({+iterations}) * (solver.method == SolveMethod::cg ? 1 : 2);
  const double products = solver.preconditioning > Preconditioning::jacobi ? 2 : 1;
  const double passes = solver.preconditioning == Preconditioning::none ? 9 : 11;
  work.flops = rounds * (products * work.flops + 10 * elements({matrix[0]}));
  work.bytes = rounds * (products * work.bytes + passes * work.output_bytes);
  work.launches = static_cast<int>(std::min<double>(6 * rounds, INT32_MAX));
  work.kernel = "solve";
  return work;
}

}  // namespace troika
