// The twin of step.cu. The launch's shared memory arrives as the trailing __local parameter.
__kernel void advance(__global const float4* bodies, __global float4* velocities, __global float4* moved,
                      int count, float dt, __local float4* tile) {
  const int index = get_global_id(0);
  const int thread = get_local_id(0);
  const int threads = get_local_size(0);
  const float4 body = bodies[min(index, count - 1)];
  float3 pull = 0;
  for (int first = 0; first < count; first += threads) {
    tile[thread] = first + thread < count ? bodies[first + thread] : (float4)0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = 0; at < threads; ++at) {
      const float3 to = tile[at].xyz - body.xyz;
      const float nearness = rsqrt(dot(to, to) + SOFTENING);
      pull += tile[at].w * nearness * nearness * nearness * to;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (index >= count) return;
  const float4 after = velocities[index] + (float4)(dt * pull, 0.0f);
  velocities[index] = after;
  moved[index] = body + dt * after;
}
