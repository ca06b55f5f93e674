#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>

#include "troika/device_info.hpp"

namespace troika::detail {

/// One open device's part of the tuning file, read when it is first needed.
class TuningCache {
 public:
  /// Makes every cache in this process read the file again.
  static void file_changed() noexcept;

  [[nodiscard]] bool has_entries(const DeviceInfo& device);
  [[nodiscard]] std::string find(const DeviceInfo& device, std::string_view operation,
                                 std::string_view problem_class);
  void set_used(bool used);

 private:
  void refresh(const DeviceInfo& device);

  std::atomic<std::uint64_t> edition_ = 0;  ///< Of the file, as this process counts them. 0 is none.
  std::atomic<bool> has_entries_ = false;

  std::mutex mutex_;
  bool used_ = true;
  std::map<std::tuple<std::string, std::string>, std::string, std::less<>> variants_;
};

}  // namespace troika::detail
