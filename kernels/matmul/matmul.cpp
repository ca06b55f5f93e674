#include "troika/matmul.hpp"

#include <fmt/format.h>

#include <utility>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/matmul/problem.hpp"
#include "troika/copy.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr Versions<MatmulProblem> run{matmul_cuda, matmul_opencl_gpu, matmul_opencl_cpu, matmul_cpu};

/// An axis of extent 1 is never stepped along, so it gets a stride that keeps the matrix plain.
Matrix matrix_of(const Array& array) {
  Matrix matrix{array.buffer(), array.offset(), array.strides()[0], array.strides()[1]};
  if (array.shape()[1] == 1) matrix.column_stride = 1;
  if (array.shape()[0] == 1) matrix.row_stride = matrix.column_stride == 1 ? array.shape()[1] : 1;
  return matrix;
}

Matrix transposed(Matrix matrix) {
  std::swap(matrix.row_stride, matrix.column_stride);
  return matrix;
}

/// Row-major or column-major, with any padding.
bool is_plain(const Matrix& matrix) {
  return (matrix.column_stride == 1 && matrix.row_stride >= 0) ||
         (matrix.row_stride == 1 && matrix.column_stride >= 0);
}

Matrix plain_operand(const Queue& queue, const Array& array) {
  const Matrix matrix = matrix_of(array);
  return is_plain(matrix) ? matrix : matrix_of(packed_copy(queue, array));
}

/// For two-dimensional operands and a plain `c` that overlaps neither.
void multiply(const Queue& queue, const Array& a, const Array& b, const Array& c, float alpha, float beta) {
  const std::int64_t m = c.shape()[0];
  const std::int64_t n = c.shape()[1];
  // As in BLAS, alpha = 0 reads neither operand, and an empty product is 0 whatever alpha is.
  const std::int64_t k = alpha == 0 ? 0 : a.shape()[1];
  if (k == 0) alpha = 0;

  const Matrix left = plain_operand(queue, a);
  const Matrix right = plain_operand(queue, b);
  const Matrix result = matrix_of(c);
  if (result.column_stride == 1) {
    run(queue, {left, right, result, m, n, k, alpha, beta});
  } else {  // A column-major result is the row-major result of the transposed product.
    run(queue, {transposed(right), transposed(left), transposed(result), n, m, k, alpha, beta});
  }
}

}  // namespace
}  // namespace kernels

Shape matmul_shape(const Shape& a, const Shape& b) {
  const auto refuse = [&](ErrorCode code, std::string_view cause) {
    return Error{
        code, fmt::format("matmul: cannot multiply shapes {} and {}: {}", to_string(a), to_string(b), cause)};
  };
  if (a.rank() == 0 || b.rank() == 0)
    throw refuse(ErrorCode::invalid_argument, "a single value is not a matrix");
  if (a.rank() > 2 || b.rank() > 2)
    throw refuse(ErrorCode::unsupported, "only matrices and vectors are supported");
  if (a[-1] != b[0]) {
    throw refuse(ErrorCode::invalid_argument,
                 fmt::format("the first has {} columns but the second has {} rows", a[-1], b[0]));
  }
  if (a.rank() == 1) return b.rank() == 1 ? Shape{} : Shape{b[1]};
  return b.rank() == 1 ? Shape{a[0]} : Shape{a[0], b[1]};
}

void matmul(const Queue& queue, const Array& a, const Array& b, const Array& c,
            const MatmulOptions& options) {
  const TraceRange range{queue, "matmul"};
  const kernels::Checks check{"matmul", queue};
  check.input("a", a, Type::f32);
  check.input("b", b, Type::f32);
  check.output("c", c, Type::f32, matmul_shape(a.shape(), b.shape()));
  const float alpha = check.real_f32("alpha", options.alpha);
  const float beta = check.real_f32("beta", options.beta);
  if (c.size() == 0) return;

  const Array left = a.rank() == 1 ? a.reshaped({1, a.size()}) : a;
  const Array right = b.rank() == 1 ? b.reshaped({b.size(), 1}) : b;
  const Array result = c.reshaped({left.shape()[0], right.shape()[1]});
  if (kernels::is_plain(kernels::matrix_of(result)) && !may_overlap(c, a) && !may_overlap(c, b)) {
    kernels::multiply(queue, left, right, result, alpha, beta);
  } else {
    const Array staged =
        beta == 0 ? queue.scratch(Type::f32, result.shape()) : kernels::packed_copy(queue, result);
    kernels::multiply(queue, left, right, staged, alpha, beta);
    copy(queue, staged, result);
  }
}

}  // namespace troika
