#pragma once

#include <cstddef>

#include "bench/peer.hpp"

namespace troika::bench {

/// The device's fastest copy of the first `bytes` of `source`, checked: the ceiling of a memory-bound kernel.
[[nodiscard]] Call prepare_copy(const Queue& queue, const Buffer& source, std::size_t bytes);

}  // namespace troika::bench
