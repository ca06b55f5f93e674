#include "bindings/c/guard.hpp"

#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <optional>

#include "troika/error.hpp"
#include "troika/version.hpp"

namespace troika::c {
namespace {

/// Holds each thread's message. A thread_local string would be gone before a host's atexit handlers ran.
std::optional<pthread_key_t> message_key() noexcept {
  static pthread_key_t key;
  static const bool made = pthread_key_create(&key, std::free) == 0;
  return made ? std::optional{key} : std::nullopt;
}

troika_status note(troika_status status, const char* function, const char* what) noexcept {
  const std::optional<pthread_key_t> key = message_key();
  if (!key) return status;
  char* message = nullptr;
  if (asprintf(&message, "%s: %s", function, what) < 0) message = nullptr;
  void* const previous = pthread_getspecific(*key);
  std::free(pthread_setspecific(*key, message) == 0 ? previous : message);
  return status;
}

}  // namespace

troika_status note_failure(const char* function) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return note(static_cast<troika_status>(error.code()), function, error.what());
  } catch (const std::bad_alloc&) {
    return note(TROIKA_ERROR_OUT_OF_MEMORY, function, "the host is out of memory");
  } catch (const std::exception& error) {
    return note(TROIKA_ERROR_DRIVER_FAILED, function, error.what());
  } catch (...) {
    return note(TROIKA_ERROR_DRIVER_FAILED, function, "something that is not a std::exception was thrown");
  }
}

}  // namespace troika::c

const char* troika_last_error() {
  const std::optional<pthread_key_t> key = troika::c::message_key();
  const void* const message = key ? pthread_getspecific(*key) : nullptr;
  return message != nullptr ? static_cast<const char*>(message) : "";
}

// NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it views a string literal.
const char* troika_version() { return troika::version().data(); }
