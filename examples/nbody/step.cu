// A thread moves one body. Its block shares each tile of the others, so that memory is read once a block.
extern "C" __global__ void advance(const float4* bodies, float4* velocities, float4* moved, int count,
                                   float dt) {
  extern __shared__ float4 tile[];
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 body = bodies[min(index, count - 1)];  // Spare threads still help to load the tiles.
  float3 pull = {0, 0, 0};
  for (int first = 0; first < count; first += blockDim.x) {
    const int other = first + threadIdx.x;
    tile[threadIdx.x] = other < count ? bodies[other] : float4{0, 0, 0, 0};
    __syncthreads();
    for (int at = 0; at < blockDim.x; ++at) {
      const float3 to = {tile[at].x - body.x, tile[at].y - body.y, tile[at].z - body.z};
      const float nearness = rsqrtf(to.x * to.x + to.y * to.y + to.z * to.z + SOFTENING);
      const float strength = tile[at].w * nearness * nearness * nearness;
      pull = {pull.x + strength * to.x, pull.y + strength * to.y, pull.z + strength * to.z};
    }
    __syncthreads();
  }
  if (index >= count) return;
  const float4 before = velocities[index];
  const float4 after = {before.x + dt * pull.x, before.y + dt * pull.y, before.z + dt * pull.z, 0};
  velocities[index] = after;
  moved[index] = {body.x + dt * after.x, body.y + dt * after.y, body.z + dt * after.z, body.w};
}
