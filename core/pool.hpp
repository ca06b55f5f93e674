#pragma once

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "core/backend.hpp"
#include "core/timeline.hpp"
#include "troika/device.hpp"

namespace troika::detail {

struct Allocation {
  backend::Memory memory;
  std::size_t capacity = 0;
  Uses uses{};
};

/// Keeps released memory for reuse. A block is handed out again once the work that used it is done, or at
/// once to the queue of that work. Blocks are never split, since OpenCL cannot point into one.
class Pool {
 public:
  /// `name` says whose memory this is in errors. `allocate` calls the driver.
  Pool(std::string name, std::size_t max_allocation, MemoryLimits limits,
       std::function<backend::Memory(std::size_t)> allocate);

  /// At least `bytes`, for work on `queue` alone or, if that is null, for any.
  [[nodiscard]] Allocation acquire(std::size_t bytes, const Timeline* queue);
  /// Never waits, so the pool may stay over its idle limit until pending work is done.
  void release(Allocation allocation) noexcept;
  /// Frees what is over the idle limit and no longer in use.
  void shrink() noexcept;
  /// Frees every idle block, waiting for those still in use.
  void trim();

  void set_limits(const MemoryLimits& limits);
  [[nodiscard]] MemoryLimits limits() const;
  [[nodiscard]] MemoryStats stats() const;

 private:
  using Idle = std::list<Allocation>;

  std::optional<Allocation> reuse(std::size_t least, std::size_t most, const Timeline* queue);
  /// Counts `bytes` as used and allocates them. Nothing if the limit or the driver says no.
  std::optional<Allocation> grow(std::size_t bytes);
  Allocation take(Idle::iterator block);
  /// Frees the oldest blocks, waiting for them, for as long as `needed()`, which runs under the lock.
  void evict_while(const std::function<bool()>& needed);
  [[nodiscard]] bool over_idle_limit() const;
  [[nodiscard]] bool fits(std::size_t bytes) const;

  std::string name_;
  std::size_t max_allocation_;
  std::function<backend::Memory(std::size_t)> allocate_;

  mutable std::mutex mutex_;
  MemoryLimits limits_;
  MemoryStats stats_;
  Idle idle_;  ///< Oldest first.
  std::multimap<std::size_t, Idle::iterator> by_capacity_;
};

}  // namespace troika::detail
