#pragma once

#include <oneapi/tbb/task_arena.h>

#include <functional>
#include <memory>
#include <mutex>

namespace troika::backend::cpu {

/// Where a device's work runs.
class Arena {
 public:
  explicit Arena(int threads);
  explicit Arena(tbb::attach current) : arena_{current} {}

  /// The host's arena under a reference of our own, since a thread may still wait for a slot when the host
  /// destroys its handle.
  [[nodiscard]] static std::shared_ptr<Arena> borrow(tbb::task_arena& arena);

  /// Waits for a slot, and calls `work` in it.
  void run(const std::function<void()>& work);

  [[nodiscard]] tbb::task_arena& native() { return arena_; }

 private:
  bool is_serial_ = false;
  tbb::task_arena arena_;
  std::recursive_mutex turn_;  ///< Held by the one thread that runs, if is_serial_.
};

}  // namespace troika::backend::cpu
