// Several reports together: side by side, or one against another.
#include <algorithm>

#include "bench/compare/analysis.hpp"

namespace troika::compare {
namespace {

void require_same_mode(const Report& first, const Report& second, const std::string& cannot) {
  if (first.reproducible == second.reproducible) return;
  throw Error{ErrorCode::invalid_argument,
              "a run in the reproducible mode cannot be " + cannot + " one that is not"};
}

std::string unused_name(const std::vector<Run>& runs, const std::string& wanted) {
  std::string name = wanted.empty() ? "run-" + std::to_string(runs.size() + 1) : wanted;
  const std::string stem = name;
  for (int number = 2; std::ranges::count(runs, name, &Run::name) > 0; ++number) {
    name = stem + "-" + std::to_string(number);
  }
  return name;
}

Comparison& counterpart_in(Report& merged, const Comparison& comparison) {
  for (Comparison& known : merged.comparisons) {
    if (!is_same_case(known, comparison)) continue;
    if (known.series.empty()) {
      known.series = comparison.series;
      known.size = comparison.size;
    }
    if (known.work.output_bytes == 0) known.work = comparison.work;  // A file may give flops and bytes alone.
    return known;
  }
  Comparison& added = merged.comparisons.emplace_back(comparison);
  added.results.clear();
  return added;
}

/// The baseline's correct result for this case on the same model of device. Of several, the one with the
/// most of its id in common; null if there is none.
const Result* earlier_result(const Report& baseline, const Comparison& comparison,
                             const ComparedDevice& device) {
  const Result* best = nullptr;
  int best_likeness = -1;
  for (const Comparison& earlier : baseline.comparisons) {
    if (!is_same_case(earlier, comparison)) continue;
    for (const ComparedDevice& other : baseline.devices) {
      if (other.info.backend != device.info.backend || other.info.name != device.info.name) continue;
      const int likeness = other.info.id == device.info.id ? 2 : local_id(other) == local_id(device) ? 1 : 0;
      const Result* result = correct_result(earlier, other.info.id);
      if (result == nullptr || likeness <= best_likeness) continue;
      best = result;
      best_likeness = likeness;
    }
  }
  return best;
}

Change::Verdict verdict_on(const Result& before, const Result& after, double threshold) {
  if (after.status != Status::ok) return Change::Verdict::broken;
  if (after.hash != before.hash) return Change::Verdict::other_bits;
  if (is_tie(before.kernel, after.kernel)) return Change::Verdict::unchanged;
  const double ratio = after.kernel.median() / before.kernel.median();
  if (ratio > 1 + threshold) return Change::Verdict::slower;
  return 1 / ratio > 1 + threshold ? Change::Verdict::faster : Change::Verdict::unchanged;
}

constexpr double straggling_ratio = 1.2;

/// The median of the times of the same model of device in the other runs; null if there is none.
const Times* usual_time(const Report& report, const Comparison& comparison, const ComparedDevice& device) {
  std::vector<const Times*> times;
  for (const ComparedDevice& other : report.devices) {
    const Result* result = correct_result(comparison, other.info.id);
    const bool is_alike = other.info.backend == device.info.backend && other.info.name == device.info.name;
    if (result != nullptr && is_alike && other.run != device.run) times.push_back(&result->kernel);
  }
  std::ranges::sort(times, {}, &Times::median);
  return times.empty() ? nullptr : times[(times.size() - 1) / 2];
}

}  // namespace

std::vector<Straggler> stragglers_in(const Report& report) {
  std::vector<Straggler> stragglers;
  for (const ComparedDevice& device : report.devices) {
    Straggler found{device.info.id};
    for (const Comparison& comparison : report.comparisons) {
      const Result* own = correct_result(comparison, device.info.id);
      const Times* usual = own != nullptr ? usual_time(report, comparison, device) : nullptr;
      if (usual == nullptr) continue;
      ++found.cases;
      const double ratio = own->kernel.median() / usual->median();
      if (!(ratio > straggling_ratio) || is_tie(own->kernel, *usual)) continue;
      ++found.slow_cases;
      if (ratio > found.worst_ratio) found.worst_case = title_of(comparison);
      found.worst_ratio = std::max(found.worst_ratio, ratio);
    }
    if (found.slow_cases > 0) stragglers.push_back(found);
  }
  return stragglers;
}

Report merge(std::span<const Report> reports) {
  Report merged;
  for (const Report& report : reports) {
    require_same_mode(report, reports.front(), "merged with");
    merged.reproducible = report.reproducible;
    const std::size_t first_run = merged.runs.size();
    for (Run run : report.runs) {
      run.name = unused_name(merged.runs, run.name);
      merged.runs.push_back(run);
    }
    const auto new_id = [&](const ComparedDevice& device) {
      return merged.runs.at(first_run + device.run).name + "/" + local_id(device);
    };
    for (ComparedDevice device : report.devices) {
      device.info.id = new_id(device);
      device.run += first_run;
      merged.devices.push_back(device);
    }
    for (const Comparison& comparison : report.comparisons) {
      Comparison& target = counterpart_in(merged, comparison);
      for (Result result : comparison.results) {
        result.device = new_id(device_of(report, result.device));
        target.results.push_back(result);
      }
    }
  }
  return merged;
}

std::vector<Change> changes_since(const Report& baseline, const Report& report, double threshold) {
  require_same_mode(baseline, report, "held against");
  std::vector<Change> changes;
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) {
      const Result* earlier = earlier_result(baseline, comparison, device_of(report, result.device));
      if (earlier == nullptr) continue;
      changes.push_back({comparison.kernel, comparison.name, result.device, earlier->kernel, result.kernel,
                         verdict_on(*earlier, result, threshold)});
    }
  }
  return changes;
}

}  // namespace troika::compare
