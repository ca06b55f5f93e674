// The kernels of one folder, which every backend has under the same names, for f32 and f64.
#pragma once

#include <fmt/format.h>

#include <vector>

#include "kernels/common/programs.hpp"

namespace troika::kernels {

struct RealKernels {
  const DeviceCode* cuda;  ///< There a name ends in _f32 or _f64.
  const DeviceCode* opencl_gpu;
  const DeviceCode* opencl_cpu;
  std::vector<CpuKernel> (*cpu)(Type);

  [[nodiscard]] Kernel operator()(const Device& device, std::string_view name, Type type) const {
    if (device.backend() == Backend::opencl) {
      return opencl_kernel(device, device.info().kind == DeviceKind::gpu ? *opencl_gpu : *opencl_cpu, name,
                           {{"REAL_BYTES", static_cast<std::int64_t>(size_of(type))}});
    }
    const std::string typed = fmt::format("{}_{}", name, name_of(type));
    if (device.backend() == Backend::cuda) return cuda_kernel(device, *cuda, typed);
    return *device.cached<Kernel>(typed, [&] { return Program{device, {.cpu = cpu(type)}}.kernel(name); });
  }
};

}  // namespace troika::kernels
