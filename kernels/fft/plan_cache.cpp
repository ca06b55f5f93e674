#include <algorithm>
#include <cstddef>
#include <list>
#include <mutex>

#include "kernels/fft/plan.hpp"

namespace troika::kernels {
namespace {

using Plan = std::shared_ptr<const detail::FftPlanState>;

/// One device's recent plans. They have a list of their own, since Bluestein's tables can be as large as the
/// data, and a run of different lengths should not push the device's programs out.
class PlanCache {
 public:
  [[nodiscard]] Plan find(const FftProblem& problem) {
    const std::lock_guard lock{mutex_};
    const auto found = std::ranges::find(entries_, problem, &Entry::problem);
    if (found == entries_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found);
    return found->plan;
  }

  /// The newest plan stays, whatever its size.
  void add(const FftProblem& problem, const Plan& plan) {
    std::size_t bytes = 0;
    for (const auto& step : plan->steps) bytes += step.transform.table_bytes();
    std::list<Entry> dropped;  // Destroyed outside the lock.
    const std::lock_guard lock{mutex_};
    entries_.push_front({problem, plan, bytes});
    bytes_ += bytes;
    while (entries_.size() > max_plans || (entries_.size() > 1 && bytes_ > max_bytes)) {
      bytes_ -= entries_.back().bytes;
      dropped.splice(dropped.end(), entries_, std::prev(entries_.end()));
    }
  }

 private:
  static constexpr std::size_t max_plans = 64;
  static constexpr std::size_t max_bytes = std::size_t{256} << 20;

  struct Entry {
    FftProblem problem;
    Plan plan;
    std::size_t bytes;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The most recently used first.
  std::size_t bytes_ = 0;
};

}  // namespace

Plan cached_plan(const Checks& check, const Device& device, const FftProblem& problem) {
  const auto cache =
      *device.cached<std::shared_ptr<PlanCache>>("fft plans", [] { return std::make_shared<PlanCache>(); });
  Plan plan = cache->find(problem);
  if (!plan) {
    plan = std::make_shared<const detail::FftPlanState>(check, device, problem);
    cache->add(problem, plan);
  }
  return plan;
}

}  // namespace troika::kernels
