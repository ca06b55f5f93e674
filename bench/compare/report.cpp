#include "bench/compare/report.hpp"

#include <algorithm>
#include <map>

#include "bench/compare/measure.hpp"

namespace troika::compare {
namespace {

/// What keeps a whole comparison under a minute on two cores.
constexpr double seconds_each = 2.5;

Result check_and_time(const Queue& queue, const Case& subject, const Data& data) {
  const Operands operands = make_operands(queue, subject, data);
  const Call call = [&] { subject.run(queue, operands); };
  const double error = check(queue, call, operands.output, data.expected);
  if (error <= subject.error_bound) {
    return {.status = Status::ok, .error = error, .times = sample_times(queue, call, seconds_each)};
  }
  return {.status = Status::wrong, .error = error, .message = why_wrong(error, subject)};
}

}  // namespace

Report run_cases(const std::vector<Case>& cases, const DeviceList& machine, const Progress& progress) {
  Report report{.machine = machine};
  std::map<std::string, Device> open;  // Opening a GPU takes longer than a case, so each stays open.
  for (const Case& subject : cases) {
    const Data data = subject.make_data();
    Comparison comparison{.subject = subject};
    for (const DeviceInfo& info : machine.devices) {
      if (progress) progress(subject, info);
      Result result;
      try {
        const Device& device = open.emplace(info.id, open_device(info.id)).first->second;
        result = check_and_time(Queue{device}, subject, data);
        device.trim();  // The next device may share this one's memory.
      } catch (const std::exception& failure) {
        result = {.status = Status::failed, .message = failure.what()};
      }
      result.device = info.id;
      comparison.results.push_back(result);
    }
    report.comparisons.push_back(comparison);
  }
  return report;
}

bool all_ok(const Report& report) {
  return std::ranges::all_of(report.comparisons, [](const Comparison& comparison) {
    return std::ranges::all_of(comparison.results,
                               [](const Result& result) { return result.status == Status::ok; });
  });
}

std::optional<double> speedup(const Comparison& comparison, const Result& result) {
  const auto cpu = std::ranges::find(comparison.results, "cpu:0", &Result::device);
  if (cpu == comparison.results.end() || cpu->status != Status::ok || result.status != Status::ok) return {};
  return median(cpu->times) / median(result.times);
}

}  // namespace troika::compare
