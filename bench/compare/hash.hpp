#pragma once

#include <cstdint>

#include "troika/queue.hpp"

namespace troika::compare {

/// The 64-bit FNV-1a of an output that fills its buffer. A NaN counts as having every bit set, since devices
/// may differ in its sign and payload.
[[nodiscard]] std::uint64_t hash_of(const Queue& queue, const Array& output);

}  // namespace troika::compare
