#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/tune/tuner.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

Device chosen_device(const TuneArguments& arguments) {
  return open_device(arguments.backend.empty() ? "auto" : arguments.backend);
}

/// A line for each entry under one of Troika's names that no operation would take.
std::string ignored_among(const std::vector<TuningEntry>& entries, const DeviceInfo& device) {
  if (entries.empty()) return {};
  const std::vector<tune::Target> targets = tune::targets_for(open_device(device.id), {}, {});
  std::string text;
  for (const TuningEntry& entry : entries) {
    const auto takes_it = [&](const tune::Target& target) {
      return target.operation == entry.operation && target.problem_class == entry.problem_class &&
             std::ranges::count(target.variants, entry.variant) > 0;
    };
    if (entry.operation.find('.') != std::string::npos || std::ranges::any_of(targets, takes_it)) continue;
    text += fmt::format("Ignored, since this release has no such class or variant here: {} {} {}\n",
                        entry.operation, entry.problem_class, entry.variant);
  }
  return text;
}

void show(const TuneArguments& arguments) {
  const std::vector<DeviceInfo> devices =
      arguments.backend.empty() ? list_devices().devices : std::vector{chosen_device(arguments).info()};
  std::string text = fmt::format("Tuning file: {}\n", tuning_path());
  for (const DeviceInfo& device : devices) {
    std::vector<TuningEntry> entries = list_tuning(device);
    std::erase_if(entries, [&](const TuningEntry& entry) {
      return !arguments.operations.empty() && std::ranges::count(arguments.operations, entry.operation) == 0;
    });
    text += fmt::format("\n{}  {}\n{}", device.id, device.name,
                        entries.empty() ? "Nothing is stored.\n" : tune::to_table(entries));
    text += ignored_among(entries, device);
  }
  print(text);
}

void clear(const TuneArguments& arguments) {
  const DeviceInfo device = chosen_device(arguments).info();
  std::size_t removed = arguments.operations.empty() ? clear_tuning(device) : 0;
  for (const std::string& operation : arguments.operations) removed += clear_tuning(device, operation);
  print(fmt::format("Removed {} {} of {} ({}) from {}\n", removed, removed == 1 ? "entry" : "entries",
                    device.id, device.name, tuning_path()));
}

int measure(const TuneArguments& arguments) {
  const double start = tune::steady_seconds();
  tune::check_operations(arguments.operations);
  const auto seconds = parse_number<double>("--seconds", arguments.seconds);
  if (!std::isfinite(seconds) || seconds <= 0)
    refuse("--seconds must be more than 0, not " + arguments.seconds);
  std::optional<Type> type;
  if (!arguments.type.empty()) type = parse_floating_type("--type", arguments.type);

  const Queue queue{chosen_device(arguments)};
  const DeviceInfo& device = queue.device().info();
  static_cast<void>(list_tuning(device));  // A file that cannot be used is refused before any time is spent.
  const std::vector<tune::Target> targets = tune::targets_for(queue.device(), arguments.operations, type);
  if (targets.empty()) refuse(fmt::format("{} has nothing to tune for {}", device.id, arguments.type));

  const auto elapsed = [&] { return tune::steady_seconds() - start; };
  const auto on_start = [&](const tune::Target& target) {
    note(fmt::format("{:.1f} of {} s: {} {}, {} variant(s)", elapsed(), seconds, target.operation,
                     target.problem_class, target.variants.size()));
  };
  const std::vector<tune::Result> results =
      tune::tune(queue, targets, {.seconds = seconds - elapsed(), .on_start = on_start});
  print(fmt::format("Tuning file: {}\n\n{}  {}\n{}", tuning_path(), device.id, device.name,
                    tune::to_table(results)));

  if (const auto late = std::ranges::count(results, tune::Verdict::out_of_time, &tune::Result::verdict);
      late > 0) {
    note(fmt::format("{} of {} classes did not fit in {} s; give more --seconds, or one --type", late,
                     results.size(), seconds));
  }
  return std::ranges::all_of(results,
                             [](const tune::Result& result) {
                               return result.faults.empty() && result.verdict != tune::Verdict::device_lost;
                             })
             ? 0
             : 1;
}

}  // namespace

int run_tune(const TuneArguments& arguments) {
  if (tuning_path().empty())
    refuse("tuning is off, or there is no home folder; name a file in TROIKA_TUNING_FILE");
  if (std::ranges::count(arguments.operations, "") > 0) refuse("an OPERATION is empty");
  if (!arguments.show && !arguments.clear) return measure(arguments);
  arguments.show ? show(arguments) : clear(arguments);
  return 0;
}

}  // namespace troika::cli
