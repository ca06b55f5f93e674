// The one place where an exception becomes a status and a message.
#pragma once

#include "troika/troika.h"

namespace troika::c {

/// Inside a catch block: keeps the exception's message for troika_last_error, and returns its status.
troika_status note_failure(const char* function) noexcept;

/// Runs the body of the C function that calls it.
template <typename Body>
troika_status guard(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    body();
    return TROIKA_OK;
  } catch (...) {
    return note_failure(function);
  }
}

}  // namespace troika::c
