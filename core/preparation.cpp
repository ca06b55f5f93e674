#include "troika/preparation.hpp"

#include <atomic>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/queue_state.hpp"

namespace troika {

class detail::PreparationState {
 public:
  explicit PreparationState(const Queue& queue)
      : end_{queue.record()}, timeline_{Access::state(queue).take_timeline()} {}
  PreparationState(const PreparationState&) = delete;
  PreparationState& operator=(const PreparationState&) = delete;
  ~PreparationState() { close(); }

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

namespace {

auto started(const Device& device, const std::function<void(const Queue&)>& work) {
  if (!work) refuse("Preparation: the work is empty");
  const Queue queue{device};
  work(queue);
  return detail::make_state<detail::PreparationState>(queue);
}

}  // namespace

Preparation::Preparation(const Device& device, const std::function<void(const Queue&)>& work)
    : state_{started(device, work)} {}

void Preparation::precede(const Queue& queue) const { state_->precede(queue); }

}  // namespace troika
