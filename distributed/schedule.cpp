#include "distributed/schedule.hpp"

#include <algorithm>

#include "kernels/common/arithmetic.hpp"

namespace troika::distributed {
namespace {

/// A worker this much slower than the fastest would gain less than it may cost: a CPU's threads also move the
/// other devices' data.
constexpr double least_useful_speed = 0.1;
/// Runs are the longest halved up to this often. Few lengths mean few plans.
constexpr int most_halvings = 3;

}  // namespace

Schedule::Schedule(std::int64_t units, std::int64_t most, const std::vector<double>& speeds)
    : left_{0, units}, most_{most} {
  const double best = std::ranges::max(speeds);
  for (const double speed : speeds) workers_.push_back({speed, speed >= least_useful_speed * best});
}

double Schedule::fastest() const {
  double best = 0;
  for (const Worker& worker : workers_) best = std::max(best, worker.is_active ? worker.speed : 0);
  return best;
}

std::optional<Range> Schedule::take(std::size_t worker) {
  const std::lock_guard lock{mutex_};
  Worker& own = workers_[worker];
  if (!own.is_active || left_.size() == 0) return std::nullopt;
  double speed = 0;
  std::int64_t units = left_.size();
  for (const Worker& other : workers_) {
    if (!other.is_active) continue;
    speed += other.speed;
    units += other.pending;
  }
  const double due = static_cast<double>(units) * own.speed / speed - static_cast<double>(own.pending);
  std::int64_t length = most_;
  for (int i = 0; i < most_halvings && own.speed<speed&& static_cast<double>(2 * length)> due; ++i)
    length = kernels::divide_up(length, 2);
  length = std::min(length, left_.size());
  if (2 * due < static_cast<double>(length) && own.speed < fastest()) {
    own.is_active = false;
    return std::nullopt;
  }
  own.pending += length;
  left_.begin += length;
  return Range{left_.begin - length, left_.begin};
}

void Schedule::finish(std::size_t worker, std::int64_t units, double seconds) {
  const std::lock_guard lock{mutex_};
  Worker& own = workers_[worker];
  own.pending -= units;
  own.done += units;
  if (seconds > 0) own.speed = static_cast<double>(own.done) / seconds;
}

void Schedule::cancel() {
  const std::lock_guard lock{mutex_};
  left_.begin = left_.end;
}

}  // namespace troika::distributed
