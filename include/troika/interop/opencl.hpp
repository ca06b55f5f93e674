// Sharing contexts, queues and memory with a host that uses OpenCL itself. Needs no OpenCL header: the
// handles below are the types that OpenCL calls cl_context, cl_device_id, cl_command_queue and cl_mem.
#pragma once

#include "troika/queue.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_mem;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace troika {

// Troika retains what it borrows and releases it afterwards, so the host may release its own reference at any
// time.

/// One device of the host's context. Borrowing the same pair twice gives the same Device.
[[nodiscard]] TROIKA_API Device borrow_opencl_context(_cl_context* context, _cl_device_id* device);

/// A Queue that submits to the host's in-order queue. Its events tell time only if that queue has profiling
/// on.
[[nodiscard]] TROIKA_API Queue borrow_opencl_queue(_cl_command_queue* queue);

/// A Buffer over the whole of the host's buffer or sub-buffer, which belongs to the device's context.
[[nodiscard]] TROIKA_API Buffer borrow_opencl_memory(const Device& device, _cl_mem* memory);

// Troika's own handles, not retained for the caller. Each is valid while the object that it came from lives.

[[nodiscard]] TROIKA_API _cl_context* opencl_context(const Device& device);
[[nodiscard]] TROIKA_API _cl_device_id* opencl_device(const Device& device);
[[nodiscard]] TROIKA_API _cl_command_queue* opencl_queue(const Queue& queue);
/// It may be larger than the Buffer's size().
[[nodiscard]] TROIKA_API _cl_mem* opencl_memory(const Buffer& buffer);

}  // namespace troika
