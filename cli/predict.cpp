#include "troika/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/compare/cases.hpp"
#include "bench/compare/measure.hpp"
#include "bench/compare/run.hpp"
#include "bench/compare/words.hpp"
#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

using compare::Row;
using compare::time_text;

std::vector<DeviceProfile> chosen_profiles(const PredictArguments& arguments) {
  std::vector<DeviceProfile> profiles;
  for (const std::string& path : arguments.profiles) {
    const std::vector<DeviceProfile> loaded = load_profiles(path);
    if (loaded.empty()) refuse(fmt::format("'{}' has no device that this release knows", path));
    profiles.insert(profiles.end(), loaded.begin(), loaded.end());
  }
  if (!profiles.empty()) return profiles;
  for (const DeviceInfo& device : chosen_devices(arguments.backends)) profiles.push_back(profile_of(device));
  return profiles;
}

compare::Case stated_case(const PredictArguments& arguments) {
  const auto amount = [](const std::string& option, const std::string& text) {
    return text.empty() ? 0 : parse_number<double>(option, text);
  };
  return {
      .kernel = "stated",
      .name = "work",
      .work = {.flops = amount("--flops", arguments.flops),
               .bytes = amount("--bytes", arguments.bytes),
               .input_bytes = amount("--input-bytes", arguments.input_bytes),
               .output_bytes = amount("--output-bytes", arguments.output_bytes),
               .type = arguments.type.empty() ? Type::f32 : parse_floating_type("--type", arguments.type)}};
}

std::vector<compare::Case> chosen_cases(const PredictArguments& arguments) {
  const bool is_stated = !arguments.flops.empty() || !arguments.bytes.empty();
  if (is_stated == !arguments.cases.empty()) {
    refuse("name cases, such as matmul/f32-4096, or else state the work with --flops and --bytes");
  }
  if (is_stated) return {stated_case(arguments)};
  return compare::select_cases({.names = arguments.cases});
}

std::string models_text(const std::vector<DeviceProfile>& profiles) {
  std::vector<Row> rows{{"Device", "Name", "Multiprocessors", "q_max", "q_warp", "M_s", "S", "K"}};
  for (const DeviceProfile& profile : profiles) {
    const DeviceModel model = model_of(profile);
    rows.push_back({compare::printable(profile.device.id), compare::printable(profile.device.name),
                    fmt::to_string(model.multiprocessors), fmt::to_string(model.processors),
                    fmt::to_string(model.warp_width), size_text(model.shared_bytes),
                    compare::figure(model.speed / 1e9) + " Gop/s", compare::figure(model.access_cost)});
  }
  return compare::aligned(rows, 2);
}

std::string part_text(double seconds) { return seconds > 0 ? time_text(seconds) : "-"; }

Row prediction_row(const DeviceProfile& profile, const Prediction& p, bool is_fastest) {
  const std::string device = compare::printable(profile.device.id) + (is_fastest ? " *" : "");
  if (!p.obstacle.empty()) return {fmt::format("{} cannot: {}", device, p.obstacle)};
  return {device,
          std::string{name_of(p.bottleneck)},
          p.is_calibrated                 ? "timed"
          : model_of(profile).is_measured ? "probed"
                                          : "estimate",
          time_text(p.seconds),
          part_text(p.startup_seconds),
          part_text(p.transfer_seconds),
          part_text(p.kernel_seconds),
          part_text(p.arithmetic_seconds),
          part_text(p.memory_seconds),
          part_text(p.launch_seconds)};
}

std::string predictions_text(const std::vector<DeviceProfile>& profiles,
                             const std::vector<compare::Case>& cases, const PredictOptions& options) {
  std::vector<Row> rows{{"Device", "Bound by", "Basis", "Total", "Startup", "Transfers", "Kernel",
                         "Arithmetic", "Memory", "Launches"}};
  for (const compare::Case& subject : cases) {
    rows.push_back({subject.kernel + " " + subject.name});
    std::vector<Prediction> predictions;
    predictions.reserve(profiles.size());
    for (const DeviceProfile& profile : profiles)
      predictions.push_back(predict(profile, subject.work, options));
    const bool any_can =
        std::ranges::any_of(predictions, [](const Prediction& p) { return p.obstacle.empty(); });
    const std::size_t fastest = any_can ? choose_profile(profiles, subject.work, options) : profiles.size();
    for (std::size_t i = 0; i < profiles.size(); ++i) {
      rows.push_back(prediction_row(profiles[i], predictions[i], i == fastest));
    }
  }
  return compare::aligned(rows, 3) +
         "\n* The fastest. The last three columns are an ideal kernel's parts, of which the first two "
         "overlap.\n";
}

/// Many calls on a device that holds the data, as a comparison times them.
constexpr PredictOptions resident{.transfers = false, .startup = false, .calls = 1000};
/// One call, from the host's memory and back.
constexpr PredictOptions from_host{.startup = false};

/// How often `choose_profile` takes a device that is measured to be nearly the fastest.
struct Picks {
  int count = 0;
  int good = 0;

  void add(std::size_t pick, const std::vector<double>& seconds) {
    ++count;
    if (seconds[pick] <= 1.1 * std::ranges::min(seconds)) ++good;
  }
};

/// Runs the cases, and holds the model against them. Returns whether all were correct.
bool print_errors(const std::vector<DeviceProfile>& profiles, const std::vector<compare::Case>& cases) {
  compare::Options options{.seconds = 0.5, .probe = false};
  for (const DeviceProfile& profile : profiles) options.devices.push_back(profile.device.id);
  const compare::Report report = compare::run_cases(cases, options);

  std::vector<Row> rows{{"Case", "Device", "Predicted", "Measured", "Error", "With transfers", "Measured"}};
  std::vector<double> errors;
  Picks by_kernel;
  Picks with_transfers;
  for (const compare::Comparison& comparison : report.comparisons) {
    std::vector<DeviceProfile> rivals;
    std::vector<double> kernel_seconds;
    std::vector<double> whole_seconds;
    for (const compare::Result& result : comparison.results) {
      if (result.status != compare::Status::ok) continue;
      const auto index = std::ranges::find(options.devices, result.device) - options.devices.begin();
      const DeviceProfile& profile = rivals.emplace_back(profiles[index]);
      const double predicted = predict(profile, comparison.work, resident).seconds / resident.calls;
      const double measured = kernel_seconds.emplace_back(result.kernel.median());
      whole_seconds.push_back(result.with_transfers.samples.empty() ? measured
                                                                    : result.with_transfers.median());
      errors.push_back(std::abs(predicted / measured - 1));
      rows.push_back({comparison.kernel + " " + comparison.name, result.device, time_text(predicted),
                      time_text(measured), fmt::format("{:+.0f}%", 100 * (predicted / measured - 1)),
                      time_text(predict(profile, comparison.work, from_host).seconds),
                      time_text(whole_seconds.back())});
    }
    if (rivals.size() < 2) continue;
    by_kernel.add(choose_profile(rivals, comparison.work, resident), kernel_seconds);
    with_transfers.add(choose_profile(rivals, comparison.work, from_host), whole_seconds);
  }

  print(fmt::format("\n{}\n", compare::aligned(rows, 2)));
  if (!errors.empty()) {
    print(fmt::format("The median error of {} kernel times is {:.0f}%.\n", errors.size(),
                      100 * compare::median(errors)));
  }
  if (by_kernel.count > 0) {
    print(fmt::format("The pick is within 10% of the fastest in {} of {} cases, and with transfers in {}.\n",
                      by_kernel.good, by_kernel.count, with_transfers.good));
  }
  for (const std::string& trouble : compare::troubles_in(report)) note(trouble);
  return compare::passed(report);
}

}  // namespace

int run_predict(const PredictArguments& arguments) {
  const PredictOptions options{.transfers = !arguments.no_transfers,
                               .startup = !arguments.no_startup,
                               .calls = parse_number<std::int64_t>("--calls", arguments.calls)};
  const std::vector<compare::Case> cases = chosen_cases(arguments);
  const std::vector<DeviceProfile> profiles = chosen_profiles(arguments);
  const std::string predictions = predictions_text(profiles, cases, options);
  print(models_text(profiles) + "\n" + predictions);
  return !arguments.measure || print_errors(profiles, cases) ? 0 : 1;
}

}  // namespace troika::cli
