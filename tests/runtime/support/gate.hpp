#pragma once

#include <future>

#include "troika/queue.hpp"

namespace troika::test {

/// Holds up a queue until it is opened, so that tests of asynchrony need no clock.
/// If the host blocks behind it, it opens by itself after some seconds and fails the test.
class Gate {
 public:
  explicit Gate(const Queue& queue);
  Gate(const Gate&) = delete;
  Gate& operator=(const Gate&) = delete;
  ~Gate() { open(); }

  void open();

 private:
  std::promise<void> asked_;
  std::future<bool> was_asked_;
};

/// Whether another queue can run while a Gate holds one. On the CPU backend, the Gate takes a thread.
[[nodiscard]] bool overlaps_queues(const Device& device);

}  // namespace troika::test
