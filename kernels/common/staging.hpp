// Getting any view into the layout that a kernel needs.
#pragma once

#include <cstdint>

#include "troika/queue.hpp"

namespace troika::kernels {

/// A contiguous copy of `array` in the queue's scratch memory.
[[nodiscard]] Array packed_copy(const Queue& queue, const Array& array);

/// `array` itself if it is contiguous, else a packed copy.
[[nodiscard]] Array contiguous(const Queue& queue, const Array& array);

/// Whether element (0, ..., 0) lies at a multiple of `bytes`.
[[nodiscard]] bool starts_aligned(const Array& array, std::int64_t bytes);

}  // namespace troika::kernels
