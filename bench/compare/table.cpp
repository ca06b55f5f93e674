#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/compare/measure.hpp"
#include "bench/compare/report.hpp"

namespace troika::compare {
namespace {

using Row = std::vector<std::string>;

/// At least three significant digits, and never an exponent.
std::string figure(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

Row result_row(const Comparison& comparison, const Result& result) {
  const Case& subject = comparison.subject;
  const std::string name = &result == &comparison.results.front() ? subject.kernel + " " + subject.name : "";
  if (result.status == Status::failed) return {name, result.device, "FAILED", "-", "-", "-"};
  const std::string error = fmt::format("{:.1e}", result.error);
  if (result.status == Status::wrong) return {name, result.device, "WRONG", "-", "-", error};

  const double seconds = median(result.times);
  const std::string rate = subject.rate == Rate::flops
                               ? figure(subject.work.flops / seconds / 1e9) + " GFLOP/s"
                               : figure(subject.work.bytes / seconds / 1e9) + " GB/s";
  const std::optional<double> ratio = speedup(comparison, result);
  return {name, result.device, figure(seconds * 1e3) + " ms", rate, ratio ? figure(*ratio) + "x" : "-",
          error};
}

/// The first `text_columns` are aligned left, and the others right.
std::string align(const std::vector<Row>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      line += (i < text_columns ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

}  // namespace

std::string to_table(const Report& report) {
  std::vector<Row> devices{{"Device", "Name", "Driver"}};
  for (const DeviceInfo& info : report.machine.devices) devices.push_back({info.id, info.name, info.driver});

  std::vector<Row> rows{{"Case", "Device", "Time", "Speed", "vs CPU", "Error"}};
  std::string notes;
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) {
      rows.push_back(result_row(comparison, result));
      if (result.status == Status::ok) continue;
      notes += fmt::format("{} on {} {}: {}\n", comparison.subject.kernel, result.device,
                           result.status == Status::wrong ? "is wrong" : "failed", result.message);
    }
  }
  return align(devices, 3) + '\n' + align(rows, 2) + (notes.empty() ? "" : '\n' + notes);
}

}  // namespace troika::compare
