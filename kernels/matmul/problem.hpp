#pragma once

#include <cstdint>

#include "troika/queue.hpp"

namespace troika::kernels {

/// Element (i, j) of `buffer` is at offset + i * row_stride + j * column_stride.
struct Matrix {
  Buffer buffer;
  std::int64_t offset;
  std::int64_t row_stride;
  std::int64_t column_stride;
};

/// c = alpha * a * b + beta * c in f32: alpha * sum where beta is 0, else fma(alpha, sum, beta * c).
/// One stride of `a` and of `b` is 1, as is c's column stride, and no stride is negative.
/// `c` overlaps neither input. m and n are positive; k may be 0.
struct MatmulProblem {
  Matrix a;
  Matrix b;
  Matrix c;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  float alpha;
  float beta;
};

void matmul_cuda(const Queue& queue, const MatmulProblem& problem);
void matmul_opencl_gpu(const Queue& queue, const MatmulProblem& problem);
void matmul_opencl_cpu(const Queue& queue, const MatmulProblem& problem);
void matmul_cpu(const Queue& queue, const MatmulProblem& problem);

}  // namespace troika::kernels
