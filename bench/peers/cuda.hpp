// What the peers on CUDA share.
#pragma once

#include <cuda_runtime_api.h>

#include <stdexcept>
#include <string>

#include "bench/peer.hpp"
#include "troika/interop/cuda.hpp"

namespace troika::bench {

inline void require_cuda(cudaError_t status, const char* function) {
  if (status != cudaSuccess)
    throw std::runtime_error{std::string{function} + ": " + cudaGetErrorString(status)};
}

/// Points CUDA's runtime at the queue's device, whose primary context Troika uses too, and returns its
/// number.
inline int select_device(const Queue& queue) {
  const std::string& id = queue.device().info().id;
  const int ordinal = std::stoi(id.substr(id.find(':') + 1));
  require_cuda(cudaSetDevice(ordinal), "cudaSetDevice");
  return ordinal;
}

template <typename T = float>
T* device_data(const Array& array) {
  void* first =
      static_cast<std::byte*>(cuda_pointer(array.buffer())) + array.offset() * size_of(array.type());
  return static_cast<T*>(first);
}

}  // namespace troika::bench
