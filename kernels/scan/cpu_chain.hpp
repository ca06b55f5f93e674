// Long rows in one pass over memory, on the CPU backend.
//
// Workers take chunks from a ticket, and hold three. While a worker scans the oldest from its cache, it
// fetches the newest, whose total it then publishes. That is a whole chunk's time before others need it, so
// they rarely wait. If a total is late all the same, because its worker has lost its core, whoever needs it
// adds that chunk up too. So no worker depends on another's progress, but the input must stay as it is.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <optional>

namespace troika::kernels::scanning {

/// Starts as zeros. The first holds the ticket, and each of the others a chunk's total.
struct Link {
  std::uint64_t bits;
  std::uint64_t is_published;

  std::int64_t take_ticket() {
    return static_cast<std::int64_t>(std::atomic_ref{bits}.fetch_add(1, std::memory_order_relaxed));
  }

  void publish(std::uint64_t total) {
    std::atomic_ref{bits}.store(total, std::memory_order_relaxed);
    std::atomic_ref{is_published}.store(1, std::memory_order_release);
  }

  /// The total, unless it takes longer to come than to make.
  std::optional<std::uint64_t> wait_briefly() {
    using Clock = std::chrono::steady_clock;
    const std::atomic_ref flag{is_published};
    if (flag.load(std::memory_order_acquire) == 0) {
      const Clock::time_point end = Clock::now() + std::chrono::microseconds{10};
      while (flag.load(std::memory_order_acquire) == 0) {
        if (Clock::now() > end) return std::nullopt;
      }
    }
    return std::atomic_ref{bits}.load(std::memory_order_relaxed);
  }
};

}  // namespace troika::kernels::scanning
