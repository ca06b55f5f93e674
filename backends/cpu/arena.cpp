#include "backends/cpu/arena.hpp"

namespace troika::backend::cpu {

// An arena made for one thread has two slots all the same, and calls in a worker when both are taken. Two
// slots that are closed to workers, and a lock, do keep to one.
Arena::Arena(int threads)
    : is_serial_{threads == 1}, arena_{is_serial_ ? 2 : threads, is_serial_ ? 2U : 1U} {}

std::shared_ptr<Arena> Arena::borrow(tbb::task_arena& arena) {
  return arena.execute([] { return std::make_shared<Arena>(tbb::attach{}); });
}

void Arena::run(const std::function<void()>& work) {
  arena_.execute([&] {
    std::unique_lock lock{turn_, std::defer_lock};
    if (is_serial_) lock.lock();
    // Isolated, or a kernel waiting for its blocks could pick up a task that waits for that very kernel.
    tbb::this_task_arena::isolate(work);
  });
}

}  // namespace troika::backend::cpu
