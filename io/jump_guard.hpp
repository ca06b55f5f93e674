#pragma once

#include <csetjmp>
#include <string>

namespace troika::io {

/// libpng and libjpeg fail by calling a handler that must not return, and C frames cannot be relied on to
/// pass an exception. So the handler jumps back to run(), whose caller throws.
class JumpGuard {
 public:
  /// Whether `calls` finished. A jump runs no destructors, so `calls` must make nothing that needs one.
  template <typename Calls>
  [[nodiscard]] bool run(const Calls& calls) {
    if (setjmp(start_) != 0) return false;
    calls();
    return true;
  }

  [[noreturn]] void jump(const char* message) {
    message_ = message;
    std::longjmp(start_, 1);
  }

  [[nodiscard]] const std::string& message() const noexcept { return message_; }

 private:
  std::jmp_buf start_{};
  std::string message_;
};

}  // namespace troika::io
