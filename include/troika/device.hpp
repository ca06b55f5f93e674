#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <typeindex>
#include <utility>

#include "troika/device_info.hpp"
#include "troika/export.hpp"
#include "troika/handle.hpp"

namespace troika {

namespace detail {
class Context;
class ObjectCache;
}  // namespace detail

/// Caps on a device's memory pool.
struct MemoryLimits {
  /// Used plus idle bytes. An allocation that would pass it is an out_of_memory error.
  std::size_t total_bytes = SIZE_MAX;
  /// Idle bytes kept for reuse. A new Device starts with an eighth of its memory.
  std::size_t idle_bytes = SIZE_MAX;
};

/// What a memory pool holds. Sizes are those of whole blocks, which are rounded up by at most an eighth.
struct MemoryStats {
  std::size_t used_bytes = 0;
  std::size_t idle_bytes = 0;
  std::size_t peak_bytes = 0;  ///< The most that used plus idle has been.
  std::uint64_t allocations = 0;
  std::uint64_t driver_allocations = 0;  ///< Those of `allocations` that no idle block could serve.
};

/// An open device: a cheap shared handle, safe to use from many threads.
/// The device closes when the last handle to it, or to anything made on it, is gone.
class TROIKA_API Device {
 public:
  [[nodiscard]] const DeviceInfo& info() const noexcept;
  [[nodiscard]] Backend backend() const noexcept { return info().backend; }

  /// Caps the threads that the CPU backend runs at once, over all its queues; 0 lifts the cap.
  /// Other backends, and a borrowed arena, refuse.
  void set_thread_limit(int threads) const;

  void set_memory_limits(const MemoryLimits& limits) const;
  [[nodiscard]] MemoryLimits memory_limits() const;
  [[nodiscard]] MemoryStats memory_stats() const;
  /// Returns all idle memory, pinned memory too, to the driver, after waiting for work that still uses it.
  void trim() const;

  /// The T kept on this device under `key`, which `make()` returns the first time. For programs, tables and
  /// plans. The least recently used of 512 entries is dropped, as are all when the last Device and Queue go.
  /// A T may hold Buffers, Programs and Kernels; one that holds a Device or Queue keeps the device open.
  /// Threads that race for a new key may each call `make`, and all get the same T.
  template <typename T, typename Make>
  [[nodiscard]] std::shared_ptr<const T> cached(std::string_view key, const Make& make) const {
    return std::static_pointer_cast<const T>(
        find_or_make(typeid(T), key, [&make] { return std::make_shared<const T>(make()); }));
  }

  bool operator==(const Device& other) const noexcept { return state_ == other.state_; }

 private:
  friend struct detail::Access;
  explicit Device(std::shared_ptr<detail::Context> context);
  [[nodiscard]] std::shared_ptr<const void> find_or_make(
      std::type_index type, std::string_view key,
      const std::function<std::shared_ptr<const void>()>& make) const;

  detail::Handle<detail::Context> state_;
  detail::Handle<detail::ObjectCache> cache_;
};

/// Opens "cpu", "cuda" or "opencl", each with an optional ":N", or "auto": CUDA, else an OpenCL GPU, else the
/// CPU. Opening one id twice gives the same Device while a handle to it lives.
[[nodiscard]] TROIKA_API Device open_device(std::string_view spec = "auto");

}  // namespace troika
