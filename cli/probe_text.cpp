#include "cli/probe_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "bench/compare/words.hpp"
#include "cli/output.hpp"

namespace troika::cli {
namespace {

using compare::figure;
using compare::printable;

struct Line {
  std::string name;
  std::string label;
  /// Says what the ratio of `over` to `under` means, with {} for it. Either is `name` if left empty.
  std::string meaning;
  std::string under{};
  std::string over{};
};

struct Section {
  std::string_view group;
  std::string_view title;
  std::vector<Line> lines;
};

std::vector<Line> latency_lines() {
  std::vector<Line> lines{{"latency.l1", "level 1", "the wait for a load from the nearest cache"}};
  for (const int level : {2, 3, 4}) {
    lines.push_back({fmt::format("latency.l{}", level), fmt::format("level {}", level),
                     "a load waits {} times as long as from level 1", "latency.l1"});
  }
  lines.push_back({"latency.memory", "main memory",
                   "a load that misses every cache waits {} times as long as from level 1", "latency.l1"});
  return lines;
}

std::vector<Line> stride_lines() {
  std::vector<Line> lines{{"stride.1", "coalesced", "neighbouring words, so every byte fetched is used"}};
  for (const int stride : {2, 4, 8, 16, 32}) {
    lines.push_back({fmt::format("stride.{}", stride), fmt::format("one word in {}", stride),
                     "a word costs {} times as much as a coalesced one", "", "stride.1"});
  }
  return lines;
}

std::vector<Line> block_lines() {
  std::vector<Line> lines;
  for (int threads = 16; threads <= 1024; threads *= 2) {
    lines.push_back({fmt::format("blocks.{}", threads), fmt::format("{} threads", threads),
                     "{} times the speed of the best block size", "blocks."});
  }
  return lines;
}

std::vector<Section> sections() {
  return {
      {"rate",
       "peak arithmetic, with a multiply-add as two operations",
       {{"rate.f32", "f32", "the most that a kernel can reach without tensor cores"},
        {"rate.f64", "f64", "an operation costs as much as {} in f32", "", "rate.f32"},
        {"rate.i32", "32-bit integers", "an operation costs as much as {} in f32", "", "rate.f32"},
        {"rate.rsqrt", "special function", "a fast 1/sqrt(x) costs as much as {} f32 operations", "",
         "rate.f32"}}},
      {"bandwidth",
       "main memory, in bytes read plus bytes written",
       {{"bandwidth.copy", "copy", "below {} f32 operations a byte, a kernel waits for memory", "",
         "rate.f32"},
        {"bandwidth.queue", "the queue's own copy", "{} times the speed of the fastest copy",
         "bandwidth.copy"},
        {"bandwidth.read", "read", "reading alone moves {} times as many bytes as a copy", "bandwidth.copy"},
        {"bandwidth.write", "write", "writing alone moves {} times as many bytes as a copy",
         "bandwidth.copy"},
        {"bandwidth.bytes", "size of a buffer",
         "the figures are main memory's if this is well past the caches"}}},
      {"onchip",
       "reading a small table again and again",
       {{"onchip.cache", "first-level cache", "cached data arrives {} times as fast as main memory's",
         "bandwidth.read"},
        {"onchip.shared", "shared memory", "{} times as fast as ordinary cached loads", "onchip.cache"},
        {"onchip.constant.same", "constant, one address", "{} times as fast as ordinary cached loads",
         "onchip.cache"},
        {"onchip.constant.different", "constant, 32 addresses",
         "{} times as slow when a warp's threads read different constants", "", "onchip.constant.same"},
        {"onchip.texture", "texture", "{} times as fast as ordinary cached loads", "onchip.cache"}}},
      {"latency", "one load that waits for the one before", latency_lines()},
      {"stride", "coalesced against strided reads, counting only the bytes used", stride_lines()},
      {"banks",
       "reading the columns of a tile in shared memory",
       {{"banks.32x33", "32x33 tile", "padding puts a column's words in different banks"},
        {"banks.32x32", "32x32 tile", "{} times as slow with a whole column in one bank", "",
         "banks.32x33"}}},
      {"divergence",
       "a branch with two equal sides",
       {{"divergence.none", "whole warps agree", "each warp runs one side"},
        {"divergence.split", "neighbours disagree", "{} times as slow when a warp must run both sides", "",
         "divergence.none"}}},
      {"blocks", "copying a word a thread, against the size of a block", block_lines()},
      {"atomics",
       "32-bit integer adds",
       {{"atomics.spread", "a word for each thread", "no two threads meet"},
        {"atomics.contended", "one word for all", "{} times as slow when all threads add to one word", "",
         "atomics.spread"},
        {"atomics.shared", "in shared memory", "{} times as fast as in global memory", "atomics.spread"}}},
      {"launch",
       "a kernel that does next to nothing",
       {{"launch.latency", "launch and wait", "the least that any result takes"},
        {"launch.interval", "each of many queued", "waiting after every launch takes {} times as long", "",
         "launch.latency"},
        {"startup", "start-up", "a new process's first result takes as long as {} later ones",
         "launch.latency"}}},
      {"transfer",
       "between the host and the device",
       {{"transfer.latency", "upload of 4 bytes", "the least that any transfer takes"},
        {"transfer.upload.pageable", "upload, pageable", "an upload takes as long as {} reads on the device",
         "", "bandwidth.read"},
        {"transfer.download.pageable", "download, pageable", "{} times as fast as an upload",
         "transfer.upload.pageable"},
        {"transfer.upload.pinned", "upload, pinned", "pinned memory is {} times as fast as pageable",
         "transfer.upload.pageable"},
        {"transfer.download.pinned", "download, pinned", "pinned memory is {} times as fast as pageable",
         "transfer.download.pageable"},
        {"transfer.duplex", "both ways at once", "{} times an upload alone; 2 is a full overlap, and 1 none",
         "transfer.upload.pinned"}}},
      {"concurrency",
       "kernels of a single block",
       {{"concurrency.1", "on one queue", "the whole device is {} times as fast as one block", "",
         "rate.f32"},
        {"concurrency.4", "on four queues", "{} of the 4 kernels run at once", "concurrency.1"}}},
  };
}

/// A name that ends in a dot stands for the largest of those that it begins.
std::optional<double> value_of(const DeviceProfile& profile, std::string_view name) {
  if (!name.ends_with('.')) return profile.find(name);
  std::optional<double> largest;
  for (const Measurement& measurement : profile.measurements) {
    if (measurement.name.starts_with(name)) largest = std::max(largest.value_or(0), measurement.value);
  }
  return largest;
}

std::string bytes_text(double bytes) { return size_text(static_cast<std::size_t>(std::min(bytes, 1e18))); }

std::string amount_of(const Measurement& measurement) {
  if (measurement.unit == "B") return bytes_text(measurement.value);
  std::string unit = printable(measurement.unit);
  if (unit == "op/s") unit = measurement.name.starts_with("rate.f") ? "FLOP/s" : "OP/s";
  const std::vector<std::string_view> prefixes{"n", "µ", "m", "", "k", "M", "G", "T", "P"};
  const double thousands = std::clamp(std::floor(std::log10(measurement.value * 1.0005) / 3), -3.0, 5.0);
  return fmt::format("{} {}{}", figure(measurement.value / std::pow(1000, thousands)),
                     prefixes[static_cast<std::size_t>(thousands + 3)], unit);
}

std::string row(std::string_view label, std::string_view amount, std::string_view meaning) {
  return fmt::format("  {:<24}{:>13}{}{}\n", label, amount, meaning.empty() ? "" : "  ", meaning);
}

std::string row_of(const DeviceProfile& profile, const Line& line) {
  const auto measurement = std::ranges::find(profile.measurements, line.name, &Measurement::name);
  if (measurement == profile.measurements.end()) {
    const auto omission = std::ranges::find(profile.omissions, line.name, &Omission::name);
    const bool is_spare_level = line.name.starts_with("latency.l") && line.name != "latency.l1";
    if (omission == profile.omissions.end() || is_spare_level) return {};
    return row(line.label, "-", "not measured: " + printable(omission->reason));
  }
  const auto part = [&](const std::string& name) {
    return value_of(profile, name.empty() ? line.name : name);
  };
  const std::optional<double> over = part(line.over);
  const std::optional<double> under = part(line.under);
  const std::string& lacking = over ? line.under : line.over;
  const std::optional<double> capacity = profile.find(line.name + ".bytes");
  return row(capacity ? fmt::format("{}, to {}", line.label, bytes_text(*capacity)) : line.label,
             amount_of(*measurement),
             over && under
                 ? fmt::format(fmt::runtime(line.meaning), figure(std::clamp(*over / *under, 1e-9, 1e12)))
                 : fmt::format("its ratio needs {}", lacking));
}

}  // namespace

std::string heading_of(const DeviceProfile& profile) {
  const DeviceInfo& device = profile.device;
  const std::string when = profile.date.empty() ? "" : ", " + profile.date;
  return printable(fmt::format("{}  {}  ({}{})", device.id, device.name, device.driver, when)) + "\n";
}

std::string text_of(const DeviceProfile& profile, std::string_view group) {
  if (group == "operations" && !profile.timings.empty())
    return fmt::format("\noperations: {} timings, from which predictions are made\n", profile.timings.size());
  for (const Section& section : sections()) {
    if (section.group != group) continue;
    std::string rows;
    for (const Line& line : section.lines) rows += row_of(profile, line);
    if (!rows.empty()) return fmt::format("\n{}: {}\n{}", group, section.title, rows);
  }
  return {};
}

std::string text_of_others(const DeviceProfile& profile) {
  std::vector<Measurement> others = profile.measurements;
  std::erase_if(others,
                [](const Measurement& other) { return other.name.find(".at.") != std::string::npos; });
  for (const Section& section : sections()) {
    for (const Line& line : section.lines) {
      std::erase_if(others, [&](const Measurement& other) {
        return other.name == line.name || other.name == line.name + ".bytes";
      });
    }
  }
  std::string text = others.empty() ? "" : "\nother measurements\n";
  for (const Measurement& other : others) text += row(printable(other.name), amount_of(other), "");
  return text;
}

}  // namespace troika::cli
