#include "bench/compare/analysis.hpp"

#include <algorithm>
#include <cmath>

#include "bench/compare/measure.hpp"

namespace troika::compare {
namespace {

bool is_same_hardware(const DeviceInfo& first, const DeviceInfo& second) {
  if (first.kind == DeviceKind::cpu && second.kind == DeviceKind::cpu) return true;
  return !first.pci_address.empty() && first.pci_address == second.pci_address;
}

Crossover::Sizes overtaking(const Report& report, const Series& series, std::string_view id, Clock clock) {
  Crossover::Sizes sizes;
  for (const Comparison* comparison : series) {
    const Result* gpu = correct_result(*comparison, id);
    const Result* cpu = cpu_result(report, *comparison, id);
    if (gpu == nullptr || cpu == nullptr || (gpu->*clock).samples.empty()) continue;
    if ((gpu->*clock).median() >= cpu->kernel.median() || is_tie(gpu->*clock, cpu->kernel)) {
      sizes = {.behind = comparison->size};
    } else if (sizes.ahead == 0) {
      sizes.ahead = comparison->size;
    }
  }
  return sizes;
}

bool has_tensor_cores_for(const Work& work, const DeviceInfo& info) {
  if (!work.kernel.starts_with("matmul") || info.compute_capability < 80) return false;
  return work.type != Type::f32 || work.kernel != "matmul";
}

}  // namespace

double Times::median() const { return samples.empty() ? 0 : compare::median(samples); }

double Times::spread() const {
  const double middle = median();
  Times deviations = *this;
  for (double& sample : deviations.samples) sample = std::abs(sample - middle);
  return 1.4826 * deviations.median();
}

double noise_of(const Times& times) {
  // Runs in a row agree better than runs a minute apart do, and one or two say nothing of their spread.
  return std::max(times.spread(), (times.samples.size() < 3 ? 0.05 : 0.01) * times.median());
}

bool is_tie(const Times& first, const Times& second) {
  return std::abs(first.median() - second.median()) <= noise_of(first) + noise_of(second);
}

bool agrees(const Comparison& comparison) { return groups_by_hash(comparison).size() < 2; }

bool passed(const Report& report) {
  return std::ranges::all_of(report.comparisons, [](const Comparison& comparison) {
    const auto has = [&](Status status) {
      return std::ranges::count(comparison.results, status, &Result::status) > 0;
    };
    return has(Status::ok) && !has(Status::wrong) && !has(Status::failed) && agrees(comparison);
  });
}

std::string title_of(const Comparison& comparison) { return comparison.kernel + " " + comparison.name; }

double amount_of(const Comparison& comparison) {
  return comparison.rate == Rate::flops ? comparison.work.flops : comparison.work.bytes;
}

bool is_same_case(const Comparison& first, const Comparison& second) {
  return first.kernel == second.kernel && first.name == second.name && first.rate == second.rate &&
         std::abs(amount_of(first) - amount_of(second)) <= 0.01 * amount_of(first);
}

std::vector<HashGroup> groups_by_hash(const Comparison& comparison) {
  std::vector<HashGroup> groups;
  for (const Result& result : comparison.results) {
    if (!result.hash) continue;
    const auto found = std::ranges::find(groups, *result.hash, &HashGroup::hash);
    (found == groups.end() ? groups.emplace_back(HashGroup{*result.hash, {}}) : *found)
        .devices.push_back(result.device);
  }
  return groups;
}

const ComparedDevice& device_of(const Report& report, std::string_view id) {
  for (const ComparedDevice& device : report.devices) {
    if (device.info.id == id) return device;
  }
  throw Error{ErrorCode::invalid_argument, "the report has no device '" + std::string{id} + "'"};
}

std::size_t index_of(const Report& report, std::string_view id) {
  return &device_of(report, id) - report.devices.data();
}

std::string local_id(const ComparedDevice& device) {
  return device.info.id.substr(device.info.id.rfind('/') + 1);
}

const ComparedDevice* twin_of(const Report& report, const ComparedDevice& device) {
  for (const ComparedDevice& other : report.devices) {
    if (&other == &device) break;
    if (other.run == device.run && is_same_hardware(other.info, device.info)) return &other;
  }
  return nullptr;
}

const Result* correct_result(const Comparison& comparison, std::string_view id) {
  const auto found = std::ranges::find(comparison.results, id, &Result::device);
  return found != comparison.results.end() && found->status == Status::ok ? &*found : nullptr;
}

const Result* cpu_result(const Report& report, const Comparison& comparison, std::string_view id) {
  const std::size_t run = device_of(report, id).run;
  for (const ComparedDevice& device : report.devices) {
    if (device.run == run && device.info.backend == Backend::cpu)
      return correct_result(comparison, device.info.id);
  }
  return nullptr;
}

const Times& times_of(const Report& report, const Result& result, Clock clock) {
  const bool is_host = device_of(report, result.device).info.backend == Backend::cpu;
  return is_host && clock == &Result::with_transfers ? result.kernel : result.*clock;
}

Rank rank_of(const Report& report, const Comparison& comparison, const Result& result, Clock clock) {
  std::vector<const Times*> field;
  for (const Result& other : comparison.results) {
    const Times& times = times_of(report, other, clock);
    if (other.status == Status::ok && !times.samples.empty()) field.push_back(&times);
  }
  std::ranges::sort(field, {}, [](const Times* times) { return std::pair{times->median(), times}; });
  const Times* own = &times_of(report, result, clock);
  for (auto leader = field.begin(); leader != field.end();) {
    const auto end =
        std::find_if(leader + 1, field.end(), [&](const Times* times) { return !is_tie(**leader, *times); });
    if (std::find(leader, end, own) != end)
      return {static_cast<int>(leader - field.begin()) + 1, end - leader > 1};
    leader = end;
  }
  return {};
}

std::vector<Series> series_in(const Report& report) {
  std::vector<Series> all;
  for (const Comparison& comparison : report.comparisons) {
    if (comparison.series.empty() || comparison.size < 1) continue;
    const auto found = std::ranges::find_if(all, [&](const Series& series) {
      return series[0]->kernel == comparison.kernel && series[0]->series == comparison.series &&
             series[0]->rate == comparison.rate;
    });
    (found == all.end() ? all.emplace_back() : *found).push_back(&comparison);
  }
  std::erase_if(all, [](const Series& series) { return series.size() < 2; });
  for (Series& series : all) {
    std::ranges::sort(series, {}, [](const Comparison* one) { return std::pair{one->size, one}; });
  }
  return all;
}

std::vector<Crossover> crossovers_in(const Report& report, const Series& series) {
  std::vector<Crossover> found;
  for (const ComparedDevice& device : report.devices) {
    if (device.info.kind != DeviceKind::gpu) continue;
    const Crossover::Sizes on_device = overtaking(report, series, device.info.id, &Result::kernel);
    if (on_device.behind == 0 && on_device.ahead == 0) continue;
    found.push_back({series[0]->kernel, series[0]->series, device.info.id, on_device,
                     overtaking(report, series, device.info.id, &Result::with_transfers)});
  }
  return found;
}

std::vector<Crossover> crossovers(const Report& report) {
  std::vector<Crossover> found;
  for (const Series& series : series_in(report)) {
    for (const Crossover& one : crossovers_in(report, series)) found.push_back(one);
  }
  return found;
}

std::optional<double> ceiling(const std::vector<Measurement>& ceilings, std::string_view name) {
  const auto found = std::ranges::find(ceilings, name, &Measurement::name);
  return found != ceilings.end() && found->value > 0 ? std::optional{found->value} : std::nullopt;
}

std::string_view rate_name(const Work& work) {
  if (is_integer(work.type)) return "rate.i32";
  return real_type(work.type) == Type::f64 ? "rate.f64" : "rate.f32";
}

Share share_of_ceiling(const Report& report, const Comparison& comparison, const Result& result) {
  constexpr double leeway = 1.05;  // A ceiling is a measurement too.
  const Work& work = comparison.work;
  const ComparedDevice& device = device_of(report, result.device);
  const bool only_reads = work.output_bytes < 0.1 * work.input_bytes;
  const auto rate = ceiling(device.ceilings, rate_name(work));
  const auto bandwidth = ceiling(device.ceilings, only_reads ? "bandwidth.read" : "bandwidth.copy");
  if (result.status != Status::ok || !rate || !bandwidth) return {};

  const double arithmetic = work.flops / *rate / result.kernel.median();
  const double memory = work.bytes / *bandwidth / result.kernel.median();
  const double fraction = std::max(arithmetic, memory);
  if (arithmetic > memory && has_tensor_cores_for(work, device.info))
    return {Share::Of::tensor_cores, fraction};
  if (fraction <= leeway) return {arithmetic > memory ? Share::Of::arithmetic : Share::Of::memory, fraction};
  // A cache of half the data's size still serves much of it.
  const bool is_cached =
      arithmetic <= leeway && work.bytes <= 2 * static_cast<double>(device.info.cache_bytes);
  return {is_cached ? Share::Of::cache : Share::Of::exceeded, fraction};
}

}  // namespace troika::compare
