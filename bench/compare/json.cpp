#include <sys/utsname.h>

#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "bench/compare/measure.hpp"
#include "bench/compare/report.hpp"
#include "troika/version.hpp"

namespace troika::compare {
namespace {

using Json = nlohmann::ordered_json;

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", &parts)};
}

/// Without the host's name, since reports are passed around.
Json host_json() {
  utsname host{};
  uname(&host);
  return {{"system", host.sysname}, {"release", host.release}, {"architecture", host.machine}};
}

Json device_json(const DeviceInfo& info) {
  const auto extents = [](const Dim3& dim) { return Json::array({dim.x, dim.y, dim.z}); };
  return {{"id", info.id},
          {"backend", name_of(info.backend)},
          {"kind", name_of(info.kind)},
          {"name", info.name},
          {"vendor", info.vendor},
          {"driver", info.driver},
          {"compute_capability", info.compute_capability},
          {"units", info.units},
          {"warp_width", info.warp_width},
          {"clock_mhz", info.clock_mhz},
          {"memory_bytes", info.memory_bytes},
          {"max_allocation_bytes", info.max_allocation_bytes},
          {"cache_bytes", info.cache_bytes},
          {"max_shared_bytes", info.max_shared_bytes},
          {"max_constant_bytes", info.max_constant_bytes},
          {"max_block_threads", info.max_block_threads},
          {"max_block", extents(info.max_block)},
          {"max_grid", extents(info.max_grid)},
          {"max_cluster_blocks", info.max_cluster_blocks},
          {"has_f64", info.has_f64},
          {"maps_host_memory", info.maps_host_memory},
          {"has_tensor_maps", info.has_tensor_maps},
          {"pci_address", info.pci_address}};
}

Json machine_json(const DeviceList& machine) {
  Json json{{"devices", Json::array()}, {"unavailable", Json::array()}};
  for (const DeviceInfo& info : machine.devices) json["devices"].push_back(device_json(info));
  for (const UnavailableBackend& absent : machine.unavailable) {
    json["unavailable"].push_back({{"backend", name_of(absent.backend)}, {"reason", absent.reason}});
  }
  return json;
}

Json result_json(const Result& result) {
  constexpr std::array status_names{"ok", "wrong", "failed"};
  Json json{{"device", result.device}, {"status", status_names.at(static_cast<std::size_t>(result.status))}};
  if (result.status != Status::failed) json["error"] = result.error;  // An infinite one is written as null.
  if (result.status == Status::ok) {
    json["seconds"]["kernel"] = {{"median", median(result.times)}, {"samples", result.times}};
  } else {
    json["message"] = result.message;
  }
  return json;
}

Json comparison_json(const Comparison& comparison) {
  const Case& subject = comparison.subject;
  Json results = Json::array();
  for (const Result& result : comparison.results) results.push_back(result_json(result));
  return {{"kernel", subject.kernel},
          {"name", subject.name},
          {"work", {{"flops", subject.work.flops}, {"bytes", subject.work.bytes}}},
          {"rate", subject.rate == Rate::flops ? "flops" : "bytes"},
          {"error_bound", subject.error_bound},
          {"results", results}};
}

/// A driver's strings need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace

std::string to_json(const DeviceList& machine) { return text_of(machine_json(machine)); }

std::string to_json(const Report& report) {
  Json json{{"format", "troika-compare"},
            {"version", 1},
            {"troika", version()},
            {"date", utc_now()},
            {"host", host_json()}};
  json.update(machine_json(report.machine));
  Json& cases = json["cases"] = Json::array();
  for (const Comparison& comparison : report.comparisons) cases.push_back(comparison_json(comparison));
  return text_of(json);
}

}  // namespace troika::compare
