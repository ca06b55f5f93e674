#include "bench/sweep.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "bench/timing.hpp"

namespace troika::bench {
namespace {

constexpr int case_count = 30;

/// The cases that have one geometric mean.
struct Series {
  std::string stem;  ///< With which their names start.
  std::vector<std::string> sizes;
  std::vector<std::string_view> targets{};
};

/// As in "300x4000x77-tn".
std::vector<std::string> matmul_sizes() {
  constexpr unsigned least = 64;
  constexpr unsigned most = 8192;
  constexpr std::array layouts{"", "-nt", "-tn", "-tt"};
  std::mt19937 random{1};  // The standard fixes its values, but not those of its distributions.
  std::vector<std::string> names(case_count);
  for (std::string& name : names) {
    for (const char* separator : {"", "x", "x"}) {
      name += fmt::format("{}{}", separator, least + random() % (most - least + 1));
    }
    name += layouts[random() % layouts.size()];
  }
  return names;
}

/// As in "4711-batch445": two lengths from each octave between 2^5 and 2^20, in batches of up to `points`.
std::vector<std::string> fft_sizes(unsigned points) {
  std::mt19937 random{1};
  std::vector<std::string> names(case_count);
  for (int i = 0; i < case_count; ++i) {
    const unsigned least = 32U << i / 2;
    const auto length = least + random() % least;
    names[i] = fmt::format("{}-batch{}", length, points / length);
  }
  return names;
}

std::vector<Series> all_series() {
  return {{"matmul/f32", matmul_sizes()},
          {"matmul/bf16", matmul_sizes()},
          {"fft/c32", fft_sizes(1U << 24), {"cuda", "opencl-gpu"}},
          {"fft/c32", fft_sizes(1U << 21), {"cpu", "opencl-cpu"}}};
}

/// The times of one case, by DEVICE/IMPLEMENTATION.
std::map<std::string, double> times_of(const std::map<std::string, double>& times, const std::string& name) {
  std::map<std::string, double> found;
  for (const auto& [benchmark, seconds] : times) {
    if (benchmark.starts_with(name + "/")) found[benchmark.substr(name.size() + 1)] = seconds;
  }
  return found;
}

/// Troika is held against the peers on its device, and with OpenCL against those of the same hardware too.
bool are_rivals(std::string_view ours, std::string_view peer) {
  const auto is_ours = [](std::string_view name) { return name.find("/troika") != std::string_view::npos; };
  if (!is_ours(ours) || is_ours(peer) || peer.ends_with("/copy")) return false;
  const std::string_view device = ours.substr(0, ours.find('/') + 1);
  return peer.starts_with(device) || (device == "opencl-gpu/" && peer.starts_with("cuda/")) ||
         (device == "opencl-cpu/" && peer.starts_with("cpu/"));
}

struct Ratios {
  int count = 0;
  double sum_of_logs = 0;
  double worst = INFINITY;
  std::string worst_size;

  void add(double ratio, const std::string& size) {
    ++count;
    sum_of_logs += std::log(ratio);
    if (ratio >= worst) return;
    worst = ratio;
    worst_size = size;
  }
};

}  // namespace

std::vector<Entry> sweep_cases() {
  std::vector<Entry> entries;
  for (const Series& series : all_series()) {
    for (const std::string& size : series.sizes)
      entries.push_back({series.stem + "-" + size, series.targets});
  }
  return entries;
}

std::string sweep_summary() {
  const std::map<std::string, double> all_times = median_times();
  std::string rows;
  for (const Series& series : all_series()) {
    std::map<std::pair<std::string, std::string>, Ratios> pairs;
    for (const std::string& size : series.sizes) {
      const std::map<std::string, double> times = times_of(all_times, series.stem + "-" + size);
      for (const auto& [ours, our_time] : times) {
        for (const auto& [peer, peer_time] : times) {
          if (are_rivals(ours, peer)) pairs[{ours, peer}].add(peer_time / our_time, size);
        }
      }
    }
    for (const auto& [names, ratios] : pairs) {
      rows += fmt::format("{:11} {:44} {:19} {:3}/{} {:8.3f} {:6.3f}  {}\n", series.stem, names.first,
                          names.second, ratios.count, case_count, std::exp(ratios.sum_of_logs / ratios.count),
                          ratios.worst, ratios.worst_size);
    }
  }
  if (rows.empty()) return "No case of the sweep was timed for both Troika and a peer.\n";
  return fmt::format("\n{:11} {:44} {:19}  Cases  Geomean  Worst  At\n{}", "Series", "Speed of", "Over",
                     rows);
}

}  // namespace troika::bench
