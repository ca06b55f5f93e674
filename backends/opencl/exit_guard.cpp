#include "backends/opencl/exit_guard.hpp"

#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <set>

#include "core/process.hpp"

namespace troika::backend::opencl {
namespace {

struct Guarded {
  // The driver is loaded by now, so this runs before the driver's own exit handlers.
  Guarded() { std::atexit(finish_all); }

  static void finish_all() {
    if (detail::is_forked()) return;
    auto& guarded = detail::everlasting<Guarded>();
    const std::lock_guard lock{guarded.mutex};
    for (cl_command_queue queue : guarded.queues) driver().clFinish(queue);
  }

  std::mutex mutex;
  std::multiset<cl_command_queue> queues;  ///< A host may lend one queue twice.
};

/// A compiler also makes statics as it goes, which die before any exit handler of ours can run. Only the
/// exiting thread's own thread_local objects die sooner, and that thread is nearly always the main one.
void finish_all_when_main_thread_ends() {
  struct Finisher {  // NOLINT(cppcoreguidelines-special-member-functions)
    ~Finisher() { Guarded::finish_all(); }
  };
  if (gettid() == getpid()) {
    thread_local const Finisher finisher;
  }
}

}  // namespace

ExitGuard::ExitGuard(cl_command_queue queue) : queue_{queue} {
  finish_all_when_main_thread_ends();
  auto& guarded = detail::everlasting<Guarded>();
  const std::lock_guard lock{guarded.mutex};
  guarded.queues.insert(queue_);
}

ExitGuard::~ExitGuard() {
  auto& guarded = detail::everlasting<Guarded>();
  const std::lock_guard lock{guarded.mutex};
  guarded.queues.erase(guarded.queues.find(queue_));
}

}  // namespace troika::backend::opencl
