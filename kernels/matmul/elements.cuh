// The element types of the CUDA kernels, and how a sum becomes an entry of C. elements.cl is its twin.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "kernels/matmul/job.h"

// Kernels' names are made of these.
using f16 = __half;
using bf16 = __nv_bfloat16;
using f32 = float;
using f64 = double;

template <typename Element>
using SumOf = std::conditional_t<sizeof(Element) == 8, f64, f32>;

template <typename T>
struct alignas(sizeof(T) == 2 ? 8 : 16) Quad {
  T values[4];
};

/// One matrix of C.
template <typename Element>
struct Results {
  const MatmulJob* job;
  void* c;
  int64_t offset;
  SumOf<Element> alpha;
  SumOf<Element> beta;

  [[nodiscard]] __device__ bool is_narrow() const { return sizeof(Element) == 2 && job->narrow != 0; }

  template <typename T>
  [[nodiscard]] __device__ T* at(int64_t row, int64_t column) const {
    return static_cast<T*>(c) + offset + row * job->c.stride + column;
  }

  template <typename T>
  __device__ void update(T& entry, SumOf<Element> sum) const {
    entry =
        static_cast<T>(beta == 0 ? alpha * sum : fma(alpha, sum, beta * static_cast<SumOf<Element>>(entry)));
  }

  template <typename T>
  __device__ void update_quad(int64_t row, int64_t column, const SumOf<Element>* sums) const {
    T* entries = at<T>(row, column);
    const int64_t count = job->n - column;
    if (job->c.aligned != 0 && count >= 4) {
      Quad<T> quad = beta == 0 ? Quad<T>{} : *reinterpret_cast<const Quad<T>*>(entries);
#pragma unroll
      for (int i = 0; i < 4; ++i) update(quad.values[i], sums[i]);
      *reinterpret_cast<Quad<T>*>(entries) = quad;
    } else {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        if (i < count) update(entries[i], sums[i]);
      }
    }
  }
};

template <typename Element>
__device__ Results<Element> results_of(const MatmulJob* job, void* c, int64_t matrix, SumOf<Element> alpha,
                                       SumOf<Element> beta) {
  return {job, c, job->c.offset + matrix * job->c.batch_stride, alpha, beta};
}

/// Writes one entry, which must lie within the matrix.
template <typename Element>
__device__ void write_result(const Results<Element>* results, int64_t row, int64_t column,
                             SumOf<Element> sum) {
  if (results->is_narrow()) {
    results->update(*results->template at<Element>(row, column), sum);
  } else {
    results->update(*results->template at<SumOf<Element>>(row, column), sum);
  }
}

/// Writes those of four adjacent entries that lie within the matrix. `column` is a multiple of 4.
template <typename Element>
__device__ void write_quad(const Results<Element>* results, int64_t row, int64_t column,
                           const SumOf<Element>* sums) {
  if (row >= results->job->m) return;
  if (results->is_narrow()) {
    results->template update_quad<Element>(row, column, sums);
  } else {
    results->template update_quad<SumOf<Element>>(row, column, sums);
  }
}

/// Whether a kernel is to run, by the Condition in its last two arguments.
__device__ inline bool holds(const int* flag, int value) { return flag == nullptr || *flag == value; }

/// Expands KERNEL for each layout. A kernel's name ends in r or c for a row-major or column-major A, and the
/// same for B.
#define FOR_EACH_LAYOUT(KERNEL, ...)   \
  KERNEL(rr, true, true, __VA_ARGS__)  \
  KERNEL(rc, true, false, __VA_ARGS__) \
  KERNEL(cr, false, true, __VA_ARGS__) \
  KERNEL(cc, false, false, __VA_ARGS__)
