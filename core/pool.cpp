#include "core/pool.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"

namespace troika::detail {
namespace {

constexpr std::size_t granule = 256;
constexpr std::size_t max_idle_blocks = 4096;
/// Asking a driver whether work is done costs about a microsecond, so a search asks about few blocks.
constexpr int max_polls = 4;

std::size_t round_up(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

/// Eight sizes to each power of two, so that a block serves requests near its first.
std::size_t size_class(std::size_t bytes) {
  return round_up(bytes, std::max(granule, std::bit_floor(bytes) / 8));
}

}  // namespace

Pool::Pool(std::string name, std::size_t max_allocation, MemoryLimits limits,
           std::function<backend::Memory(std::size_t)> allocate)
    : name_{std::move(name)},
      max_allocation_{max_allocation},
      allocate_{std::move(allocate)},
      limits_{limits} {}

Allocation Pool::acquire(std::size_t bytes, const Timeline* queue) {
  if (bytes > max_allocation_) {
    fail(ErrorCode::out_of_memory, "cannot allocate {} bytes of {}: its largest allocation is {}", bytes,
         name_, max_allocation_);
  }
  const std::size_t least = std::max<std::size_t>(bytes, 1);
  const std::size_t most = std::min(size_class(least), max_allocation_);
  std::optional<Allocation> block = reuse(least, most, queue);
  if (!block) {
    evict_while([&] { return over_idle_limit() || !fits(most); });
    block = grow(most);
  }
  if (!block) {
    trim();
    block = grow(least);
  }
  if (!block) {
    const std::size_t limit = limits().total_bytes;
    fail(ErrorCode::out_of_memory, "cannot allocate {} bytes of {}, of which Troika already uses {}{}", bytes,
         name_, stats().used_bytes, limit == SIZE_MAX ? "" : fmt::format(" under a limit of {}", limit));
  }
  return std::move(*block);
}

void Pool::release(Allocation allocation) noexcept {
  attempt([&] {
    const std::lock_guard lock{mutex_};
    const std::size_t capacity = allocation.capacity;
    // A block too large to keep goes first, rather than after pushing out all the others.
    const auto place = capacity > limits_.idle_bytes ? idle_.begin() : idle_.end();
    by_capacity_.emplace(capacity, idle_.insert(place, std::move(allocation)));
    stats_.used_bytes -= capacity;
    stats_.idle_bytes += capacity;
  });
  shrink();
}

void Pool::shrink() noexcept {
  while (true) {
    std::unique_lock lock{mutex_};
    if (!over_idle_limit() || !idle_.front().uses.done(nullptr, true)) return;
    const Allocation freed_outside_the_lock = take(idle_.begin());
    lock.unlock();
  }
}

void Pool::trim() {
  evict_while([] { return true; });
}

void Pool::set_limits(const MemoryLimits& limits) {
  {
    const std::lock_guard lock{mutex_};
    limits_ = limits;
  }
  evict_while([&] { return over_idle_limit() || !fits(0); });
}

MemoryLimits Pool::limits() const {
  const std::lock_guard lock{mutex_};
  return limits_;
}

MemoryStats Pool::stats() const {
  const std::lock_guard lock{mutex_};
  return stats_;
}

std::optional<Allocation> Pool::reuse(std::size_t least, std::size_t most, const Timeline* queue) {
  const std::lock_guard lock{mutex_};
  int polls = 0;
  for (auto entry = by_capacity_.lower_bound(least); entry != by_capacity_.end() && entry->first <= most;
       ++entry) {
    if (entry->second->uses.done(queue, polls++ < max_polls)) {
      stats_.used_bytes += entry->first;
      ++stats_.allocations;
      return take(entry->second);
    }
  }
  return {};
}

std::optional<Allocation> Pool::grow(std::size_t bytes) {
  std::unique_lock lock{mutex_};
  if (!fits(bytes)) return {};
  stats_.used_bytes += bytes;
  lock.unlock();
  try {
    Allocation block{allocate_(bytes), bytes};
    lock.lock();
    ++stats_.allocations;
    ++stats_.driver_allocations;
    stats_.peak_bytes = std::max(stats_.peak_bytes, stats_.used_bytes + stats_.idle_bytes);
    return block;
  } catch (const Error& error) {
    lock.lock();
    stats_.used_bytes -= bytes;
    if (error.code() != ErrorCode::out_of_memory) throw;
    return {};
  }
}

Allocation Pool::take(Idle::iterator block) {
  auto entry = by_capacity_.lower_bound(block->capacity);
  while (entry->second != block) ++entry;
  by_capacity_.erase(entry);
  stats_.idle_bytes -= block->capacity;
  Allocation allocation = std::move(*block);
  idle_.erase(block);
  return allocation;
}

void Pool::evict_while(const std::function<bool()>& needed) {
  while (true) {
    std::unique_lock lock{mutex_};
    if (idle_.empty() || !needed()) return;
    const Allocation oldest = take(idle_.begin());
    lock.unlock();
    oldest.uses.wait();
  }
}

bool Pool::over_idle_limit() const {
  return stats_.idle_bytes > limits_.idle_bytes || idle_.size() > max_idle_blocks;
}

bool Pool::fits(std::size_t bytes) const {
  return stats_.used_bytes + stats_.idle_bytes + bytes <= limits_.total_bytes;
}

}  // namespace troika::detail
