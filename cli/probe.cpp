#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <limits>

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/probe_text.hpp"
#include "cli/words.hpp"
#include "io/atomic_file.hpp"
#include "troika/copy.hpp"

namespace troika::cli {
namespace {

/// In the order that they are measured.
std::vector<std::string> chosen_groups(const ProbeArguments& arguments) {
  std::vector<std::string> groups = probe_groups();
  for (const std::string& name : arguments.groups) {
    if (std::ranges::count(groups, name) == 0)
      refuse(fmt::format("'{}' is not a group; choose from {}", name, fmt::join(groups, ", ")));
  }
  if (!arguments.groups.empty())
    std::erase_if(groups,
                  [&](const std::string& name) { return std::ranges::count(arguments.groups, name) == 0; });
  return groups;
}

// ---- Start-up, which only a process that has loaded no driver can time

void print_startup(const std::string& spec) {
  const std::vector<std::int32_t> given{1, 2, 3};
  const auto start = std::chrono::steady_clock::now();
  const Queue queue{open_device(spec)};
  const Array converted{queue.device(), Type::f32, {given.size()}};
  copy(queue, queue.upload(given), converted);
  const std::vector<float> found = queue.download<float>(converted);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  if (found != std::vector<float>{1, 2, 3})
    throw Error{ErrorCode::driver_failed, spec + " gave a wrong result"};
  print(fmt::format("{}\n", taken.count()));
}

/// The better of two new processes, since the first may have to fill the program cache.
double time_startup(const DeviceInfo& device) {
  const std::string command = fmt::format("/proc/{}/exe probe --startup {}", getpid(), device.id);
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < 2; ++run) {
    std::FILE* child = popen(command.c_str(), "re");
    double seconds = 0;
    const bool has_answer = child != nullptr && std::fscanf(child, "%lf", &seconds) == 1;
    if (child != nullptr) pclose(child);
    if (!has_answer) throw Error{ErrorCode::driver_failed, "a new process could not open the device"};
    best = std::min(best, seconds);
  }
  return best;
}

// ---- Measuring

/// Prints each group as it ends. A failure costs only its own group, unless the device is lost.
class Prober {
 public:
  Prober(std::vector<std::string> groups, double seconds) : groups_{std::move(groups)}, seconds_{seconds} {}

  [[nodiscard]] DeviceProfile measure(const DeviceInfo& info) {
    DeviceProfile profile{.device = info};
    print(heading_of(profile));
    // This comes before the device is opened here, which would make it quicker to open elsewhere.
    std::vector<Measurement> startup;
    if (std::ranges::count(groups_, "launch") > 0)
      attempt(info, "startup", [&] { startup.push_back({"startup", time_startup(info), "s"}); });

    std::optional<Device> device;
    attempt(info, "opening", [&] { device = open_device(info.id); });
    if (!device) return profile;
    for (const std::string& group : groups_) {
      std::fflush(stdout);
      const bool can_go_on = attempt(info, group, [&] {
        const DeviceProfile part = probe(*device, {.groups = {group}, .seconds = seconds_});
        profile.date = part.date;
        append(profile.measurements, part.measurements);
        append(profile.timings, part.timings);
        append(profile.omissions, part.omissions);
        if (group == "launch") append(profile.measurements, startup);
        print(text_of(profile, group));
      });
      if (!can_go_on) break;
    }
    return profile;
  }

  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  template <typename T>
  static void append(std::vector<T>& all, const std::vector<T>& more) {
    all.insert(all.end(), more.begin(), more.end());
  }

  /// Reports a failure. Returns whether the device can still be used.
  bool attempt(const DeviceInfo& device, std::string_view step, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      note(fmt::format("{}: {} failed: {}", device.id, step, error.what()));
      has_failed_ = true;
      return error.code() != ErrorCode::device_lost;
    }
  }

  std::vector<std::string> groups_;
  double seconds_;
  bool has_failed_ = false;
};

int measure(const ProbeArguments& arguments, const std::vector<std::string>& groups) {
  const auto seconds = parse_number<double>("--seconds", arguments.seconds);
  if (!std::isfinite(seconds) || seconds <= 0)
    refuse("--seconds must be more than 0, not " + arguments.seconds);
  static_cast<void>(stored_profile({}));  // A file that cannot be used is refused before any time is spent.

  Prober prober{groups, seconds};
  std::vector<DeviceProfile> profiles;
  bool is_lost = false;
  const auto keep = [&](const std::function<void()>& write) {
    try {
      write();
    } catch (const Error& error) {
      note(error.what());
      is_lost = true;
    }
  };
  for (const DeviceInfo& device : chosen_devices(arguments.backends)) {
    const DeviceProfile profile = prober.measure(device);
    print("\n");
    if (profile.date.empty()) continue;
    profiles.push_back(profile);
    // After each device, so that an interrupted run keeps what it found.
    if (!arguments.output.empty()) keep([&] { save_profiles(arguments.output, profiles); });
    if (!profile_path().empty()) keep([&] { store_profile(profile); });
  }
  if (!is_lost && !profiles.empty() && !profile_path().empty())
    print(fmt::format("Stored in {}\n", profile_path()));
  return prober.has_failed() || is_lost ? 1 : 0;
}

// ---- Showing

std::vector<DeviceProfile> stored_profiles(const ProbeArguments& arguments) {
  if (profile_path().empty())
    refuse("profiles are off, or there is no home folder; name a file in TROIKA_PROFILE_FILE");
  std::vector<DeviceProfile> profiles;
  for (const DeviceInfo& device : chosen_devices(arguments.backends)) {
    if (std::optional<DeviceProfile> profile = stored_profile(device)) {
      profiles.push_back(*std::move(profile));
    } else {
      note(fmt::format("nothing is stored for {}; run troika probe -b {}", device.id, device.id));
    }
  }
  return profiles;
}

void show(const ProbeArguments& arguments, const std::vector<std::string>& groups) {
  const std::vector<DeviceProfile> profiles =
      arguments.show ? stored_profiles(arguments) : load_profiles(arguments.load);
  if (profiles.empty() && !arguments.show) note("the file has no device that this release knows");
  if (!arguments.output.empty()) {
    if (profiles.empty()) refuse("there is no profile to write to " + arguments.output);
    save_profiles(arguments.output, profiles);
  }
  for (const DeviceProfile& profile : profiles) {
    print(fmt::format("{}{}", &profile == profiles.data() ? "" : "\n", heading_of(profile)));
    for (const std::string& group : groups) print(text_of(profile, group));
    if (arguments.groups.empty()) print(text_of_others(profile));
  }
}

}  // namespace

int run_probe(const ProbeArguments& arguments) {
  const std::vector<std::string> groups = chosen_groups(arguments);
  if (!arguments.output.empty()) io::check_writable(arguments.output);
  if (!arguments.startup.empty()) {
    print_startup(arguments.startup);
  } else if (arguments.show || !arguments.load.empty()) {
    show(arguments, groups);
  } else {
    return measure(arguments, groups);
  }
  return 0;
}

}  // namespace troika::cli
