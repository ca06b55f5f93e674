// Calling the C API from tests.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "tests/support/devices.hpp"
#include "troika/troika.h"

#define TROIKA_EXPECT_OK(call) EXPECT_EQ(call, TROIKA_OK) << troika_last_error()

namespace troika::test {

/// For EXPECT_TRUE: a call returned `expected`, and its message holds `words`.
inline testing::AssertionResult returned(troika_status status, troika_status expected,
                                         std::string_view words) {
  const std::string_view message = troika_last_error();
  if (status == expected && message.find(words) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

inline testing::AssertionResult refused(troika_status status, std::string_view words) {
  return returned(status, TROIKA_ERROR_INVALID_ARGUMENT, words);
}

/// A test with C handles to a device and a queue.
class CDeviceTest : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    c_device = make(troika_device_release, troika_device_open, GetParam().c_str());
    c_queue = make(troika_queue_release, troika_queue_create, c_device);
  }

  /// The handle that `create(arguments..., &handle)` gives, released when the test ends.
  template <typename Handle, typename Create, typename... Args>
  Handle* make(void (*release)(Handle*), Create create, Args... arguments) {
    Handle* handle = nullptr;
    TROIKA_EXPECT_OK(create(arguments..., &handle));
    handles_.emplace_back(handle, release);
    return handle;
  }

  template <typename T = float>
  troika_array* upload(const std::vector<T>& values, const std::vector<int64_t>& shape) {
    troika_array* array = make(troika_array_release, troika_array_create, c_device,
                               static_cast<int>(type_of<T>), static_cast<int>(shape.size()), shape.data());
    TROIKA_EXPECT_OK(troika_queue_upload(c_queue, values.data(), values.size() * sizeof(T), array));
    return array;
  }

  template <typename T = float>
  std::vector<T> download(const troika_array* array) {
    const troika_array_info info = info_of(troika_array_get_info, array);
    std::vector<T> values(info.elements);
    TROIKA_EXPECT_OK(troika_queue_download(c_queue, array, values.data(), info.bytes));
    return values;
  }

  troika_buffer* buffer_of(const troika_array* array) {
    return make(troika_buffer_release, troika_array_get_buffer, array);
  }

  template <typename Handle, typename Info>
  static Info info_of(troika_status (*get)(const Handle*, Info*),
                      const std::type_identity_t<Handle>* handle) {
    Info info{};
    info.struct_size = sizeof info;
    TROIKA_EXPECT_OK(get(handle, &info));
    return info;
  }

  template <typename Struct>
  static Struct defaults(troika_status (*init)(Struct*, size_t)) {
    Struct value;
    TROIKA_EXPECT_OK(init(&value, sizeof value));
    return value;
  }

  troika_device* c_device = nullptr;
  troika_queue* c_queue = nullptr;

 private:
  std::vector<std::shared_ptr<void>> handles_;
};

using Floats = std::vector<float>;

}  // namespace troika::test
