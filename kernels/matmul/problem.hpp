#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "troika/matmul.hpp"

namespace troika::kernels {

/// Element (i, j) of matrix h is at offset + h * batch_stride + i * row_stride + j * column_stride.
struct Matrices {
  Buffer buffer;
  std::int64_t offset;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int64_t batch_stride;
};

[[nodiscard]] inline bool is_row_major(const Matrices& matrices) { return matrices.column_stride == 1; }

/// The type in which products of `type` are added.
[[nodiscard]] constexpr Type sum_type(Type type) { return type == Type::f64 ? Type::f64 : Type::f32; }

/// `batch` times c = alpha * sum where beta is 0, else c = fma(alpha, sum, beta * c), computed in the sum's
/// type and rounded once to c's.
///
/// One of the row and column strides of `a` and of `b` is 1, as is c's column stride, and no stride is
/// negative. `c` overlaps neither input. batch, m and n are positive; k may be 0. A matrix times a contiguous
/// vector, on either side, arrives with m = 1.
struct MatmulProblem {
  Type type;         ///< Of `a` and `b`: f16, bf16, f32, or f64 if the device has it.
  Type result_type;  ///< Of `c`: `type` or its sum_type.
  Matrices a;
  Matrices b;
  Matrices c;
  std::int64_t batch;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  double alpha;  ///< Like beta, a value of the sum's type.
  double beta;
  Precision precision;        ///< `full` unless `type` is f32 and the device has this one.
  std::string_view variant;   ///< One that the version lists, or empty for its own choice.
  bool reproducible = false;  ///< Each sum must be one fma chain in the order of k, from +0.
};

/// One hand-written version.
struct MatmulVersion {
  void (*run)(const Queue& queue, const MatmulProblem& problem);
  /// For what a problem can ask for. Those that are `reproducible` keep the order in every layout.
  std::vector<std::string> (*variants)(const DeviceInfo& device, Type type, Precision precision,
                                       bool reproducible);
  /// Null if the version has only true f32.
  bool (*has_precision)(const DeviceInfo& device, Precision precision) = nullptr;
};

extern const MatmulVersion matmul_cuda;
extern const MatmulVersion matmul_opencl_gpu;
extern const MatmulVersion matmul_opencl_cpu;
extern const MatmulVersion matmul_cpu;

/// The one that suits `device`.
[[nodiscard]] const MatmulVersion& matmul_version(const DeviceInfo& device);

}  // namespace troika::kernels
