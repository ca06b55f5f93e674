// Hints about memory, for OpenCL kernels that run on CPUs. They need Clang and a target that is the
// CPU itself; any other compiler gets plain OpenCL C.

// For headers that the CPU backend shares, as in cpu_portable.h.
#define ARRAY_MEMORY __global
#define WORK_MEMORY __local

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))

// Makes streamed stores visible to other threads.
INLINE void finish_streaming(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// Starts to bring a cache line into the second-level cache. OpenCL's own prefetch does nothing on PoCL.
INLINE void fetch_ahead(__global const float* place) { __builtin_prefetch((const void*)(size_t)place, 0, 2); }

#else

INLINE void finish_streaming(void) {}
INLINE void fetch_ahead(__global const float* place) { prefetch(place, 16); }

#endif
