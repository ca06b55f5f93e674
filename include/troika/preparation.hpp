#pragma once

#include <functional>

#include "troika/handle.hpp"
#include "troika/queue.hpp"

namespace troika {

namespace detail {
class PreparationState;
}  // namespace detail

/// Work that runs once, on a queue of its own, and that later work on any queue follows. A cheap shared
/// handle, safe to use from many threads. Unlike a Queue it holds no Device, so a device can keep it. The
/// last handle's destructor waits for the work.
class TROIKA_API Preparation {
 public:
  /// Calls `work` with that queue, and does not wait for it.
  Preparation(const Device& device, const std::function<void(const Queue&)>& work);

  /// Makes what is queued from now on follow the work. A Graph cannot wait, so while `queue` records one the
  /// host does. If the work failed, every call throws that failure, or else the queue's next wait does.
  void precede(const Queue& queue) const;

 private:
  detail::Handle<detail::PreparationState> state_;
};

}  // namespace troika
