#include "bench/compare/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>

namespace troika::compare {
namespace {

std::string times_text(const Times& times) {
  if (times.samples.empty()) return "-";
  if (times.samples.size() < 3) return time_text(times.median());
  return fmt::format("{} ±{:.0f}%", time_text(times.median()),
                     std::ceil(100 * times.spread() / times.median()));
}

std::string versus_cpu(const Report& report, const Comparison& comparison, const Result& result) {
  const Result* cpu = cpu_result(report, comparison, result.device);
  if (cpu == nullptr || cpu == &result) return "-";
  return is_tie(cpu->kernel, result.kernel) ? "tie"
                                            : figure(cpu->kernel.median() / result.kernel.median()) + "x";
}

Row result_row(const Report& report, const Comparison& comparison, const Result& result) {
  const std::string error = fmt::format("{:.1e}", result.error);
  switch (result.status) {
    case Status::wrong: return {result.device, "-", "WRONG", "-", "-", "-", "-", "-", error};
    case Status::failed: return {result.device, "-", "FAILED", "-", "-", "-", "-", "-", "-"};
    case Status::skipped: return {result.device, "-", "skipped", "-", "-", "-", "-", "-", "-"};
    case Status::ok: break;
  }
  const Rank rank = rank_of(report, comparison, result);
  return {result.device,
          (rank.is_tied ? "tie " : "") + std::to_string(rank.place),
          times_text(result.kernel),
          times_text(result.with_transfers),
          times_text(result.first_call),
          speed_text(comparison, result.kernel.median()),
          share_text(share_of_ceiling(report, comparison, result)),
          versus_cpu(report, comparison, result),
          error};
}

std::string disagreement_text(const Comparison& comparison) {
  std::vector<std::string> parts;
  for (const HashGroup& group : groups_by_hash(comparison)) {
    parts.push_back(fmt::format("{} on {}", hash_text(group.hash), fmt::join(group.devices, ", ")));
  }
  return fmt::format("{} differs between devices: {}", title_of(comparison), fmt::join(parts, "; "));
}

}  // namespace

std::string printable(std::string_view text) {
  std::string plain;
  for (const unsigned char byte : text) {
    const bool ends_c1_control = plain.ends_with('\xC2') && byte >= 0x80 && byte < 0xA0;
    if (ends_c1_control) plain.pop_back();
    plain += ends_c1_control || byte < ' ' || byte == 0x7F ? ' ' : static_cast<char>(byte);
  }
  return plain;
}

std::string figure(double value) {
  const int decimals = value > 0 ? 2 - static_cast<int>(std::floor(std::log10(value * 1.0005))) : 0;
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::string time_text(double seconds) {
  if (seconds >= 0.9995) return figure(seconds) + " s";
  return seconds >= 0.9995e-3 ? figure(seconds * 1e3) + " ms" : figure(seconds * 1e6) + " µs";
}

std::string size_text(std::int64_t size) {
  const auto bits = static_cast<std::uint64_t>(size);
  return size > 9999 && std::has_single_bit(bits) ? fmt::format("2^{}", std::countr_zero(bits))
                                                  : std::to_string(size);
}

std::string hash_text(std::uint64_t hash) { return fmt::format("{:#018x}", hash); }

std::string_view unit_of(Rate rate) { return rate == Rate::flops ? "GFLOP/s" : "GB/s"; }

std::string speed_text(const Comparison& comparison, double seconds) {
  return fmt::format("{} {}", figure(amount_of(comparison) / seconds / 1e9), unit_of(comparison.rate));
}

std::string_view name_of(Rate rate) { return rate == Rate::flops ? "flops" : "bytes"; }

std::string_view name_of(Status status) {
  constexpr std::array names{"ok", "wrong", "failed", "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

std::string_view name_of(Share::Of of) {
  constexpr std::array names{"", "arithmetic", "memory", "tensor_cores", "cache", "exceeded"};
  return names.at(static_cast<std::size_t>(of));
}

std::string share_text(const Share& share) {
  const std::string percent = share.fraction < 0.005 ? "<1%" : fmt::format("{:.0f}%", 100 * share.fraction);
  switch (share.of) {
    case Share::Of::arithmetic: return percent + " of arithmetic";
    case Share::Of::memory: return percent + " of bandwidth";
    case Share::Of::tensor_cores: return "tensor cores";
    case Share::Of::cache: return "in cache";
    case Share::Of::exceeded: return "above ceiling";
    case Share::Of::unknown: break;
  }
  return "-";
}

std::string twin_text(const Report& report, const ComparedDevice& device) {
  const ComparedDevice* twin = twin_of(report, device);
  if (twin == nullptr) return {};
  return fmt::format("same {} as {}", device.info.kind == DeviceKind::gpu ? "card" : "processor",
                     twin->info.id);
}

std::string ceiling_text(const ComparedDevice& device, std::string_view name) {
  const std::optional<double> value = ceiling(device.ceilings, name);
  if (!value) return {};
  const std::string_view unit = name == "rate.i32" ? "GOP/s" : name.starts_with("rate") ? "GFLOP/s" : "GB/s";
  return fmt::format("{} {} {}", name.substr(name.find('.') + 1), figure(*value / 1e9), unit);
}

std::string crossover_text(const Crossover::Sizes& sizes) {
  if (sizes.ahead == 0) return sizes.behind == 0 ? "not measured" : "not by N = " + size_text(sizes.behind);
  if (sizes.behind == 0) return "already at N = " + size_text(sizes.ahead);
  return fmt::format("between N = {} and {}", size_text(sizes.behind), size_text(sizes.ahead));
}

std::vector<Row> result_rows(const Report& report) {
  std::vector<Row> rows{{"Device", "Rank", "Kernel", "With transfers", "First call", "Speed",
                         "Share of ceiling", "vs CPU", "Error"}};
  if (report.reproducible) rows[0].emplace_back("Hash");
  for (const Comparison& comparison : report.comparisons) {
    rows.push_back({title_of(comparison)});
    for (const Result& result : comparison.results) {
      rows.push_back(result_row(report, comparison, result));
      if (report.reproducible) rows.back().push_back(result.hash ? hash_text(*result.hash) : "-");
    }
  }
  return rows;
}

std::vector<Row> crossover_rows(const Report& report) {
  std::vector<Row> rows;
  for (const Crossover& one : crossovers(report)) {
    if (rows.empty())
      rows.push_back({"Series", "GPU", "Overtakes the CPU, with transfers", "Without transfers"});
    rows.push_back({one.kernel + " " + one.series, one.device, crossover_text(one.with_transfers),
                    crossover_text(one.on_device)});
  }
  return rows;
}

std::string agreement_text(const Report& report) {
  if (!report.reproducible) return {};
  const auto compared = std::ranges::count_if(report.comparisons, [](const Comparison& comparison) {
    return std::ranges::count(comparison.results, Status::ok, &Result::status) > 1;
  });
  if (compared == 0) return "No case has results from two devices, so no hashes were compared.";
  const auto differing = std::ranges::count_if(report.comparisons, std::not_fn(agrees));
  return fmt::format("The devices {} in {} of the {} case(s) that two or more of them ran.",
                     differing > 0 ? "DISAGREE" : "agree bit for bit", differing > 0 ? differing : compared,
                     compared);
}

std::vector<std::string> troubles_in(const Report& report) {
  constexpr std::array verbs{"", "is wrong", "failed", "was skipped"};
  std::vector<std::string> lines;
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) {
      if (result.status == Status::ok) continue;
      lines.push_back(fmt::format("{} on {} {}: {}", title_of(comparison), result.device,
                                  verbs.at(static_cast<std::size_t>(result.status)), result.message));
    }
    if (!agrees(comparison)) lines.push_back(disagreement_text(comparison));
  }
  for (const Straggler& slow : stragglers_in(report)) {
    lines.push_back(fmt::format(
        "{} is SLOW in {} of {} case(s): in {} it takes {:.2f} times as long as the same model elsewhere.",
        slow.device, slow.slow_cases, slow.cases, slow.worst_case, slow.worst_ratio));
  }
  for (const Run& run : report.runs) {
    if (!run.interrupted) continue;
    lines.push_back(fmt::format("The run {}was interrupted, so some results are missing.",
                                run.name.empty() ? "" : run.name + " "));
  }
  return lines;
}

std::vector<std::string> ceiling_notes(const Report& report) {
  std::vector<std::string> lines;
  const auto note = [&](const std::string& line) {
    if (std::ranges::count(lines, line) == 0) lines.push_back(line);
  };
  for (const Comparison& comparison : report.comparisons) {
    for (const Result& result : comparison.results) {
      const Share share = share_of_ceiling(report, comparison, result);
      if (share.of == Share::Of::tensor_cores) {
        note("tensor cores: this product can use them, and the ceiling is that of the ordinary units.");
      } else if (share.of == Share::Of::cache) {
        note("in cache: the data stays there from call to call, so it outruns the memory's ceiling.");
      } else if (share.of == Share::Of::exceeded) {
        note("above ceiling: the kernel does less than its stated work, or the device was busy when probed.");
      } else if (result.status == Status::ok && device_of(report, result.device).ceilings.empty()) {
        note(result.device + " has no measured ceilings.");
      }
    }
  }
  return lines;
}

}  // namespace troika::compare
