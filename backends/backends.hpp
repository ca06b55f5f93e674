// Each backend's two entry points. `list` throws unavailable, with the reason, rather than return no device;
// `open` takes an index into that list.
#pragma once

#include <vector>

#include "troika/device.hpp"

namespace troika::backend {

namespace cpu {
std::vector<DeviceInfo> list();
troika::Device open(int index);
}  // namespace cpu

namespace cuda {
std::vector<DeviceInfo> list();
troika::Device open(int index);
}  // namespace cuda

namespace opencl {
std::vector<DeviceInfo> list();
troika::Device open(int index);
}  // namespace opencl

}  // namespace troika::backend
