#include "bench/sweep.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <map>
#include <random>

#include "bench/timing.hpp"

namespace troika::bench {
namespace {

constexpr std::array types{"f32", "bf16"};
constexpr int shape_count = 30;

/// As in "300x4000x77-tn".
std::vector<std::string> shapes() {
  constexpr unsigned least = 64;
  constexpr unsigned most = 8192;
  constexpr std::array layouts{"", "-nt", "-tn", "-tt"};
  std::mt19937 random{1};  // The standard fixes its values, but not those of its distributions.
  std::vector<std::string> names(shape_count);
  for (std::string& name : names) {
    for (const char* separator : {"", "x", "x"}) {
      name += fmt::format("{}{}", separator, least + random() % (most - least + 1));
    }
    name += layouts[random() % layouts.size()];
  }
  return names;
}

std::string case_name(std::string_view type, std::string_view shape) {
  return fmt::format("matmul/{}-{}", type, shape);
}

/// The times of one case, by DEVICE/IMPLEMENTATION.
std::map<std::string, double> times_of(const std::map<std::string, double>& times, const std::string& name) {
  std::map<std::string, double> found;
  for (const auto& [benchmark, seconds] : times) {
    if (benchmark.starts_with(name + "/")) found[benchmark.substr(name.size() + 1)] = seconds;
  }
  return found;
}

/// Troika is held against the peers on its device, and on an OpenCL GPU against CUDA's too.
bool are_rivals(std::string_view ours, std::string_view peer) {
  if (ours.find("/troika") == std::string_view::npos || peer.find("/troika") != std::string_view::npos) {
    return false;
  }
  const std::string_view device = ours.substr(0, ours.find('/') + 1);
  return peer.starts_with(device) || (device == "opencl-gpu/" && peer.starts_with("cuda/"));
}

struct Ratios {
  int count = 0;
  double sum_of_logs = 0;
  double worst = INFINITY;
  std::string worst_shape;

  void add(double ratio, const std::string& shape) {
    ++count;
    sum_of_logs += std::log(ratio);
    if (ratio >= worst) return;
    worst = ratio;
    worst_shape = shape;
  }
};

}  // namespace

std::vector<std::string> sweep_cases() {
  std::vector<std::string> names;
  for (const char* type : types) {
    for (const std::string& shape : shapes()) names.push_back(case_name(type, shape));
  }
  return names;
}

std::string sweep_summary() {
  const std::map<std::string, double> all_times = median_times();
  std::string rows;
  for (const char* type : types) {
    std::map<std::pair<std::string, std::string>, Ratios> pairs;
    for (const std::string& shape : shapes()) {
      const std::map<std::string, double> times = times_of(all_times, case_name(type, shape));
      for (const auto& [ours, our_time] : times) {
        for (const auto& [peer, peer_time] : times) {
          if (are_rivals(ours, peer)) pairs[{ours, peer}].add(peer_time / our_time, shape);
        }
      }
    }
    for (const auto& [names, ratios] : pairs) {
      rows += fmt::format("{:5} {:44} {:19} {:3}/{} {:8.3f} {:6.3f}  {}\n", type, names.first, names.second,
                          ratios.count, shape_count, std::exp(ratios.sum_of_logs / ratios.count),
                          ratios.worst, ratios.worst_shape);
    }
  }
  if (rows.empty()) return "No case of the sweep was timed for both Troika and a peer.\n";
  return fmt::format("\n{:5} {:44} {:19} Shapes  Geomean  Worst  At\n{}", "Type", "Speed of", "Over", rows);
}

}  // namespace troika::bench
