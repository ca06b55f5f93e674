#include "core/timeline.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace troika::detail {

bool Timeline::poll(Ticket ticket) noexcept {
  if (passed(ticket)) return true;
  const std::unique_lock lock{mutex_, std::try_to_lock};
  if (lock && !passed(ticket)) {
    attempt([&] {
      fence_for(ticket);
      drop_passed_fences();
    });
  }
  return passed(ticket);
}

void Timeline::wait_until(Ticket ticket) try {
  std::unique_lock lock{mutex_};
  if (passed(ticket)) return;
  const Fence fence = fence_for(ticket);
  lock.unlock();
  fence.event->wait();
  advance(fence.ticket);
} catch (...) {
  drain();
  throw;
}

void Timeline::drain() noexcept {
  const std::lock_guard lock{mutex_};
  if (queue_) attempt([this] { queue_->finish(); });
}

void Timeline::retire(Ticket ticket) {
  advance(ticket);
  // Destroyed after the lock is released, since a kernel may own buffers, whose pool polls timelines.
  std::vector<std::shared_ptr<const void>> released;
  const std::lock_guard lock{mutex_};
  for (; !held_.empty() && passed(held_.front().ticket); held_.pop_front()) {
    released.push_back(std::move(held_.front().object));
  }
  while (!fences_.empty() && passed(fences_.front().ticket)) fences_.pop_front();
}

void Timeline::finish() {
  std::unique_lock lock{mutex_};
  const Ticket last = submitted_;
  lock.unlock();
  queue_->finish();
  retire(last);
  queue_->throw_failure();
}

void Timeline::close() noexcept {
  // An idle queue is left alone: if it is the host's, it may be busy with the host's work, or gone.
  if (!passed(submitted_)) attempt([this] { queue_->finish(); });
  attempt([this] { retire(UINT64_MAX); });
  const std::lock_guard lock{mutex_};
  queue_.reset();
}

void Timeline::hold(const std::shared_ptr<const void>& object, Ticket ticket) {
  if (!held_.empty() && held_.back().object == object) {
    held_.back().ticket = ticket;
  } else {
    held_.push_back({ticket, object});
  }
}

void Timeline::checkpoint(std::unique_lock<std::mutex>& lock) {
  const Ticket now = last_checkpoint_ = submitted_;
  fence_for(now);
  drop_passed_fences();
  lock.unlock();
  if (now > max_pending) wait_until(now - max_pending);
  retire(completed_);
}

Timeline::Fence Timeline::fence_for(Ticket ticket) {
  const auto found = std::ranges::lower_bound(fences_, ticket, {}, &Fence::ticket);
  return found != fences_.end() ? *found : fences_.emplace_back(Fence{submitted_, queue_->record(false)});
}

void Timeline::drop_passed_fences() {
  for (; !fences_.empty() && fences_.front().event->done(); fences_.pop_front())
    advance(fences_.front().ticket);
}

void Timeline::advance(Ticket ticket) noexcept {
  Ticket known = completed_.load();
  while (known < ticket && !completed_.compare_exchange_weak(known, ticket)) {
  }
}

void Uses::note(const std::shared_ptr<Timeline>& timeline, Ticket ticket) {
  if (const auto use = std::ranges::find(uses_, timeline, &Use::timeline); use != uses_.end()) {
    use->ticket = ticket;
    return;
  }
  std::erase_if(uses_, [](const Use& use) { return use.timeline->passed(use.ticket); });
  uses_.push_back({timeline, ticket});
}

bool Uses::done(const Timeline* same_queue, bool may_poll) const noexcept {
  return std::ranges::all_of(uses_, [&](const Use& use) {
    return use.timeline.get() == same_queue ||
           (may_poll ? use.timeline->poll(use.ticket) : use.timeline->passed(use.ticket));
  });
}

void Uses::wait() const {
  std::exception_ptr failure;
  for (const Use& use : uses_) {
    try {
      use.timeline->wait_until(use.ticket);
    } catch (...) {
      failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace troika::detail
