// A C handle is a C++ handle on the heap, so the two share one set of lifetime and threading rules.
#pragma once

#include <string>
#include <vector>

#include "bindings/c/arguments.hpp"
#include "bindings/c/guard.hpp"
#include "troika/group.hpp"
#include "troika/profile.hpp"
#include "troika/queue.hpp"
#include "troika/tensor_map.hpp"

// NOLINTBEGIN(readability-identifier-naming)
struct troika_array {
  troika::Array value;
};
struct troika_buffer {
  troika::Buffer value;
};
struct troika_device {
  troika::Device value;
};
struct troika_event {
  troika::Event value;
};
struct troika_group {
  troika::DeviceGroup value;
};
struct troika_pinned_buffer {
  troika::PinnedBuffer value;
};
struct troika_profile {
  troika::DeviceProfile value;
};
struct troika_queue {
  troika::Queue value;
};
struct troika_string_list {
  std::vector<std::string> value;
};
struct troika_tensor_map {
  troika::TensorMap value;
};
struct troika_texture {
  troika::Texture value;
};
// NOLINTEND(readability-identifier-naming)

namespace troika::c {

/// What a handle stands for.
template <typename Handle>
const auto& get(const Handle* handle, const char* name) {
  return need(handle, name)->value;
}

/// As guard, for a function whose result is what `body` returns.
template <typename T, typename Body>
troika_status answer(T* result, const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  return guard(
      [&] {
        if (result == nullptr) refuse("the pointer for the result is null");
        *result = T{};
        *result = body();
      },
      function);
}

/// As guard, for a function whose result is a new handle to what `body` returns.
template <typename Handle, typename Body>
troika_status create(Handle** result, const Body& body,
                     const char* function = __builtin_FUNCTION()) noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): guard catches it.
  return answer(result, [&] { return new Handle{body()}; }, function);
}

void describe(const DeviceInfo& device, troika_device_info* info);

inline troika_dim3 to_c(const Dim3& size) { return {size.x, size.y, size.z}; }

}  // namespace troika::c
