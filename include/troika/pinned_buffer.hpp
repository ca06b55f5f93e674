#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "troika/buffer.hpp"

namespace troika {

/// Host memory that a device can copy while the host goes on: a cheap shared handle.
/// Where DeviceInfo::maps_host_memory holds, it can also be a kernel's argument.
/// The host must not touch it between queuing such work and that work's end.
class TROIKA_API PinnedBuffer {
 public:
  /// Uninitialised memory from the device's pool of pinned memory.
  PinnedBuffer(const Device& device, std::size_t bytes);
  /// Registers memory that the caller owns, without copying it. The last handle's destructor waits for work
  /// that uses the memory and unregisters it; the caller may free it after that.
  PinnedBuffer(const Device& device, HostSpan memory);

  [[nodiscard]] Device device() const;
  [[nodiscard]] std::size_t size() const noexcept;
  [[nodiscard]] std::byte* data() const noexcept;

  /// The memory as whole values of T.
  template <typename T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] std::span<T> as() const noexcept {
    return {reinterpret_cast<T*>(data()), size() / sizeof(T)};
  }

  bool operator==(const PinnedBuffer&) const noexcept = default;

 private:
  friend struct detail::Access;

  detail::Handle<detail::Storage> state_;
};

}  // namespace troika
