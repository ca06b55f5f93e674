#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <tuple>
#include <typeindex>

namespace troika::detail {

/// What Device::cached keeps. It belongs to the Device handles and not to their Context, because its entries
/// hold that Context: this way nothing holds itself.
class ObjectCache {
 public:
  [[nodiscard]] std::shared_ptr<const void> find_or_make(
      std::type_index type, std::string_view key, const std::function<std::shared_ptr<const void>()>& make);

 private:
  static constexpr std::size_t capacity = 512;

  struct Entry {
    std::shared_ptr<const void> object;
    std::uint64_t last_used = 0;
  };

  std::mutex mutex_;
  std::uint64_t clock_ = 0;
  std::map<std::tuple<std::string, std::type_index>, Entry, std::less<>> entries_;
};

}  // namespace troika::detail
