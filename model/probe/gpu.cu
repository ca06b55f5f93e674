// CUDA's words for gpu.h, and its constant memory and textures.

// rsqrtf would add three instructions for subnormal numbers.
__device__ inline float fast_rsqrt(float x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

#define HAS_F64 1
#define SHARED_ARRAY __shared__
#define UINT4 make_uint4
#define FAST_RSQRT fast_rsqrt

#include "model/probe/gpu.h"

// The start of the table: 1 KiB, which fits in the first level of the constant cache.
struct ConstantTable {
  constexpr ConstantTable() {
    for (int i = 0; i < probe_side * probe_reads; ++i) words[i] = PROBE_WORD(i);
  }
  uint32_t words[probe_side * probe_reads]{};
};
__constant__ ConstantTable constant_table;

#define READ_CONSTANT(at) constant_table.words[at]
PROBE_KERNEL(probe_constant){PROBE_READS(READ_CONSTANT, probe_side)}

__device__ inline uint4 bits_of(float4 texel) {
  return {__float_as_uint(texel.x), __float_as_uint(texel.y), __float_as_uint(texel.z),
          __float_as_uint(texel.w)};
}

#define READ_TEXTURE(at) sum_of(bits_of(tex1D<float4>(in, (float)(at))))
extern "C" __global__ void probe_texture(ProbeJob job, cudaTextureObject_t in, uint32_t* __restrict__ out) {
  PROBE_READS(READ_TEXTURE, probe_side)
}
