#pragma once

#include <algorithm>
#include <chrono>

namespace troika::detail {

/// Pauses between polls. They grow, so a short wait ends promptly and a long one costs no core.
class Backoff {
 public:
  std::chrono::microseconds next() {
    pause_ = std::min(pause_ + pause_ / 4 + std::chrono::microseconds{5}, std::chrono::microseconds{1000});
    return pause_;
  }

 private:
  std::chrono::microseconds pause_{0};
};

}  // namespace troika::detail
