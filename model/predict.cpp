#include "troika/predict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "core/fail.hpp"
#include "model/transfer_curve.hpp"

namespace troika {
namespace {

/// One call among many, on the ideal machine.
struct IdealTime {
  double arithmetic;
  double memory;
  double launches;

  /// One warp's accesses hide behind another's arithmetic.
  [[nodiscard]] double total() const { return launches + std::max(arithmetic, memory); }
};

double rounded_up(double value, double unit) { return std::ceil(value / unit) * unit; }

/// How many processors do useful work, on average over the waves in which the threads run.
double busy_processors(const DeviceInfo& device, const DeviceModel& model, const Work& work) {
  const double warp = model.warp_width;
  double in_one = model.processors;
  double filled = 1;  // The share of a block's warps that has threads.
  if (device.kind == DeviceKind::gpu && work.block_threads > 0) {
    const double block = rounded_up(work.block_threads, warp);
    filled = work.block_threads / block;
    if (work.block_shared_bytes > 0) {
      const std::size_t resident = std::max<std::size_t>(model.shared_bytes / work.block_shared_bytes, 1);
      in_one = std::min(in_one, static_cast<double>(resident) * block);
    }
  }
  const double wave = in_one * model.multiprocessors;
  if (work.threads == 0) return wave * filled;
  return work.threads / std::ceil(rounded_up(work.threads / filled, warp) / wave);
}

/// Data that is all coupled takes log(its words) / log(the words of shared memory) trips.
double trips_through_memory(const DeviceModel& model, const Work& work) {
  const double room = std::max(static_cast<double>(model.shared_bytes), 1024.0);
  return work.coupled_bytes <= room ? 1 : std::ceil(std::log(work.coupled_bytes / 4) / std::log(room / 4));
}

/// In f32 operations. Tensor cores are no part of the model, so their gain is a rough one until timings
/// correct it.
double operation_cost(const DeviceInfo& device, const DeviceModel& model, const Work& work) {
  if (real_type(work.type) == Type::f64) return model.f64_cost;
  if (device.compute_capability < 80 || !work.kernel.starts_with("matmul")) return 1;
  if (work.type == Type::f16 || work.type == Type::bf16) return 1.0 / 8;
  return work.kernel == "matmul.tf32" ? 1.0 / 4 : 1;
}

IdealTime ideal_time(const DeviceInfo& device, const DeviceModel& model, const Work& work) {
  const double rate = model.speed * busy_processors(device, model, work);
  const double accesses = work.bytes / 4 * trips_through_memory(model, work);
  return {.arithmetic = work.flops * operation_cost(device, model, work) / rate,
          .memory = accesses * model.access_cost / rate,
          .launches = work.launches * model.launch_seconds};
}

std::string_view family_of(const Work& work) {
  return std::string_view{work.kernel}.substr(0, work.kernel.find('.'));
}

/// The timings that are most like `work`: of its kernel before others of its family, and of its type before
/// others.
std::vector<const Timing*> kindred_timings(const DeviceProfile& profile, const Work& work) {
  std::vector<const Timing*> kindred;
  int closest = 0;
  for (const Timing& timing : profile.timings) {
    const Work& timed = timing.work;
    if (work.kernel.empty() || family_of(timed) != family_of(work) || !(timing.seconds > 0)) continue;
    const bool is_plain = timed.kernel == family_of(work);
    const int likeness = (timed.kernel == work.kernel ? 8
                          : is_plain                  ? 4
                                                      : 0) +
                         (size_of(timed.type) == size_of(work.type) ? 2
                          : timed.type == Type::f32                 ? 1
                                                                    : 0);
    if (likeness > closest) kindred.clear();
    closest = std::max(closest, likeness);
    if (likeness == closest) kindred.push_back(&timing);
  }
  return kindred;
}

/// Works that lie close by these coordinates run at about the same share of the ideal speed.
using Place = std::array<double, 2>;

Place place_of(const Work& work) {
  return {std::log1p(work.bytes), 4 * (std::log1p(work.flops) - std::log1p(work.bytes))};
}

double dot_from(const Place& origin, const Place& a, const Place& b) {
  return (a[0] - origin[0]) * (b[0] - origin[0]) + (a[1] - origin[1]) * (b[1] - origin[1]);
}

/// The measured time over the ideal one, interpolated between the nearest timing and the nearest beyond
/// `work`.
std::optional<double> correction(const DeviceProfile& profile, const DeviceModel& model, const Work& work) {
  std::vector<const Timing*> timings = kindred_timings(profile, work);
  if (timings.empty()) return std::nullopt;
  const Place here = place_of(work);
  const auto distance = [&](const Timing* timing) {
    return dot_from(here, place_of(timing->work), place_of(timing->work));
  };
  const auto ratio = [&](const Timing* timing) {
    const double ideal = ideal_time(profile.device, model, timing->work).total();
    return ideal > 0 ? timing->seconds / ideal : 1;
  };
  std::ranges::sort(timings, {}, [&](const Timing* timing) { return std::pair{distance(timing), timing}; });
  const Place near = place_of(timings.front()->work);
  for (const Timing* other : timings) {
    const Place far = place_of(other->work);
    if (dot_from(here, near, far) >= 0) continue;
    const double share = dot_from(near, here, far) / dot_from(near, far, far);
    return std::pow(ratio(timings.front()), 1 - share) * std::pow(ratio(other), share);
  }
  return ratio(timings.front());
}

/// By the probe's curve, if that reaches so far.
std::optional<double> timed_transfer(const DeviceProfile& profile, std::string_view direction, double bytes) {
  double last_bytes = 0;
  std::optional<double> last_seconds;
  for (const std::size_t size : model::transfer_sizes) {
    const std::optional<double> seconds = profile.find(model::transfer_name(direction, size));
    if (!seconds) continue;
    const auto timed_bytes = static_cast<double>(size);
    if (bytes <= timed_bytes) {
      return std::lerp(last_seconds.value_or(*seconds), *seconds,
                       (bytes - last_bytes) / (timed_bytes - last_bytes));
    }
    last_bytes = timed_bytes;
    last_seconds = seconds;
  }
  return std::nullopt;
}

void check(const Work& work, const PredictOptions& options) {
  for (const auto& [name, value] : {std::pair{"flops", work.flops},
                                    {"bytes", work.bytes},
                                    {"input_bytes", work.input_bytes},
                                    {"output_bytes", work.output_bytes},
                                    {"threads", work.threads},
                                    {"block_threads", work.block_threads},
                                    {"coupled_bytes", work.coupled_bytes},
                                    {"launches", work.launches}}) {
    if (!std::isfinite(value) || value < 0) {
      refuse("predict: the work's {} is {}, but must be finite and not negative", name, value);
    }
  }
  if (options.calls < 1) refuse("predict: calls is {}, but must be at least 1", options.calls);
}

std::string obstacle_to(const DeviceInfo& device, const Work& work) {
  if (real_type(work.type) == Type::f64 && !device.has_f64) return "it has no f64 arithmetic";
  const double held = work.input_bytes + work.output_bytes;
  if (device.memory_bytes > 0 && held > static_cast<double>(device.memory_bytes)) {
    return fmt::format("the data takes {:.3g} GB of its {:.3g}", held / 1e9,
                       static_cast<double>(device.memory_bytes) / 1e9);
  }
  if (device.max_block_threads > 0 && work.block_threads > device.max_block_threads) {
    return fmt::format("its blocks have at most {} threads", device.max_block_threads);
  }
  if (work.block_shared_bytes > device.max_shared_bytes) {
    return fmt::format("its blocks have at most {} bytes of shared memory", device.max_shared_bytes);
  }
  return {};
}

Bottleneck bottleneck_of(const Prediction& p) {
  if (p.startup_seconds > std::max(p.transfer_seconds, p.kernel_seconds)) return Bottleneck::startup;
  if (p.transfer_seconds > p.kernel_seconds) return Bottleneck::transfers;
  if (p.launch_seconds > std::max(p.arithmetic_seconds, p.memory_seconds)) return Bottleneck::launches;
  return p.memory_seconds > p.arithmetic_seconds ? Bottleneck::memory : Bottleneck::arithmetic;
}

}  // namespace

std::string_view name_of(Bottleneck bottleneck) {
  switch (bottleneck) {
    case Bottleneck::arithmetic: return "arithmetic";
    case Bottleneck::memory: return "memory";
    case Bottleneck::launches: return "launches";
    case Bottleneck::transfers: return "transfers";
    case Bottleneck::startup: return "startup";
  }
  refuse("{} is not a Bottleneck", static_cast<int>(bottleneck));
}

Prediction predict(const DeviceProfile& profile, const Work& work, const PredictOptions& options) {
  check(work, options);
  const DeviceModel model = model_of(profile);
  const IdealTime ideal = ideal_time(profile.device, model, work);
  const std::optional<double> factor = correction(profile, model, work);
  const auto calls = static_cast<double>(options.calls);
  // The CPU backend can work on the host's memory where it lies.
  const bool transfers = options.transfers && profile.device.backend != Backend::cpu;
  const auto transfer = [&](std::string_view direction, double bytes, double rate) {
    if (!transfers || bytes == 0) return 0.0;
    return timed_transfer(profile, direction, bytes).value_or(model.transfer_seconds + bytes / rate);
  };

  Prediction prediction{.startup_seconds = options.startup ? model.startup_seconds : 0,
                        .transfer_seconds = transfer("upload", work.input_bytes, model.upload_rate) +
                                            transfer("download", work.output_bytes, model.download_rate),
                        .kernel_seconds = calls * ideal.total() * factor.value_or(1) + model.wait_seconds,
                        .arithmetic_seconds = calls * ideal.arithmetic,
                        .memory_seconds = calls * ideal.memory,
                        .launch_seconds = calls * ideal.launches + model.wait_seconds,
                        .is_calibrated = factor.has_value(),
                        .obstacle = obstacle_to(profile.device, work)};
  prediction.seconds =
      prediction.obstacle.empty()
          ? prediction.startup_seconds + prediction.transfer_seconds + prediction.kernel_seconds
          : std::numeric_limits<double>::infinity();
  prediction.bottleneck = bottleneck_of(prediction);
  return prediction;
}

}  // namespace troika
