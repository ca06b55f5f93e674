#pragma once

#include <cstddef>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>

#include "troika/type.hpp"

namespace troika {

/// A vector, array or span of trivially copyable values.
template <typename R>
concept HostRange = std::ranges::contiguous_range<R> && std::ranges::sized_range<R> &&
                    std::is_trivially_copyable_v<std::ranges::range_value_t<R>>;

/// Host memory as uploads and downloads take it; any HostRange converts to it. It owns nothing.
/// A range of Elements must match an Array's type. Any other range, as of std::byte, is taken as raw bytes.
template <typename Byte>
class BasicHostSpan {
 public:
  template <HostRange R>
    requires(std::is_const_v<Byte> ||
             !std::is_const_v<std::remove_reference_t<std::ranges::range_reference_t<R>>>)
  BasicHostSpan(R&& range)  // NOLINT(*-forwarding-reference-overload, *-missing-std-forward)
      : bytes_{reinterpret_cast<Byte*>(std::ranges::data(range)),
               std::ranges::size(range) * sizeof(std::ranges::range_value_t<R>)} {
    if constexpr (Element<std::ranges::range_value_t<R>>) type_ = type_of<std::ranges::range_value_t<R>>;
  }

  [[nodiscard]] std::span<Byte> bytes() const noexcept { return bytes_; }
  [[nodiscard]] std::optional<Type> type() const noexcept { return type_; }

 private:
  std::span<Byte> bytes_;
  std::optional<Type> type_;
};

using HostSpan = BasicHostSpan<std::byte>;
using ConstHostSpan = BasicHostSpan<const std::byte>;

}  // namespace troika
