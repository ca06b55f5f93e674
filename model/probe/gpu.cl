// OpenCL's constant memory and images. The rest is in gpu.h.

__kernel void probe_constant(struct ProbeJob job, __constant uint* in,
                             __global uint* restrict out){PROBE_READS(READ_CACHED, probe_side)}
#if HAS_IMAGES
#define READ_TEXTURE(at) sum_of(as_uint4(read_imagef(in, sampler, (float)(at))))
__kernel void probe_texture(struct ProbeJob job, __read_only image1d_t in, sampler_t sampler,
                            __global uint* restrict out) {
  PROBE_READS(READ_TEXTURE, probe_side)
}
#endif
