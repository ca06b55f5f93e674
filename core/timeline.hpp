#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "core/backend.hpp"

namespace troika::detail {

/// Numbers a queue's commands from 1.
using Ticket = std::uint64_t;

/// A backend's queue, and how far it has got.
///
/// An event after every command would double the cost of a launch. Commands get tickets instead, and a fence
/// (an event that stands for all tickets so far) is recorded only now and then, or when someone asks.
class Timeline {
 public:
  explicit Timeline(std::unique_ptr<backend::Queue> queue) : queue_{std::move(queue)} {}

  /// Calls `work(queue, ticket)` under the lock, and holds `needed` until the work is done.
  /// Blocks while too much is pending.
  template <typename Work>
  void submit(const std::shared_ptr<const void>& needed, const Work& work) {
    std::unique_lock lock{mutex_};
    const Ticket ticket = ++submitted_;
    if (needed) hold(needed, ticket);
    work(*queue_, ticket);
    if (ticket - last_checkpoint_ >= checkpoint_interval) checkpoint(lock);
  }

  /// Whether `ticket` is already known to be done.
  [[nodiscard]] bool passed(Ticket ticket) const noexcept { return completed_.load() >= ticket; }
  /// The same, but asks the driver if need be. Never blocks.
  [[nodiscard]] bool poll(Ticket ticket) noexcept;
  void wait_until(Ticket ticket);
  /// Notes that an event has shown `ticket` to be done. Never blocks.
  void advance(Ticket ticket) noexcept;
  /// The same, and lets go of what finished work needed.
  void retire(Ticket ticket);

  /// Waits for all that is submitted, and throws the failure of any of it.
  void finish();
  /// After a failure, which need not have stopped the work: waits as well as the driver still can, so that
  /// the memory in use may be freed.
  void drain() noexcept;
  /// Waits for all that is submitted, and destroys the backend's queue. Every ticket has then passed.
  void close() noexcept;

  [[nodiscard]] void* native() const { return queue_->native(); }

 private:
  static constexpr Ticket checkpoint_interval = 512;
  static constexpr Ticket max_pending = 8 * checkpoint_interval;

  struct Fence {
    Ticket ticket;
    std::shared_ptr<backend::Event> event;
  };
  struct Held {
    Ticket ticket;
    std::shared_ptr<const void> object;
  };

  void hold(const std::shared_ptr<const void>& object, Ticket ticket);
  void checkpoint(std::unique_lock<std::mutex>& lock);
  /// The first fence at or after `ticket`, recorded now if there is none.
  Fence fence_for(Ticket ticket);
  void drop_passed_fences();

  std::mutex mutex_;
  std::unique_ptr<backend::Queue> queue_;
  Ticket submitted_ = 0;
  Ticket last_checkpoint_ = 0;
  std::atomic<Ticket> completed_ = 0;
  std::deque<Fence> fences_;
  std::deque<Held> held_;
};

/// The last command on each queue that used some memory.
class Uses {
 public:
  void note(const std::shared_ptr<Timeline>& timeline, Ticket ticket);
  /// Whether all are done, but for those on `same_queue`. It asks the drivers only if `may_poll`.
  [[nodiscard]] bool done(const Timeline* same_queue, bool may_poll) const noexcept;
  /// Waits for each, even after one has failed.
  void wait() const;

 private:
  struct Use {
    std::shared_ptr<Timeline> timeline;
    Ticket ticket;
  };
  std::vector<Use> uses_;
};

}  // namespace troika::detail
