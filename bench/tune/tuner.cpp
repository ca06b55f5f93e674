#include "bench/tune/tuner.hpp"

#include <chrono>

namespace troika::tune {
namespace {

/// While it lives, a call that names no variant gets the library's own choice.
class Untuned {
 public:
  explicit Untuned(const Device& device) : device_{device} { use_tuning(device_, false); }
  Untuned(const Untuned&) = delete;
  Untuned& operator=(const Untuned&) = delete;
  ~Untuned() { use_tuning(device_, true); }

 private:
  const Device& device_;
};

/// A variant that is barred at one size is not trusted at another, whether this run or an earlier one stored
/// it.
void withdraw(const DeviceInfo& device, const std::vector<Target>& targets, const Target& where,
              const std::string& variant, std::vector<Result>& results) {
  const std::vector<TuningEntry> entries = list_tuning(device);
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Target& target = targets[i];
    if (target.operation != where.operation || target.family != where.family) continue;
    for (const TuningEntry& entry : entries) {
      if (entry.operation != target.operation || entry.problem_class != target.problem_class ||
          entry.variant != variant)
        continue;
      clear_tuning(device, entry.operation, entry.problem_class);
      if (i >= results.size() || results[i].verdict != Verdict::variant_wins) continue;
      results[i].verdict = Verdict::own_choice_stands;
      results[i].variant.clear();
      results[i].seconds = 0;
    }
  }
}

}  // namespace

double steady_seconds() {
  return std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

std::vector<Result> tune(const Queue& queue, const std::vector<Target>& targets, const TuneOptions& options) {
  const double deadline = options.clock() + options.seconds;
  const DeviceInfo& device = queue.device().info();
  const Untuned untuned{queue.device()};
  std::map<std::pair<std::string, std::string>, Form> forms;
  std::vector<Result> results;
  for (const Target& target : targets) {
    if (!results.empty() && results.back().verdict == Verdict::device_lost) {
      results.push_back({target.operation, target.problem_class, Verdict::device_lost});
      continue;
    }
    if (options.on_start && options.clock() < deadline) options.on_start(target);
    Form& form = forms[{target.operation, target.family}];
    const Result& result = results.emplace_back(race(queue, target, form, options.clock, deadline));
    if (result.verdict == Verdict::variant_wins) {
      store_tuning(device, {target.operation, target.problem_class, result.variant, result.seconds});
    } else if (result.verdict == Verdict::own_choice_stands) {
      clear_tuning(device, target.operation, target.problem_class);
    }
    for (const Fault& fault : result.faults) {
      if (form.barred.contains(fault.variant)) withdraw(device, targets, target, fault.variant, results);
    }
  }
  return results;
}

}  // namespace troika::tune
