#pragma once

#include "troika/queue.hpp"

namespace troika::kernels {

/// Whichever of four things suits `device`.
template <typename T>
[[nodiscard]] const T* version_for(const DeviceInfo& device, const T* cuda, const T* opencl_gpu,
                                   const T* opencl_cpu, const T* cpu) {
  if (device.backend == Backend::opencl) return device.kind == DeviceKind::gpu ? opencl_gpu : opencl_cpu;
  return device.backend == Backend::cuda ? cuda : cpu;
}

/// The hand-written versions of one operation. Each gets a Problem that its caller has checked.
template <typename Problem>
struct Versions {
  using Version = void (*)(const Queue&, const Problem&);

  Version cuda;
  Version opencl_gpu;
  Version opencl_cpu;
  Version cpu;

  /// Queues the version that suits the queue's device.
  void operator()(const Queue& queue, const Problem& problem) const {
    (*version_for(queue.device().info(), &cuda, &opencl_gpu, &opencl_cpu, &cpu))(queue, problem);
  }
};

}  // namespace troika::kernels
