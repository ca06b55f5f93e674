#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "core/states.hpp"
#include "troika/queue.hpp"

namespace troika::detail {

/// A Queue either runs its commands on a Timeline or notes them in a Graph.
class QueueState {
 public:
  QueueState(const Device& device, std::unique_ptr<backend::Queue> queue);
  QueueState(const Device& device, GraphState& recording);
  QueueState(const QueueState&) = delete;
  QueueState& operator=(const QueueState&) = delete;
  ~QueueState();

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] Context& context() const noexcept { return *context_; }
  [[nodiscard]] bool is_recording() const noexcept { return !timeline_; }
  void end_recording();

  /// Runs or notes a command that uses `buffers` and needs `needed` alive.
  void submit(const backend::Command& command, std::span<Storage* const> buffers,
              const std::shared_ptr<const void>& needed = {});
  /// Counts everything so far as a use of `buffers`.
  void note_use(std::span<Storage* const> buffers);
  /// The running queue, for a `call` that cannot be recorded.
  [[nodiscard]] const std::shared_ptr<Timeline>& timeline(std::string_view call) const;
  /// Null while recording.
  [[nodiscard]] const Timeline* timeline_if_running() const noexcept { return timeline_.get(); }
  /// Leaves the running work to the caller, who must close it. The queue takes no more.
  [[nodiscard]] std::shared_ptr<Timeline> take_timeline() noexcept { return std::move(timeline_); }

  /// An event after everything so far; while recording, one that refuses to be used.
  [[nodiscard]] Event record();
  /// Even when it throws, nothing is left running.
  void finish();

  /// Refuses a buffer of another device.
  void check_owns(std::string_view call, std::string_view name, const Storage& buffer) const;

  /// The Buffer that `make` returned the first time.
  template <typename Make>
  [[nodiscard]] Buffer counters(const Make& make) {
    const std::lock_guard lock{counters_mutex_};
    if (!counters_) counters_ = make();
    return *counters_;
  }

 private:
  /// `command` may be null.
  void add(const backend::Command* command, std::span<Storage* const> buffers,
           const std::shared_ptr<const void>& needed);

  Device device_;
  Context* context_;
  std::shared_ptr<Timeline> timeline_;
  std::mutex recording_mutex_;
  GraphState* recording_ = nullptr;
  std::mutex counters_mutex_;
  std::optional<Buffer> counters_;
};

/// A Queue over one that the host owns.
[[nodiscard]] Queue borrow_queue(const Device& device, std::unique_ptr<backend::Queue> queue);

/// Queue::copy where one of the buffers is on another device. The region has been checked.
void copy_across(const Queue& queue, const Buffer& source, const Buffer& target, const Region& region);

}  // namespace troika::detail
