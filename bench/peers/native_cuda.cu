#include <cstdint>

#include "bench/empty.cu"
#include "bench/peers/cuda.hpp"
#include "bench/runtime.hpp"

namespace troika::bench {
namespace {

template <int launches>
Call prepare_launches(const Queue& queue) {
  select_device(queue);
  const Array data{queue.device(), Type::f32, Shape{1}};
  return [data, address = device_data(data), stream = cuda_stream(queue)] {
    for (int i = 0; i < launches; ++i) empty<<<1, empty_block, 0, stream>>>(address, 1);
    require_cuda(cudaGetLastError(), "cudaLaunchKernel");
  };
}

Call prepare_allocation(const Queue& queue) {
  // By default the pool gives its memory back at every wait.
  cudaMemPool_t pool = nullptr;
  require_cuda(cudaDeviceGetDefaultMemPool(&pool, select_device(queue)), "cudaDeviceGetDefaultMemPool");
  std::uint64_t keep_all = UINT64_MAX;
  require_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_all),
               "cudaMemPoolSetAttribute");
  return [stream = cuda_stream(queue)] {
    void* memory = nullptr;
    require_cuda(cudaMallocAsync(&memory, allocation_bytes, stream), "cudaMallocAsync");
    require_cuda(cudaFreeAsync(memory, stream), "cudaFreeAsync");
  };
}

Call prepare_memcpy(const Queue& queue) {
  select_device(queue);
  return prepare_upload(queue,
                        [stream = cuda_stream(queue)](std::span<const float> host, const Buffer& target) {
                          require_cuda(cudaMemcpyAsync(cuda_pointer(target), host.data(), host.size_bytes(),
                                                       cudaMemcpyHostToDevice, stream),
                                       "cudaMemcpyAsync");
                          require_cuda(cudaStreamSynchronize(stream), "cudaStreamSynchronize");
                        });
}

const Registration launch{Native{"launch", Backend::cuda, prepare_launches<1>}};
const Registration graph{Native{"graph-100-launches", Backend::cuda, prepare_launches<graph_launches>}};
const Registration allocation{Native{"allocate-1MiB", Backend::cuda, prepare_allocation}};
const Registration upload{Native{"upload-pageable-256MiB", Backend::cuda, prepare_memcpy}};

}  // namespace
}  // namespace troika::bench
