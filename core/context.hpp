#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "core/backend.hpp"
#include "core/object_cache.hpp"
#include "core/pool.hpp"
#include "core/tuning_cache.hpp"

namespace troika::detail {

/// An open device, shared by its Device handles and by everything made on it.
class Context : public std::enable_shared_from_this<Context> {
 public:
  explicit Context(std::unique_ptr<backend::Device> backend);

  [[nodiscard]] backend::Device& backend() const noexcept { return *backend_; }
  [[nodiscard]] const DeviceInfo& info() const noexcept { return backend_->info(); }
  [[nodiscard]] Pool& pool() noexcept { return pool_; }
  [[nodiscard]] Pool& pinned_pool() noexcept { return pinned_pool_; }
  [[nodiscard]] TuningCache& tuning() noexcept { return tuning_; }
  [[nodiscard]] Device device();
  /// The cache that this context's Device handles share, made anew if the last of them is gone.
  [[nodiscard]] std::shared_ptr<ObjectCache> cache();

  /// Every public call that reaches the backend goes through here, so that a lost device stays lost.
  template <typename Call>
  decltype(auto) guard(const Call& call) {
    check_alive();
    try {
      return call();
    } catch (const Error& error) {
      if (error.code() == ErrorCode::device_lost) lose(error);
      throw;
    }
  }
  void check_alive() const;

 private:
  void lose(const Error& cause);

  std::unique_ptr<backend::Device> backend_;
  Pool pool_;
  Pool pinned_pool_;
  TuningCache tuning_;

  std::mutex mutex_;
  std::weak_ptr<ObjectCache> cache_;
  std::string loss_;  ///< Written once, before lost_ is set.
  std::atomic<bool> lost_ = false;
};

/// The Device that is open under `key`, or else a new one over what `open` returns.
[[nodiscard]] Device share_device(const std::string& key,
                                  const std::function<std::unique_ptr<backend::Device>()>& open);

/// Makes share_device find `device` under a second key too.
void alias_device(const std::string& key, const Device& device);

}  // namespace troika::detail
