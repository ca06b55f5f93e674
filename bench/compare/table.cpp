// Reports for a terminal, and for a spreadsheet.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bench/compare/words.hpp"

namespace troika::compare {
namespace {

/// In characters of UTF-8.
std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string paragraph(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += printable(line) + '\n';
  return text.empty() ? text : '\n' + text;
}

/// Quoted. A spreadsheet takes a cell that starts with one of a few signs for a formula, even in quotes or
/// after spaces, but not after an apostrophe.
std::string csv_text(std::string_view text) {
  const std::string plain = printable(text);
  const std::size_t start = plain.find_first_not_of(' ');
  std::string cell = start != std::string::npos && plain.find_first_of("=+-@") == start ? "\"'" : "\"";
  for (const char letter : plain) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string csv_number(double value, bool is_known = true) {
  return is_known && std::isfinite(value) ? fmt::format("{:.6g}", value) : "";
}

std::vector<std::pair<std::string_view, std::string>> csv_fields(const Report& report,
                                                                 const Comparison& comparison,
                                                                 const Result& result) {
  const ComparedDevice& device = device_of(report, result.device);
  const ComparedDevice* twin = twin_of(report, device);
  const bool is_ok = result.status == Status::ok;
  const Rank rank = rank_of(report, comparison, result);
  const Share share = share_of_ceiling(report, comparison, result);
  const Result* cpu = cpu_result(report, comparison, result.device);
  const double seconds = result.kernel.median();
  const auto median = [](const Times& times) { return csv_number(times.median(), !times.samples.empty()); };
  const auto spread = [](const Times& times) {
    return csv_number(times.spread(), times.samples.size() >= 3);
  };
  return {{"kernel", csv_text(comparison.kernel)},
          {"case", csv_text(comparison.name)},
          {"series", csv_text(comparison.series)},
          {"size", comparison.series.empty() ? "" : std::to_string(comparison.size)},
          {"device", csv_text(result.device)},
          {"device_name", csv_text(device.info.name)},
          {"driver", csv_text(device.info.driver)},
          {"same_hardware_as", csv_text(twin == nullptr ? "" : twin->info.id)},
          {"status", std::string{name_of(result.status)}},
          {"rank", csv_number(rank.place, is_ok)},
          {"tied", csv_number(rank.is_tied ? 1 : 0, is_ok)},
          {"kernel_s", median(result.kernel)},
          {"kernel_spread_s", spread(result.kernel)},
          {"with_transfers_s", median(result.with_transfers)},
          {"with_transfers_spread_s", spread(result.with_transfers)},
          {"first_call_s", median(result.first_call)},
          {"gflop_per_s", csv_number(comparison.work.flops / seconds / 1e9, is_ok)},
          {"gb_per_s", csv_number(comparison.work.bytes / seconds / 1e9, is_ok)},
          {"ceiling", std::string{name_of(share.of)}},
          {"share_of_ceiling", csv_number(share.fraction, share.holds())},
          {"vs_cpu", cpu == nullptr ? "" : csv_number(cpu->kernel.median() / seconds, is_ok)},
          {"error", csv_number(result.error, is_ok || result.status == Status::wrong)},
          {"error_bound", csv_number(comparison.error_bound)},
          {"message", csv_text(result.message)},
          {"hash", result.hash ? csv_text(hash_text(*result.hash)) : ""},
          {"devices_agree", csv_number(agrees(comparison) ? 1 : 0, report.reproducible)}};
}

}  // namespace

std::string aligned(const std::vector<Row>& rows, std::size_t text_columns) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    if (row.size() == 1) continue;
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - std::min(widths[i], width_of(row[i])), ' ');
      line += printable(i < text_columns ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string to_table(const Report& report) {
  std::vector<Row> devices{{"Device", "Name", "Driver", ""}};
  for (const ComparedDevice& device : report.devices) {
    devices.push_back({device.info.id, device.info.name, device.info.driver, twin_text(report, device)});
  }
  std::vector<Row> results = result_rows(report);
  for (Row& row : results) row[0].insert(0, row.size() > 1 ? 2 : 0, ' ');
  const std::vector<Row> overtaking = crossover_rows(report);
  return aligned(devices, 4) + '\n' + aligned(results, 1) +
         (overtaking.empty() ? "" : '\n' + aligned(overtaking, 4)) + paragraph(ceiling_notes(report)) +
         paragraph(troubles_in(report)) + (report.reproducible ? paragraph({agreement_text(report)}) : "");
}

std::string to_table(std::span<const Change> changes) {
  constexpr std::array verdicts{"unchanged", "faster", "SLOWER", "BROKEN", "OTHER BITS"};
  std::vector<Row> rows{{"Case", "Device", "Baseline", "Now", "Change", "Verdict"}};
  for (const Change& change : changes) {
    const double before = change.before.median();
    const double after = change.after.median();
    rows.push_back({change.kernel + " " + change.name, change.device, time_text(before),
                    after > 0 ? time_text(after) : "-",
                    after > 0 ? fmt::format("{:+.1f}%", 100 * (after / before - 1)) : "-",
                    verdicts.at(static_cast<std::size_t>(change.verdict))});
  }
  return aligned(rows, 2);
}

std::string to_csv(const Report& report) {
  std::string text;
  for (const auto& [heading, cell] : csv_fields({.devices = {{}}}, {}, {})) (text += heading) += ',';
  text.back() = '\n';
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) {
      for (const auto& [heading, cell] : csv_fields(report, comparison, result)) (text += cell) += ',';
      text.back() = '\n';
    }
  }
  return text;
}

}  // namespace troika::compare
