#include "cli/compare.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "bench/compare/cases.hpp"
#include "bench/compare/report.hpp"
#include "cli/output.hpp"
#include "io/atomic_file.hpp"

namespace troika::cli {
namespace {

/// Replaces the last line, on a terminal alone.
void show_progress(std::string_view text) {
  if (isatty(STDERR_FILENO) != 0) fmt::print(stderr, "\r\033[K{}", text);
}

}  // namespace

int run_compare(const CompareArguments& arguments) {
  const std::vector<compare::Case> cases = compare::standard_cases(arguments.kernels);
  if (!arguments.json_path.empty()) io::check_writable(arguments.json_path);

  std::vector<Device> named;  // Held, so that none is opened twice.
  DeviceList machine = arguments.backends.empty() ? list_devices() : DeviceList{};
  for (const std::string& spec : arguments.backends) {
    const Device device = open_device(spec);
    if (std::ranges::count(named, device) > 0) continue;
    named.push_back(device);
    machine.devices.push_back(device.info());
  }
  for (const UnavailableBackend& absent : machine.unavailable) {
    fmt::print(stderr, "troika: {} is unavailable: {}\n", name_of(absent.backend), absent.reason);
  }

  const compare::Report report =
      compare::run_cases(cases, machine, [](const compare::Case& subject, const DeviceInfo& info) {
        show_progress(fmt::format("Running {} on {}...", subject.kernel, info.id));
      });
  show_progress("");
  print(compare::to_table(report));

  if (!arguments.json_path.empty()) {
    io::AtomicFile file{arguments.json_path};
    file.write(compare::to_json(report));
    file.commit();
  }
  return compare::all_ok(report) ? 0 : 1;
}

}  // namespace troika::cli
