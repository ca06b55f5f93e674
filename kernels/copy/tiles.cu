// A thread is a worker of tiles.h, or several where the grid was capped.
#include "kernels/copy/tiles.h"

extern "C" __global__ void __launch_bounds__(256)
    copy_tiles(CopyTiles job, const void* __restrict__ source, void* __restrict__ target) {
  const int64_t threads = int64_t{gridDim.x} * blockDim.x;
  const int64_t thread = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  for (int64_t worker = thread; worker < job.workers; worker += threads) {
    copy_share(job, worker, source, target);
  }
}
