// Sharing memory between the host and the CPU backend.
#pragma once

#include "troika/array.hpp"

namespace troika {

/// A Buffer of a CPU-backend device over the host's memory, which must outlive the work queued on it.
[[nodiscard]] TROIKA_API Buffer borrow_host_memory(const Device& device, HostSpan memory);

/// The same as a row-major Array of the device "cpu". `memory` is a range of Elements that fill the shape.
[[nodiscard]] TROIKA_API Array borrow_host_array(HostSpan memory, const Shape& shape);
/// The same for constant memory, which nothing may then write through the Array.
[[nodiscard]] TROIKA_API Array borrow_host_input(ConstHostSpan memory, const Shape& shape);

/// The same for any view, whose element (0, ..., 0) is at `origin`.
[[nodiscard]] TROIKA_API Array borrow_host_array(void* origin, Type type, const Shape& shape,
                                                 const Strides& strides);

/// The first byte of a CPU-backend Buffer, valid while the Buffer lives.
[[nodiscard]] TROIKA_API void* host_pointer(const Buffer& buffer);

}  // namespace troika
