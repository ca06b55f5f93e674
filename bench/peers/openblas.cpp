#include <cblas.h>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

Call prepare(const Queue& /*queue*/, const Operands& operands) {
  return [size = MatmulSizes{operands}, a = host_data(operands.inputs[0]), b = host_data(operands.inputs[1]),
          c = host_data(operands.output)] {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, size.m, size.n, size.k, 1, a, size.k, b, size.n, 0,
                c, size.n);
  };
}

/// On a processor newer than itself OpenBLAS may pick an old, slow kernel, so the report names its choice.
std::string describe() {
  return std::string{openblas_get_config()} + ", kernels for " + openblas_get_corename() + ", " +
         std::to_string(openblas_get_num_threads()) + " threads";
}

const Registration registration{Peer{"matmul", "openblas", Backend::cpu, prepare, describe}};

}  // namespace
}  // namespace troika::bench
