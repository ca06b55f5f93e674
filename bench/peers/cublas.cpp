#include <cublas_v2.h>

#include <memory>

#include "bench/peers/cuda.hpp"

namespace troika::bench {
namespace {

Call prepare(const Queue& queue, const Operands& operands) {
  select_device(queue);
  cublasHandle_t made = nullptr;  // It comes with a workspace of the size that NVIDIA advises.
  require_success(cublasCreate(&made), "cublasCreate");
  const std::shared_ptr<cublasContext> handle{made, cublasDestroy};
  require_success(cublasSetStream(made, cuda_stream(queue)), "cublasSetStream");
  require_success(cublasSetMathMode(made, CUBLAS_DEFAULT_MATH), "cublasSetMathMode");  // True f32.

  return [handle, size = MatmulSizes{operands}, a = device_data(operands.inputs[0]),
          b = device_data(operands.inputs[1]), c = device_data(operands.output)] {
    const float one = 1;
    const float zero = 0;
    // Read as column-major, our matrices are their transposes, and c' = b' a'.
    require_success(cublasSgemm(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, size.n, size.m, size.k, &one, b,
                                size.n, a, size.k, &zero, c, size.n),
                    "cublasSgemm");
  };
}

const Registration registration{Peer{"matmul", "cublas", Backend::cuda, prepare}};

}  // namespace
}  // namespace troika::bench
