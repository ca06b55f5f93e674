// Sharing memory between the host and the CPU backend.
#pragma once

#include "troika/buffer.hpp"

namespace troika {

/// A Buffer of a CPU-backend device over the host's memory, which must outlive the work queued on it.
[[nodiscard]] TROIKA_API Buffer borrow_host_memory(const Device& device, HostSpan memory);

/// The first byte of a CPU-backend Buffer, valid while the Buffer lives.
[[nodiscard]] TROIKA_API void* host_pointer(const Buffer& buffer);

}  // namespace troika
