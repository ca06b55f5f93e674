#include "bench/compare/run.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <map>

#include "bench/compare/analysis.hpp"
#include "bench/compare/hash.hpp"
#include "bench/compare/measure.hpp"
#include "troika/version.hpp"

namespace troika::compare {
namespace {

Run this_run() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y-%m-%dT%H:%M:%SZ", &parts);
  utsname host{};
  uname(&host);
  return {.troika_version = std::string{version()},
          .date = date.data(),
          .system = host.sysname,
          .release = host.release,
          .architecture = host.machine};
}

/// Opens devices as if anew. Opening a GPU takes longer than a case, so a buffer keeps each one's context.
/// Its programs and plans go with the last Device, so no case spares the next one's first call any work.
class Contexts {
 public:
  Device open(const std::string& spec) {
    Device device = open_device(spec);
    anchors_.try_emplace(device.info().id, device, 1);
    return device;
  }

  /// A fault may have left the context unusable.
  void close(const std::string& id) { anchors_.erase(id); }

 private:
  std::map<std::string, Buffer> anchors_;
};

Report empty_report(const std::vector<std::string>& specs, Contexts& contexts) {
  Report report{.runs = {this_run()}};
  DeviceList machine = specs.empty() ? list_devices() : DeviceList{};
  for (const std::string& spec : specs) {
    const DeviceInfo info = contexts.open(spec).info();
    if (std::ranges::count(machine.devices, info.id, &DeviceInfo::id) == 0) machine.devices.push_back(info);
  }
  report.runs[0].unavailable = machine.unavailable;
  for (const DeviceInfo& info : machine.devices) report.devices.push_back({.info = info});
  return report;
}

/// Of the stored profile, or else measured now. The results say more than the ceilings, so a device that
/// cannot be probed goes without them; the report says that it has none.
std::vector<Measurement> ceilings_for(const DeviceInfo& info, bool may_probe, Contexts& contexts) {
  const auto taken_from = [](const DeviceProfile& profile) {
    std::vector<Measurement> ceilings = profile.measurements;
    std::erase_if(ceilings,
                  [](const Measurement& one) { return std::ranges::count(ceiling_names, one.name) == 0; });
    return ceilings;
  };
  std::vector<Measurement> ceilings;
  try {
    ceilings = taken_from(stored_profile(info).value_or(DeviceProfile{}));
  } catch (const Error&) {
    ceilings.clear();  // A damaged profile counts as none.
  }
  if (!may_probe || (ceiling(ceilings, "rate.f32") && ceiling(ceilings, "bandwidth.copy"))) return ceilings;
  try {
    return taken_from(probe(contexts.open(info.id), {.groups = {"rate", "bandwidth"}}));
  } catch (const Error&) {
    contexts.close(info.id);
    return ceilings;
  }
}

/// As a program whose data is in ordinary host memory would make each call.
Times time_with_transfers(const Queue& queue, const Call& call, const Operands& operands, double seconds) {
  std::vector<std::vector<std::byte>> inputs;
  for (const Array& input : operands.inputs) {
    queue.download(input.buffer(), inputs.emplace_back(input.buffer().size()));
  }
  std::vector<std::byte> output(operands.output.size_bytes());
  const Call round_trip = [&] {
    for (std::size_t i = 0; i < inputs.size(); ++i) queue.upload(inputs[i], operands.inputs[i].buffer());
    call();
    queue.download(operands.output, output);
  };
  return {sample_times(queue, round_trip, seconds)};
}

Result check_and_time(const Queue& queue, const Case& subject, const Data& data, const Options& options) {
  Operands operands = make_operands(queue, subject, data);
  operands.reproducible = options.reproducible;
  const Call call = [&] { subject.run(queue, operands); };
  poison(queue, operands.output);
  const double first_call = time_run(queue, call, 1);
  const double error = error_of(queue, operands.output, data.expected);
  if (!(error <= subject.error_bound)) {
    return {.status = Status::wrong, .error = error, .message = why_wrong(error, subject)};
  }
  Result result{.status = Status::ok, .error = error, .first_call = {{first_call}}};
  if (options.reproducible) result.hash = hash_of(queue, operands.output);
  result.kernel = {sample_times(queue, call, options.seconds)};
  if (queue.device().backend() != Backend::cpu) {
    result.with_transfers = time_with_transfers(queue, call, operands, options.seconds / 2);
  }
  return result;
}

/// Makes `data` if this is the first device to need it.
Result attempt(const Case& subject, std::optional<Data>& data, const DeviceInfo& info, const Options& options,
               Contexts& contexts) {
  const double needed = subject.work.input_bytes + subject.work.output_bytes;
  const auto memory = static_cast<double>(info.memory_bytes);
  if (memory > 0 && needed > memory) {
    return {.message = fmt::format("the arrays take {:.1f} GB, and the device has {:.1f} GB", needed / 1e9,
                                   memory / 1e9)};
  }
  Result result;
  try {
    if (!data) data = subject.make_data();
    const Device device = contexts.open(info.id);
    result = check_and_time(Queue{device}, subject, *data, options);
    device.trim();  // The next device may share this one's memory.
    return result;
  } catch (const Error& error) {
    result = {.status = error.code() == ErrorCode::unsupported ? Status::skipped : Status::failed,
              .message = error.what()};
  } catch (const std::bad_alloc&) {
    result = {.message = "out of memory on the host"};
  } catch (const std::exception& error) {
    result = {.message = error.what()};
  }
  contexts.close(info.id);
  return result;
}

}  // namespace

Comparison comparison_of(const Case& subject) {
  return {.kernel = subject.kernel,
          .name = subject.name,
          .series = subject.series,
          .size = subject.size,
          .work = subject.work,
          .rate = subject.rate,
          .error_bound = subject.error_bound};
}

Report run_cases(const std::vector<Case>& cases, const Options& options) {
  if (!(options.seconds > 0)) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("a time limit of {} s is not positive", options.seconds)};
  }
  Contexts contexts;
  Report report = empty_report(options.devices, contexts);
  report.reproducible = options.reproducible;
  const std::size_t total = (cases.size() + 1) * report.devices.size();
  std::size_t done = 0;
  const auto announce = [&](std::string_view step, const ComparedDevice& device) {
    if (options.on_progress) options.on_progress({done++, total, step, device.info.id, report});
  };

  for (ComparedDevice& device : report.devices) {
    announce("ceilings", device);
    device.ceilings = ceilings_for(device.info, options.probe, contexts);
  }
  for (const Case& subject : cases) {
    std::optional<Data> data;
    const Comparison blank = comparison_of(subject);
    for (const ComparedDevice& device : report.devices) {
      announce(title_of(blank), device);
      Result result = attempt(subject, data, device.info, options, contexts);
      result.device = device.info.id;
      if (&device == report.devices.data()) report.comparisons.push_back(blank);
      report.comparisons.back().results.push_back(result);
    }
  }
  return report;
}

}  // namespace troika::compare
