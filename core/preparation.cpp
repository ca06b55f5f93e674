#include "core/preparation.hpp"

#include <atomic>

#include "core/access.hpp"
#include "core/process.hpp"
#include "core/queue_state.hpp"

namespace troika::detail {

class Preparation::State {
 public:
  explicit State(const Queue& queue)
      : end_{queue.record()}, timeline_{Access::state(queue).take_timeline()} {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() { close(); }

  void precede(const Queue& queue) {
    if (is_closed_) return;
    if (Access::state(queue).is_recording()) end_.wait();
    end_.done() ? close() : queue.wait(end_);
  }

 private:
  /// Frees the queue's thread or stream.
  void close() noexcept {
    if (!is_closed_.exchange(true)) timeline_->close();
  }

  Event end_;
  std::shared_ptr<Timeline> timeline_;
  std::atomic<bool> is_closed_ = false;
};

Preparation::Preparation(const Device& device, const std::function<void(const Queue&)>& work) {
  const Queue queue{device};
  work(queue);
  state_ = make_state<State>(queue);
}

void Preparation::precede(const Queue& queue) const { state_->precede(queue); }

}  // namespace troika::detail
