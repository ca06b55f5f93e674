#include "kernels/matmul/tuned.hpp"

namespace troika::kernels {

std::string tuned_variant(const Device& /*device*/, const MatmulProblem& /*problem*/) { return {}; }

}  // namespace troika::kernels
