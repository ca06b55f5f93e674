// The cost model's parameters: from a profile's measurements, or from the device's description without them.
#include <algorithm>
#include <cmath>
#include <optional>

#include "troika/occupancy.hpp"
#include "troika/predict.hpp"

namespace troika {
namespace {

/// What is typical of a kind of device, for a profile that lacks the measurement.
struct Estimates {
  double f32_rate;
  double f64_rate;
  double bandwidth;
  double launch_interval;
  double launch_latency;
  double transfer_latency;
  double transfer_rate;
  double startup;
};

double clock_hz(const DeviceInfo& device, int usual_mhz) {
  return 1e6 * (device.clock_mhz > 0 ? device.clock_mhz : usual_mhz);
}

Estimates gpu_estimates(const DeviceInfo& device, const DeviceModel& model,
                        const std::optional<Architecture>& chip) {
  const double f32_rate = 2 * clock_hz(device, 1500) * model.multiprocessors * model.processors;
  const double f64_share = chip ? static_cast<double>(chip->f64_processors) / chip->processors : 1.0 / 16;
  // Cards that are built for f64 have stacked memory, with about three times the bytes for an operation.
  const double bandwidth = f32_rate / (f64_share > 0.25 ? 20 : 60);
  const bool is_cuda = device.backend == Backend::cuda;
  return {.f32_rate = f32_rate,
          .f64_rate = f32_rate * std::max(f64_share, 1.0 / 64),
          .bandwidth = bandwidth,
          .launch_interval = is_cuda ? 3e-6 : 4e-6,
          .launch_latency = is_cuda ? 8e-6 : 12e-6,
          .transfer_latency = 15e-6,
          .transfer_rate = 10e9,
          .startup = is_cuda ? 0.5 : 0.6};
}

/// A core has two multiply-add units, but a unit may be one of its two threads. An OpenCL driver for the same
/// cores starts later and gets less from them.
Estimates cpu_estimates(const DeviceInfo& device, const DeviceModel& model) {
  const bool is_native = device.backend == Backend::cpu;
  const double f32_rate =
      (is_native ? 3 : 2) * clock_hz(device, 2500) * model.multiprocessors * model.processors;
  return {.f32_rate = f32_rate,
          .f64_rate = f32_rate / 2,
          .bandwidth = 12e9 * std::sqrt(model.multiprocessors),
          .launch_interval = is_native ? 1e-6 : 10e-6,
          .launch_latency = is_native ? 10e-6 : 30e-6,
          .transfer_latency = is_native ? 10e-6 : 30e-6,
          .transfer_rate = 8e9,
          .startup = is_native ? 2e-3 : 0.3};
}

}  // namespace

DeviceModel model_of(const DeviceProfile& profile) {
  const DeviceInfo& device = profile.device;
  const bool is_gpu = device.kind == DeviceKind::gpu;
  const std::optional<Architecture> chip = architecture_of(device);
  DeviceModel model{.multiprocessors = std::max(device.units, 1),
                    .warp_width = std::max(device.warp_width, 1)};
  if (is_gpu) {
    model.processors = chip ? chip->processors : 64;
    model.shared_bytes = chip ? chip->shared_bytes : device.max_shared_bytes;
  } else {
    // A thread's vector lanes are its processors, and its core's own cache stands for shared memory.
    model.processors = model.warp_width;
    model.shared_bytes = std::min<std::size_t>(device.max_shared_bytes, 1 << 20);
  }

  const auto measured = [&](std::string_view name) {
    const std::optional<double> value = profile.find(name);
    return value && std::isfinite(*value) && *value > 0 ? value : std::nullopt;
  };
  const Estimates usual = is_gpu ? gpu_estimates(device, model, chip) : cpu_estimates(device, model);
  const double f32_rate = measured("rate.f32").value_or(usual.f32_rate);
  model.speed = f32_rate / model.multiprocessors / model.processors;
  model.access_cost = 4 * f32_rate / measured("bandwidth.copy").value_or(usual.bandwidth);
  model.f64_cost = f32_rate / measured("rate.f64").value_or(f32_rate * usual.f64_rate / usual.f32_rate);
  model.launch_seconds = measured("launch.interval").value_or(usual.launch_interval);
  model.wait_seconds =
      std::max(measured("launch.latency").value_or(usual.launch_latency) - model.launch_seconds, 0.0);
  model.transfer_seconds = measured("transfer.latency").value_or(usual.transfer_latency);
  model.upload_rate = measured("transfer.upload.pageable").value_or(usual.transfer_rate);
  model.download_rate = measured("transfer.download.pageable").value_or(usual.transfer_rate);
  model.startup_seconds = measured("startup").value_or(usual.startup);
  model.is_measured = measured("rate.f32") && measured("bandwidth.copy");
  return model;
}

}  // namespace troika
