#include "troika/graph.hpp"

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/queue_state.hpp"

namespace troika {

using detail::Access;

Graph::Graph(const Device& device, const std::function<void(const Queue&)>& record)
    : state_{detail::make_state<detail::GraphState>(Access::shared(device))} {
  if (!record) refuse("Graph: the function to record is empty");
  const auto recorder = detail::make_state<detail::QueueState>(device, *state_);
  try {
    record(Access::make<Queue>(recorder));
  } catch (...) {
    recorder->end_recording();
    throw;
  }
  recorder->end_recording();

  std::vector<backend::Command> commands;
  commands.reserve(size());
  for (const detail::StoredCommand& command : state_->commands) commands.push_back(command.get());
  detail::Context& context = *state_->context;
  state_->native =
      context.guard([&] { return commands.empty() ? nullptr : context.backend().make_graph(commands); });
}

Device Graph::device() const { return state_->context->device(); }

std::size_t Graph::size() const noexcept { return state_->commands.size(); }

void Queue::replay(const Graph& graph) const {
  const std::shared_ptr<detail::GraphState>& recorded = Access::shared(graph);
  if (recorded->context.get() != &state_->context()) {
    refuse("Queue::replay: the graph was recorded for another device ({}) than the queue's ({})",
           recorded->context->info().id, device().info().id);
  }
  if (recorded->native && !state_->is_recording()) {
    detail::Timeline& timeline = *state_->timeline("Queue::replay");
    state_->context().guard([&] {
      timeline.submit(recorded,
                      [&](backend::Queue& queue, detail::Ticket) { queue.replay(*recorded->native); });
    });
  } else {
    for (const detail::StoredCommand& command : recorded->commands)
      state_->submit(command.get(), {}, recorded);
  }
  std::vector<detail::Storage*> buffers;
  buffers.reserve(recorded->buffers.size());
  for (const std::shared_ptr<detail::Storage>& buffer : recorded->buffers) buffers.push_back(buffer.get());
  state_->note_use(buffers);
}

}  // namespace troika
