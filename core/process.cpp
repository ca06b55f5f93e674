#include "core/process.hpp"

#include <pthread.h>

#include <atomic>

#include "core/fail.hpp"

namespace troika::detail {
namespace {

constinit std::atomic<bool> forked = false;

}  // namespace

void check_process() {
  [[maybe_unused]] static const int watching = pthread_atfork(nullptr, nullptr, [] { forked = true; });
  if (is_forked()) {
    fail(ErrorCode::device_lost,
         "this process was forked after its parent had used Troika, and drivers and threads do not survive "
         "fork; fork earlier, or start the child with exec");
  }
}

bool is_forked() noexcept { return forked.load(std::memory_order_relaxed); }

}  // namespace troika::detail
