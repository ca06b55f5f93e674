#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "troika/device.hpp"
#include "troika/export.hpp"
#include "troika/handle.hpp"
#include "troika/host_span.hpp"

namespace troika {

namespace detail {
class Storage;
}  // namespace detail

/// Bytes in a device's memory: a cheap shared handle. It may be dropped while queued work still uses it.
class TROIKA_API Buffer {
 public:
  /// Uninitialised memory from the device's pool, aligned to at least 128 bytes.
  Buffer(const Device& device, std::size_t bytes);
  /// A copy of `contents`, ready for every queue on return. It waits for none of them: use it for tables.
  Buffer(const Device& device, ConstHostSpan contents);

  [[nodiscard]] Device device() const;
  [[nodiscard]] std::size_t size() const noexcept;
  /// A power of two, at most 128, that divides the first byte's address. Only borrowed memory has less.
  [[nodiscard]] std::size_t alignment() const noexcept;

  bool operator==(const Buffer&) const noexcept = default;

 private:
  friend struct detail::Access;
  explicit Buffer(std::shared_ptr<detail::Storage> state) : state_{std::move(state)} {}

  detail::Handle<detail::Storage> state_;
};

}  // namespace troika
