#pragma once

#include <cfenv>

namespace troika {

/// While it lives, this thread rounds to nearest, keeps denormals and traps nothing, whatever the host
/// application has set. The CPU backend's kernels run under one, and so does every operation's front end, so
/// that no result or cached table depends on the caller's modes.
class DefaultFloatModes {
 public:
  DefaultFloatModes() {
    fegetmode(&hosts_);
    fesetmode(FE_DFL_MODE);
  }
  DefaultFloatModes(const DefaultFloatModes&) = delete;
  DefaultFloatModes& operator=(const DefaultFloatModes&) = delete;
  ~DefaultFloatModes() { fesetmode(&hosts_); }

 private:
  femode_t hosts_{};
};

}  // namespace troika
