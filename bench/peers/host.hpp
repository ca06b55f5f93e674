// What the peers on the CPU share. They run on the calling thread and their own pools, as their users' code
// does.
#pragma once

#include "bench/peer.hpp"
#include "troika/interop/host.hpp"

namespace troika::bench {

template <typename T = float>
T* host_data(const Array& array) {
  return static_cast<T*>(host_pointer(array.buffer()));
}

}  // namespace troika::bench
