#include "troika/queue.hpp"

#include "core/access.hpp"
#include "core/extent.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/queue_state.hpp"
#include "core/trace.hpp"

namespace troika {

using detail::Access;
using detail::QueueState;
using detail::Storage;

namespace {

/// The bytes that rows reach in a buffer. Refuses rows that overlap each other or leave it.
detail::Extent checked_extent(std::string_view side, const Buffer& buffer, std::size_t offset,
                              std::size_t pitch, const Region& region) {
  if (pitch < region.row_bytes) {
    refuse("Queue::copy: the {}'s pitch of {} bytes is less than a row of {}", side, pitch, region.row_bytes);
  }
  const std::size_t size = buffer.size();
  if (offset > size || region.row_bytes > size - offset ||
      region.rows - 1 > (size - offset - region.row_bytes) / pitch) {
    refuse(
        "Queue::copy: {} row(s) of {} bytes, from byte {} at a pitch of {}, reach outside the {}'s {} bytes",
        region.rows, region.row_bytes, offset, pitch, side, size);
  }
  return {offset, offset + (region.rows - 1) * pitch + region.row_bytes};
}

}  // namespace

QueueState::QueueState(const Device& device, std::unique_ptr<backend::Queue> queue)
    : device_{device},
      context_{&Access::state(device)},
      timeline_{std::make_shared<Timeline>(trace_if_asked(std::move(queue), device.info()))} {}

QueueState::QueueState(const Device& device, GraphState& recording)
    : device_{device}, context_{&Access::state(device)}, recording_{&recording} {}

QueueState::~QueueState() {
  if (timeline_) timeline_->close();
}

void QueueState::end_recording() {
  const std::lock_guard lock{recording_mutex_};
  recording_ = nullptr;
}

void QueueState::submit(const backend::Command& command, std::span<Storage* const> buffers,
                        const std::shared_ptr<const void>& needed) {
  add(&command, buffers, needed);
}

void QueueState::note_use(std::span<Storage* const> buffers) { add(nullptr, buffers, {}); }

void QueueState::add(const backend::Command* command, std::span<Storage* const> buffers,
                     const std::shared_ptr<const void>& needed) {
  context_->guard([&] {
    if (timeline_) {
      timeline_->submit(needed, [&](backend::Queue& queue, Ticket ticket) {
        for (Storage* buffer : buffers) buffer->note_use(timeline_, ticket);
        if (command != nullptr) queue.submit(*command);
      });
      return;
    }
    const std::lock_guard lock{recording_mutex_};
    if (recording_ == nullptr) refuse("this Queue recorded a Graph, and cannot be used after the recording");
    for (Storage* buffer : buffers) recording_->buffers.insert(buffer->shared_from_this());
    recording_->needed.insert(needed);
    if (command != nullptr) recording_->commands.emplace_back(*command);
  });
}

const std::shared_ptr<detail::Timeline>& QueueState::timeline(std::string_view call) const {
  context_->check_alive();
  if (!timeline_) refuse("{} cannot be recorded in a Graph; call it before or after the replay", call);
  return timeline_;
}

Event QueueState::record() {
  auto state = make_state<EventState>(Access::shared(device_), timeline_);
  if (timeline_) {
    context_->guard([&] {
      timeline_->submit({}, [&](backend::Queue& queue, Ticket ticket) {
        state->ticket = ticket;
        state->event = queue.record(true);
      });
    });
  }
  return Access::make<Event>(std::move(state));
}

void QueueState::finish() try {
  Timeline& running = *timeline("Queue::finish");
  context_->guard([&] { running.finish(); });
} catch (const Error& error) {
  if (error.code() == ErrorCode::device_lost && timeline_ && !detail::is_forked()) timeline_->drain();
  throw;
}

void QueueState::check_owns(std::string_view call, std::string_view name, const Storage& buffer) const {
  if (&buffer.context() != context_) {
    refuse("{}: {} belongs to another device ({}) than the queue ({})", call, name,
           buffer.context().info().id, context_->info().id);
  }
}

Queue detail::borrow_queue(const Device& device, std::unique_ptr<backend::Queue> queue) {
  return Access::make<Queue>(make_state<QueueState>(device, std::move(queue)));
}

Queue::Queue(const Device& device)
    : state_{Access::state(device).guard([&] {
        return detail::make_state<QueueState>(device, Access::state(device).backend().make_queue());
      })} {}

const Device& Queue::device() const noexcept { return state_->device(); }

void Queue::copy(const Buffer& source, const Buffer& target, const Region& region) const {
  if (region.row_bytes == 0 || region.rows == 0) return;
  Region rows = region;
  if (rows.source_pitch == 0 || rows.rows == 1) rows.source_pitch = rows.row_bytes;
  if (rows.target_pitch == 0 || rows.rows == 1) rows.target_pitch = rows.row_bytes;
  const detail::Extent read = checked_extent("source", source, rows.source_offset, rows.source_pitch, rows);
  const detail::Extent written =
      checked_extent("target", target, rows.target_offset, rows.target_pitch, rows);
  if (detail::overlap(source, read, target, written)) {
    refuse("Queue::copy: the source and the target overlap; troika::copy allows that");
  }
  if (read.size() == written.size() && rows.source_pitch == rows.row_bytes) {
    rows = {read.size(), 1, read.begin, read.size(), written.begin, read.size()};
  }

  Storage& from = Access::state(source);
  Storage& to = Access::state(target);
  if (&from.context() != &state_->context() || &to.context() != &state_->context()) {
    detail::copy_across(*this, source, target, rows);
    return;
  }
  state_->submit(backend::Copy{{from.memory().handle, false, rows.source_offset, rows.source_pitch},
                               {to.memory().handle, false, rows.target_offset, rows.target_pitch},
                               rows.row_bytes,
                               rows.rows},
                 std::array{&from, &to});
}

void Queue::copy(const Buffer& source, const Buffer& target) const {
  copy(source, target, {.row_bytes = source.size()});
}

void Queue::fill(const Buffer& target, std::uint8_t value) const { fill(target, value, 0, target.size()); }

void Queue::fill(const Buffer& target, std::uint8_t value, std::size_t offset, std::size_t bytes) const {
  Storage& storage = Access::state(target);
  state_->check_owns("Queue::fill", "the target", storage);
  if (offset > target.size() || bytes > target.size() - offset) {
    refuse("Queue::fill: {} bytes from byte {} reach outside the target's {} bytes", bytes, offset,
           target.size());
  }
  if (bytes > 0)
    state_->submit(backend::Fill{storage.memory().handle, offset, bytes, value}, std::array{&storage});
}

Buffer Queue::scratch(std::size_t bytes) const {
  return Access::make<Buffer>(detail::make_state<Storage>(Access::shared(device()), state_->context().pool(),
                                                          bytes, state_->timeline_if_running()));
}

Array Queue::scratch(Type type, const Shape& shape) const {
  return {scratch(shape.size() * size_of(type)), type, shape};
}

Buffer Queue::counters() const {
  return state_->counters([this] {
    Buffer zeros = scratch(1024 * sizeof(std::uint32_t));
    fill(zeros, 0);
    return zeros;
  });
}

Event Queue::record() const {
  (void)state_->timeline("Queue::record");
  return state_->record();
}

void Queue::wait(const Event& event) const {
  detail::Timeline& timeline = *state_->timeline("Queue::wait");
  const backend::Event& awaited = Access::state(event).real();
  bool queued = false;
  state_->context().guard([&] {
    timeline.submit(Access::shared(event),
                    [&](backend::Queue& queue, detail::Ticket) { queued = queue.wait(awaited); });
  });
  if (!queued) event.wait();
}

void Queue::finish() const {
  state_->finish();
  state_->context().pool().shrink();
  state_->context().pinned_pool().shrink();
}

void Queue::keep_alive(const Buffer& buffer) const {
  state_->check_owns("Queue::keep_alive", "the buffer", Access::state(buffer));
  state_->note_use(std::array{&Access::state(buffer)});
}

}  // namespace troika
