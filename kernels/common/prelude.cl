// Stands before every OpenCL kernel file.

// Only an explicit fma fuses, as on the other backends.
#pragma OPENCL FP_CONTRACT OFF

// For the parameter structs that the host, CUDA and OpenCL share.
#define int8_t char
#define int16_t short
#define int32_t int
#define int64_t long
#define uint8_t uchar
#define uint16_t ushort
#define uint32_t uint
#define uint64_t ulong

// Helpers take private arrays and constant arguments, which stay in registers and fold only once inlined.
#define INLINE static inline __attribute__((always_inline))
#define PORTABLE_FUNCTION static inline

#define GLOBAL __global
#define SHARED __local
#define SYNC_BLOCK() barrier(CLK_LOCAL_MEM_FENCE)
// Also orders the block's accesses to global memory, as a kernel that may work in place needs.
#define SYNC_BLOCK_AND_MEMORY() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define THREAD_INDEX ((uint)get_local_id(0))
