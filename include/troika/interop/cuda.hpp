// Sharing streams and memory with a host that uses CUDA itself. Needs no CUDA header: the handles below are
// the types that CUDA calls cudaStream_t or CUstream, and CUcontext.
#pragma once

#include <cstddef>

#include "troika/queue.hpp"

struct CUctx_st;
struct CUstream_st;

namespace troika {

/// A Queue that submits to the host's stream, in that stream's context. The stream and its context must
/// outlive the Queue and all that is made on its device. A default stream (null, legacy or per-thread) means
/// that of the calling thread's current context; the per-thread one must be used from this thread alone.
/// On a primary context, which the CUDA runtime uses, its device() is the one that open_device gives.
[[nodiscard]] TROIKA_API Queue borrow_cuda_stream(CUstream_st* stream);

/// The same for the legacy default stream of an open device, which needs no current context.
[[nodiscard]] TROIKA_API Queue borrow_default_cuda_stream(const Device& device);

/// A Buffer over the host's device, managed or mapped memory, which must outlive the work queued on it.
[[nodiscard]] TROIKA_API Buffer borrow_cuda_memory(const Device& device, void* pointer, std::size_t bytes);

/// Makes later work on the stream `later` wait for what is now in `earlier`, while the host goes on. Both are
/// streams of the device's context, as is a default one.
TROIKA_API void order_cuda_streams(const Device& device, CUstream_st* earlier, CUstream_st* later);

/// Waits for every stream of the device's context, the host's own too.
TROIKA_API void finish_cuda_context(const Device& device);

// Troika's own handles. Each is valid while the object that it came from lives, and stays Troika's to
// destroy.

[[nodiscard]] TROIKA_API CUctx_st* cuda_context(const Device& device);
[[nodiscard]] TROIKA_API CUstream_st* cuda_stream(const Queue& queue);
[[nodiscard]] TROIKA_API void* cuda_pointer(const Buffer& buffer);

}  // namespace troika
