#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "troika/error.hpp"
#include "troika/export.hpp"
#include "troika/handle.hpp"

namespace troika {

namespace detail {
struct EventState;
}  // namespace detail

/// A point in a queue, made by Queue::record: a cheap shared handle, safe to use from many threads.
/// If the work before it failed, done, wait and wait_for throw that failure.
class TROIKA_API Event {
 public:
  /// Whether the queue has passed this point. Never blocks.
  [[nodiscard]] bool done() const;
  void wait() const;
  /// Waits for at most `limit`, and returns done().
  [[nodiscard]] bool wait_for(std::chrono::duration<double> limit) const;

  /// Calls `callback` once, on a thread of Troika's, after the queue has passed this point or failed. Its
  /// argument is the failure, or null. It may use Troika and drop handles; what it throws is discarded.
  /// Callbacks run one at a time, those of one queue in the order they were given. Exit skips pending ones.
  void on_done(std::function<void(const Error*)> callback) const;

  bool operator==(const Event&) const noexcept = default;

 private:
  friend struct detail::Access;
  explicit Event(std::shared_ptr<detail::EventState> state) : state_{std::move(state)} {}

  detail::Handle<detail::EventState> state_;
};

/// The time between two events of one device, by the device's clock. Waits for both.
[[nodiscard]] TROIKA_API double seconds_between(const Event& start, const Event& end);

}  // namespace troika
