#pragma once

#include <cstddef>
#include <functional>

#include "troika/device.hpp"

namespace troika {

class Queue;

namespace detail {
struct GraphState;
}  // namespace detail

/// A recorded sequence of work that Queue::replay submits in one call: a CUDA graph on CUDA, a command list
/// elsewhere. A cheap shared handle that keeps every buffer and kernel in it alive.
/// Each replay uses the same buffers, scratch included, so order replays on different queues with events.
class TROIKA_API Graph {
 public:
  /// Calls `record` once, with a queue that notes work instead of running it: operations, launches, fills,
  /// copies within the device, upload_async, download_async and other graphs. Whatever would wait, or make
  /// another queue wait, is refused, and the events that the asynchronous transfers return cannot be used.
  Graph(const Device& device, const std::function<void(const Queue&)>& record);

  [[nodiscard]] Device device() const;
  /// The launches, copies and fills recorded.
  [[nodiscard]] std::size_t size() const noexcept;

  bool operator==(const Graph&) const noexcept = default;

 private:
  friend struct detail::Access;

  detail::Handle<detail::GraphState> state_;
};

}  // namespace troika
