#pragma once

#include <oneapi/tbb/task_arena.h>

#include <functional>
#include <memory>
#include <mutex>

namespace troika::backend::cpu {

/// Where a device's work runs.
class Arena {
 public:
  explicit Arena(int threads) : arena_{threads}, is_serial_{threads == 1} {}
  explicit Arena(tbb::attach current) : arena_{current} {}

  /// The host's arena under a reference of our own, since a thread may still wait for a slot when the host
  /// destroys its handle.
  [[nodiscard]] static std::shared_ptr<Arena> borrow(tbb::task_arena& arena);

  /// Waits for a slot, and calls `work` in it.
  void run(const std::function<void()>& work);

  [[nodiscard]] tbb::task_arena& native() { return arena_; }

 private:
  tbb::task_arena arena_;

  // TBB lets a second thread into an arena that was made for one, and calls in a worker for a third. So under
  // a cap of one, threads take turns, in a twin of the arena whose slot no task of the host's can be holding.
  bool is_serial_ = false;
  std::recursive_mutex turn_;
  tbb::task_arena twin_{1};
};

}  // namespace troika::backend::cpu
