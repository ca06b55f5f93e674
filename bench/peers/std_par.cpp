#include <execution>
#include <numeric>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

Call prepare(const Queue& /*queue*/, const Operands& operands) {
  return [x = host_data(operands.inputs[0]), count = operands.inputs[0].size(),
          sum = host_data(operands.output)] {
    *sum = std::reduce(std::execution::par_unseq, x, x + count, 0.0F);
  };
}

bool takes(const compare::Case& subject) { return is_whole_f32(subject, ReduceOp::sum); }

const Registration registration{Peer{"reduce", "std-par", Backend::cpu, prepare, nullptr, takes}};

}  // namespace
}  // namespace troika::bench
