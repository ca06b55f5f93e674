// What the peers on the CPU share. They run on the calling thread and their own pools, as their users' code
// does.
#pragma once

#include "bench/peer.hpp"
#include "troika/interop/host.hpp"

namespace troika::bench {

template <typename T = float>
T* host_data(const Array& array) {
  void* first =
      static_cast<std::byte*>(host_pointer(array.buffer())) + array.offset() * size_of(array.type());
  return static_cast<T*>(first);
}

}  // namespace troika::bench
