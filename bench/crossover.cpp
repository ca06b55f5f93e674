#include "bench/crossover.hpp"

#include <fmt/core.h>

#include <map>

#include "bench/timing.hpp"

namespace troika::bench {
namespace {

/// Filters of one kind, in ascending size.
std::vector<std::string> filters(bool separable) {
  std::vector<std::string> names;
  if (separable) {
    for (const int side : {31, 47, 63, 95, 127, 191, 255, 383, 511})
      names.push_back(fmt::format("separable{}", side));
  } else {
    for (const int side : {7, 9, 11, 13, 15, 19, 23, 27, 31, 47, 63})
      names.push_back(fmt::format("{0}x{0}", side));
  }
  return names;
}

std::string case_name(std::string_view filter) { return fmt::format("convolve/f32-{}-4096", filter); }

std::string rows_of(const std::map<std::string, double>& times, std::string_view device, bool separable) {
  std::string rows;
  std::string crossover;
  for (const std::string& filter : filters(separable)) {
    const auto milliseconds = [&](std::string_view implementation) {
      const auto found = times.find(fmt::format("{}/{}/{}", case_name(filter), device, implementation));
      return found == times.end() ? 0 : 1e3 * found->second;
    };
    const double direct = milliseconds("troika-direct");
    const double fft = milliseconds("troika-fft");
    const double automatic = milliseconds("troika");
    if (direct == 0 || fft == 0) continue;
    rows += fmt::format("{:11} {:13} {:10.3f} {:10.3f} {:>10}\n", device, filter, direct, fft,
                        automatic == 0 ? "" : fmt::format("{:.3f}", automatic));
    if (direct <= fft) {
      crossover.clear();
    } else if (crossover.empty()) {
      crossover = filter;
    }
  }
  if (rows.empty()) return rows;
  if (crossover.empty()) return rows + "The direct method is the faster at the largest of these.\n\n";
  return rows + fmt::format("The FFT is the faster from {} on.\n\n", crossover);
}

}  // namespace

std::vector<Entry> crossover_cases() {
  std::vector<Entry> entries;
  for (const bool separable : {false, true}) {
    for (const std::string& filter : filters(separable)) entries.push_back({case_name(filter)});
  }
  return entries;
}

std::string crossover_summary() {
  const std::map<std::string, double> times = median_times();
  std::string rows;
  for (const char* device : {"cuda", "opencl-gpu", "opencl-cpu", "cpu"}) {
    for (const bool separable : {false, true}) rows += rows_of(times, device, separable);
  }
  if (rows.empty()) return "No case of the crossover was timed by both methods.\n";
  return fmt::format("\n{:11} {:13} {:>10} {:>10} {:>10}\n{}", "Device", "Filter", "Direct, ms", "FFT, ms",
                     "Automatic", rows);
}

}  // namespace troika::bench
