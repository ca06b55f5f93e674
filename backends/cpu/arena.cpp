#include "backends/cpu/arena.hpp"

namespace troika::backend::cpu {

std::shared_ptr<Arena> Arena::borrow(tbb::task_arena& arena) {
  return arena.execute([] { return std::make_shared<Arena>(tbb::attach{}); });
}

void Arena::run(const std::function<void()>& work) {
  std::unique_lock lock{turn_, std::defer_lock};
  if (is_serial_) lock.lock();
  // Isolated, or a kernel waiting for its blocks could pick up a task that waits for that very kernel.
  (is_serial_ ? twin_ : arena_).execute([&] { tbb::this_task_arena::isolate(work); });
}

}  // namespace troika::backend::cpu
