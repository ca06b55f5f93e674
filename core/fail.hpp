#pragma once

#include <fmt/core.h>

#include <utility>

#include "troika/error.hpp"

namespace troika {

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> message, Args&&... values) {
  throw Error{code, fmt::format(message, std::forward<Args>(values)...)};
}

/// Fails with the commonest code, invalid_argument.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... values) {
  fail(ErrorCode::invalid_argument, message, std::forward<Args>(values)...);
}

/// For destructors and clean-up, which have no one to tell. Returns whether `call` succeeded.
template <typename Call>
bool attempt(const Call& call) noexcept {
  try {
    call();
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace troika
