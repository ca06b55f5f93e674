#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "troika/buffer.hpp"
#include "troika/pinned_buffer.hpp"

namespace troika {

namespace detail {
struct KernelState;
}  // namespace detail

class TensorMap;
class Texture;

/// What a compiled kernel needs. A figure that the backend does not know is empty.
struct KernelInfo {
  std::string name{};
  int max_block_threads = 0;                 ///< May be below the device's, for want of registers.
  std::size_t static_shared_bytes = 0;       ///< A block.
  std::optional<int> registers{};            ///< A thread.
  std::optional<std::size_t> spill_bytes{};  ///< A thread's stack: spilled registers and indexed arrays.
};

/// One function of a Program: a cheap shared handle. It holds no arguments, so threads may share it.
class TROIKA_API Kernel {
 public:
  [[nodiscard]] Device device() const;
  [[nodiscard]] const KernelInfo& info() const noexcept;

  bool operator==(const Kernel&) const noexcept = default;

 private:
  friend struct detail::Access;
  explicit Kernel(std::shared_ptr<detail::KernelState> state) : state_{std::move(state)} {}

  detail::Handle<detail::KernelState> state_;
};

/// One argument of a launch: a Buffer, a PinnedBuffer, a TensorMap, a Texture or a trivially copyable value.
/// An Array travels as two, its buffer() and its offset(). An Argument only points at its subject, which the
/// launch then copies.
class TROIKA_API Argument {
 public:
  Argument(const Buffer& buffer) noexcept;
  Argument(const PinnedBuffer& buffer) noexcept;
  Argument(const TensorMap& map) noexcept;
  Argument(const Texture& texture) noexcept;
  template <typename T>
    requires(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>)
  Argument(const T& value) noexcept : value_{std::as_bytes(std::span{std::addressof(value), 1})} {}

  /// A value whose type is known only at run time.
  [[nodiscard]] static Argument from_bytes(std::span<const std::byte> value) noexcept {
    Argument argument;
    argument.value_ = value;
    return argument;
  }

 private:
  friend struct detail::Access;
  Argument() = default;

  detail::Storage* storage_ = nullptr;
  std::span<const std::byte> value_;
  bool is_texture_ = false;
};

}  // namespace troika
