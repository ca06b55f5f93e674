// OpenCL's words for gpu.h. The host defines HAS_F64 and HAS_IMAGES.
#define SHARED_ARRAY __local
#define UINT4 (uint4)
#define FAST_RSQRT native_rsqrt
