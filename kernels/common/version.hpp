#pragma once

#include "troika/queue.hpp"

namespace troika::kernels {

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
    const DeviceInfo& info = queue.device().info();
    switch (info.backend) {
      case Backend::cuda: return cuda(queue, problem);
      case Backend::opencl: return (info.kind == DeviceKind::gpu ? opencl_gpu : opencl_cpu)(queue, problem);
      case Backend::cpu: return cpu(queue, problem);
    }
  }
};

}  // namespace troika::kernels
