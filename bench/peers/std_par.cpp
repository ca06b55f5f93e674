#include <execution>
#include <numeric>

#include "bench/peers/host.hpp"

namespace troika::bench {
namespace {

Call prepare_sum(const Queue& /*queue*/, const Operands& operands) {
  return [x = host_data(operands.inputs[0]), count = operands.inputs[0].size(),
          sum = host_data(operands.output)] {
    *sum = std::reduce(std::execution::par_unseq, x, x + count, 0.0F);
  };
}

/// Unsigned sums have the bits of signed ones that wrap.
Call prepare_scan(const Queue& /*queue*/, const Operands& operands) {
  return [x = host_data<std::uint32_t>(operands.inputs[0]), count = operands.output.size(),
          sums = host_data<std::uint32_t>(operands.output)] {
    std::inclusive_scan(std::execution::par_unseq, x, x + count, sums, std::plus<std::uint32_t>{}, 0U);
  };
}

bool is_sum(const compare::Case& subject) { return is_whole_f32(subject, ReduceOp::sum); }

const Registration sum{Peer{"reduce", "std-par", Backend::cpu, prepare_sum, nullptr, is_sum}};
const Registration scan{Peer{"scan", "std-par", Backend::cpu, prepare_scan, nullptr, is_plain_scan}};

}  // namespace
}  // namespace troika::bench
