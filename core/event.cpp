#include "troika/event.hpp"

#include <cmath>
#include <thread>

#include "core/access.hpp"
#include "core/backoff.hpp"
#include "core/fail.hpp"
#include "core/notifier.hpp"
#include "core/states.hpp"

namespace troika {

using detail::Access;

const backend::Event& detail::EventState::real() const {
  context->check_alive();
  if (!event) refuse("this Event was made while recording a Graph; record one after the replay instead");
  return *event;
}

bool detail::EventState::poll() const {
  if (!context->guard([this] { return real().done(); })) return false;
  timeline->advance(ticket);
  return true;
}

bool Event::done() const {
  if (!state_->poll()) return false;
  state_->real().throw_failure();
  return true;
}

void Event::wait() const {
  const backend::Event& event = state_->real();
  state_->context->guard([&] { event.wait(); });
  state_->timeline->retire(state_->ticket);
  event.throw_failure();
}

bool Event::wait_for(std::chrono::duration<double> limit) const {
  if (std::isnan(limit.count())) refuse("Event::wait_for: the limit is NaN");
  const auto start = std::chrono::steady_clock::now();
  for (detail::Backoff backoff; !done();) {
    const std::chrono::duration<double> left = limit - (std::chrono::steady_clock::now() - start);
    if (left.count() <= 0) return false;
    std::this_thread::sleep_for(std::min<std::chrono::duration<double>>(left, backoff.next()));
  }
  return true;
}

void Event::on_done(std::function<void(const Error*)> callback) const {
  (void)state_->real();
  if (!callback) refuse("Event::on_done: the callback is empty");
  detail::notify_when_done(*this, std::move(callback));
}

double seconds_between(const Event& start, const Event& end) {
  detail::Context& context = *Access::state(start).context;
  if (const detail::Context& other = *Access::state(end).context; &other != &context) {
    refuse("seconds_between: the events are of different devices ({} and {}), which share no clock",
           context.info().id, other.info().id);
  }
  start.wait();
  end.wait();
  return context.guard([&] { return Access::state(end).real().seconds_since(Access::state(start).real()); });
}

}  // namespace troika
