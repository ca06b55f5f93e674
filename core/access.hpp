#pragma once

#include <memory>
#include <utility>

#include "troika/kernel.hpp"

namespace troika::detail {

/// Gets from a public handle to its state and back.
struct Access {
  template <typename PublicHandle>
  static auto& state(const PublicHandle& handle) {
    return *handle.state_;
  }

  template <typename PublicHandle>
  static const auto& shared(const PublicHandle& handle) {
    return handle.state_.shared();
  }

  template <typename PublicHandle, typename State>
  static PublicHandle make(std::shared_ptr<State> state) {
    return PublicHandle{std::move(state)};
  }

  static Storage* storage(const Argument& argument) { return argument.storage_; }
  static std::span<const std::byte> value(const Argument& argument) { return argument.value_; }
  static bool is_texture(const Argument& argument) { return argument.is_texture_; }
};

}  // namespace troika::detail
