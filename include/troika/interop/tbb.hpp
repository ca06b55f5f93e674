// Sharing threads with a host that uses oneTBB itself. A host that includes this header links TBB too.
#pragma once

#include <oneapi/tbb/task_arena.h>

#include <memory>

#include "troika/device.hpp"

namespace troika {

/// A CPU device whose kernels run in the host's arena, which must outlive the Device and all made on it.
/// Borrowing the same arena twice gives the same Device.
[[nodiscard]] TROIKA_API Device borrow_tbb_arena(tbb::task_arena& arena);

/// The arena that a CPU device's kernels run in now, under a reference of Troika's.
/// Device::set_thread_limit replaces it.
[[nodiscard]] TROIKA_API std::shared_ptr<tbb::task_arena> tbb_arena(const Device& device);

}  // namespace troika
