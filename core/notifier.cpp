#include "core/notifier.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "core/access.hpp"
#include "core/backoff.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/states.hpp"

namespace troika::detail {
namespace {

struct Request {
  Event event;
  std::function<void(const Error*)> callback;

  /// Runs the callback if the event is done or has failed, and says whether it did.
  [[nodiscard]] bool serve() const {
    std::optional<Error> failure;
    try {
      const EventState& state = Access::state(event);
      if (!state.poll()) return false;
      // Not counted as reported, or whether the next wait threw would depend on which thread got there first.
      if (const std::exception_ptr thrown = state.real().failure()) std::rethrow_exception(thrown);
    } catch (const Error& error) {
      failure = error;
    }
    attempt([&] { callback(failure ? &*failure : nullptr); });
    return true;
  }
};

class Notifier {
 public:
  Notifier() : thread_{[this] { run(); }} {
    // A driver is loaded by now, so this runs before the driver's own exit handlers.
    std::atexit([] { everlasting<Notifier>().stop(); });
  }

  void add(Request request) {
    std::unique_lock lock{mutex_};
    if (std::this_thread::get_id() != thread_.get_id()) {
      room_.wait(lock, [&] { return pending_ < max_pending || stopping_; });
    }
    if (stopping_) {  // From a static destructor, with the thread gone.
      lock.unlock();
      for (Backoff backoff; !request.serve();) std::this_thread::sleep_for(backoff.next());
      return;
    }
    ++pending_;
    arrivals_.push_back(std::move(request));
    wake_.notify_one();
  }

 private:
  static constexpr std::size_t max_pending = 16384;

  void run() {
    Backoff backoff;
    std::unique_lock lock{mutex_};
    while (!stopping_) {
      for (; !arrivals_.empty(); arrivals_.pop_front()) {
        by_queue_[Access::state(arrivals_.front().event).timeline.get()].push_back(
            std::move(arrivals_.front()));
      }
      lock.unlock();
      const std::size_t served = serve_ready();
      lock.lock();
      pending_ -= served;
      room_.notify_all();
      if (served > 0) backoff = {};
      const auto has_news = [&] { return !arrivals_.empty() || stopping_; };
      by_queue_.empty() ? wake_.wait(lock, has_news) : (void)wake_.wait_for(lock, backoff.next(), has_news);
    }
  }

  std::size_t serve_ready() {
    std::size_t served = 0;
    for (auto& [queue, requests] : by_queue_) {
      for (; !stopping_ && !requests.empty() && requests.front().serve(); requests.pop_front()) ++served;
    }
    std::erase_if(by_queue_, [](const auto& entry) { return entry.second.empty(); });
    return served;
  }

  /// At exit: lets a running callback end, and starts no other.
  void stop() {
    if (is_forked()) return;
    {
      const std::lock_guard lock{mutex_};
      stopping_ = true;
    }
    wake_.notify_all();
    room_.notify_all();
    if (std::this_thread::get_id() != thread_.get_id()) thread_.join();
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable room_;
  std::deque<Request> arrivals_;
  std::size_t pending_ = 0;
  std::atomic<bool> stopping_ = false;
  std::map<const Timeline*, std::deque<Request>> by_queue_;  ///< The thread's alone.
  std::thread thread_;
};

}  // namespace

void notify_when_done(const Event& event, std::function<void(const Error*)> callback) {
  everlasting<Notifier>().add({event, std::move(callback)});
}

}  // namespace troika::detail
