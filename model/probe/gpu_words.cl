// OpenCL's words for gpu.h. The host defines HAS_F64 and HAS_IMAGES.
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define UINT4 (uint4)
#define FAST_RSQRT native_rsqrt
