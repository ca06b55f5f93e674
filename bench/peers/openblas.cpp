#include <cblas.h>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

template <typename T, typename Gemm>
Call prepare_as(Gemm gemm, const Operands& operands) {
  return [gemm, size = MatmulSizes{operands}, a = host_data<T>(operands.inputs[0]),
          b = host_data<T>(operands.inputs[1]), c = host_data<T>(operands.output)] {
    for (int i = 0; i < size.batch; ++i) {
      gemm(CblasRowMajor, size.a.is_transposed ? CblasTrans : CblasNoTrans,
           size.b.is_transposed ? CblasTrans : CblasNoTrans, size.m, size.n, size.k, 1, a + i * size.a.size,
           size.a.pitch, b + i * size.b.size, size.b.pitch, 0, c + i * size.c.size, size.c.pitch);
    }
  };
}

Call prepare(const Queue& /*queue*/, const Operands& operands) {
  return operands.output.type() == Type::f64 ? prepare_as<double>(cblas_dgemm, operands)
                                             : prepare_as<float>(cblas_sgemm, operands);
}

/// On a processor newer than itself OpenBLAS may pick an old, slow kernel, so the report names its choice.
std::string describe() {
  return std::string{openblas_get_config()} + ", kernels for " + openblas_get_corename() + ", " +
         std::to_string(openblas_get_num_threads()) + " threads";
}

const Registration registration{Peer{"matmul", "openblas", Backend::cpu, prepare, describe, is_f32_or_f64}};

}  // namespace
}  // namespace troika::bench
