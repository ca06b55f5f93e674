// Which device takes the next part of a job. It knows no device and reads no clock.
#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "distributed/range.hpp"

namespace troika::distributed {

/// Hands out runs of equal units so that all workers finish together. Each gets half of what is still its
/// due by the speeds so far, so a wrong estimate is corrected before it costs much.
class Schedule {
 public:
  /// `speeds` are estimates, in units a second. `most` is the longest run.
  Schedule(std::int64_t units, std::int64_t most, const std::vector<double>& speeds);

  /// Nothing, once the others would finish sooner without this worker.
  [[nodiscard]] std::optional<Range> take(std::size_t worker);
  /// One of its runs is done, `seconds` after it began to work.
  void finish(std::size_t worker, std::int64_t units, double seconds);
  /// Hands out no more.
  void cancel();

 private:
  struct Worker {
    double speed = 0;
    bool is_active = true;
    std::int64_t pending = 0;
    std::int64_t done = 0;
  };

  [[nodiscard]] double fastest() const;

  std::mutex mutex_;
  Range left_;
  std::int64_t most_;
  std::vector<Worker> workers_;
};

}  // namespace troika::distributed
