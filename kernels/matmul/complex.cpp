#include "kernels/matmul/complex.hpp"

namespace troika::kernels {

void multiply_complex(const Queue& /*queue*/, const Array& /*a*/, const Array& /*b*/, const Array& /*c*/,
                      const MatmulOptions& /*options*/) {
  throw Error{ErrorCode::unsupported, "matmul: complex matrices are not supported"};
}

}  // namespace troika::kernels
