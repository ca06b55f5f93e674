// Moving whole vectors, for OpenCL kernels that run on CPUs. The hints need Clang and a target that is the
// CPU itself; any other compiler gets plain OpenCL C.

// For headers that the CPU backend shares, as in cpu_portable.h.
#define ARRAY_MEMORY __global
#define WORK_MEMORY __local

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))

// PoCL assembles vload16 and vstore16 from narrower pieces.
typedef float16 __attribute__((aligned(4))) Unaligned16;
#define LOAD16(space, place) (*(space const Unaligned16*)(place))
#define STORE16(space, place, value) (*(space Unaligned16*)(place) = (value))

// With `stream`, `place` is aligned to 64 bytes and the store bypasses the caches.
INLINE void write16(__global float* place, float16 value, bool stream) {
  if (stream) {
    __builtin_nontemporal_store(value, (__global float16*)place);
  } else {
    // Volatile, or the optimiser merges the two stores into a plain one. Inline assembly would do, but
    // crashes PoCL 5.
    *(__global volatile Unaligned16*)place = value;
  }
}

// Makes streamed stores visible to other threads.
INLINE void finish_streaming(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// Starts to bring a cache line into the second-level cache. OpenCL's own prefetch does nothing on PoCL.
INLINE void fetch_ahead(__global const float* place) { __builtin_prefetch((const void*)(size_t)place, 0, 2); }

#else

#define LOAD16(space, place) vload16(0, place)
#define STORE16(space, place, value) vstore16(value, 0, place)
INLINE void write16(__global float* place, float16 value, bool stream) { vstore16(value, 0, place); }
INLINE void finish_streaming(void) {}
INLINE void fetch_ahead(__global const float* place) { prefetch(place, 16); }

#endif
