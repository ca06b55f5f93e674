#include "troika/device_info.hpp"

#include "core/fail.hpp"

namespace troika {

std::string_view name_of(Backend backend) {
  switch (backend) {
    case Backend::cpu: return "cpu";
    case Backend::cuda: return "cuda";
    case Backend::opencl: return "opencl";
  }
  refuse("{} is not a Backend", static_cast<int>(backend));
}

std::string_view name_of(DeviceKind kind) { return kind == DeviceKind::gpu ? "gpu" : "cpu"; }

}  // namespace troika
