#pragma once

#include <vector>

#include "troika/profile.hpp"
#include "troika/queue.hpp"

namespace troika::model {

/// Times the built-in operations at a ladder of sizes each, to correct the cost model by. It takes about
/// `seconds`, and leaves out the largest sizes and the rarest kernels where that is too little.
[[nodiscard]] std::vector<Timing> time_operations(const Queue& queue, double seconds);

}  // namespace troika::model
