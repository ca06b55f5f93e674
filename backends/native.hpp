// From a public handle to the backend's object, for the interop functions.
#pragma once

#include <string_view>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/queue_state.hpp"

namespace troika::backend {

/// Refuses a device of another backend than BackendDevice's.
template <typename BackendDevice>
BackendDevice& device_as(std::string_view call, const troika::Device& device) {
  detail::Access::state(device).check_alive();
  if (device.backend() != BackendDevice::backend) {
    refuse("{}: {} is not a device of the {} backend", call, device.info().id,
           name_of(BackendDevice::backend));
  }
  return static_cast<BackendDevice&>(detail::Access::state(device).backend());
}

template <typename BackendDevice>
void* native_queue(std::string_view call, const troika::Queue& queue) {
  device_as<BackendDevice>(call, queue.device());
  return detail::Access::state(queue).timeline(call)->native();
}

template <typename BackendDevice>
void* native_memory(std::string_view call, const Buffer& buffer) {
  device_as<BackendDevice>(call, buffer.device());
  return detail::Access::state(buffer).memory().handle;
}

}  // namespace troika::backend
