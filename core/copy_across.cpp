// Copies between two devices: directly where one can reach the other's memory, else through the host.
#include <algorithm>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/queue_state.hpp"

namespace troika::detail {
namespace {

constexpr std::size_t max_staging_bytes = std::size_t{32} << 20;

struct Side {
  Queue queue;
  Storage* storage;
  std::size_t offset;
  std::size_t pitch;

  [[nodiscard]] backend::Location on_device(std::size_t row = 0, std::size_t byte = 0) const {
    return {storage->memory().handle, false, offset + row * pitch + byte, pitch};
  }
  [[nodiscard]] backend::Location on_host() const { return {storage->memory().host, true, offset, pitch}; }

  void run(const backend::Copy& copy) const {
    Access::state(queue).submit(copy, std::array{storage});
    queue.finish();
  }
};

/// As many whole rows at a time as fit, or else a part of one.
void copy_through_host(const Side& source, const Side& target, const Region& region) {
  const std::size_t width = std::min(region.row_bytes, max_staging_bytes);
  const std::size_t height = std::min(region.rows, max_staging_bytes / width);
  const PinnedBuffer staging{source.queue.device(), width * height};
  for (std::size_t row = 0; row < region.rows; row += height) {
    for (std::size_t byte = 0; byte < region.row_bytes; byte += width) {
      const std::size_t rows = std::min(height, region.rows - row);
      const std::size_t bytes = std::min(width, region.row_bytes - byte);
      const backend::Location staged{staging.data(), true, 0, bytes};
      source.run({source.on_device(row, byte), staged, bytes, rows});
      target.run({staged, target.on_device(row, byte), bytes, rows});
    }
  }
}

}  // namespace

void copy_across(const Queue& queue, const Buffer& source, const Buffer& target, const Region& region) {
  (void)Access::state(queue).timeline("A copy between devices");
  const bool source_is_here = source.device() == queue.device();
  if (!source_is_here && target.device() != queue.device()) {
    refuse("Queue::copy: neither the source ({}) nor the target ({}) is on the queue's device ({})",
           source.device().info().id, target.device().info().id, queue.device().info().id);
  }
  const Buffer& foreign = source_is_here ? target : source;
  queue.finish();
  Access::state(foreign).wait_for_uses();

  const Queue other{foreign.device()};
  const Side from{source_is_here ? queue : other, &Access::state(source), region.source_offset,
                  region.source_pitch};
  const Side to{source_is_here ? other : queue, &Access::state(target), region.target_offset,
                region.target_pitch};
  Context& reader = to.storage->context();
  if (from.storage->memory().host != nullptr) {
    to.run({from.on_host(), to.on_device(), region.row_bytes, region.rows});
  } else if (to.storage->memory().host != nullptr) {
    from.run({from.on_device(), to.on_host(), region.row_bytes, region.rows});
  } else if (reader.guard([&] { return reader.backend().reach(from.storage->context().backend()); })) {
    to.run({from.on_device(), to.on_device(), region.row_bytes, region.rows});
  } else {
    copy_through_host(from, to, region);
  }
}

}  // namespace troika::detail
