// Lists and selects devices.
#include <array>
#include <charconv>

#include "backends/backends.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"

namespace troika {
namespace {

struct Entry {
  Backend backend;
  std::vector<DeviceInfo> (*list)();
  Device (*open)(int index);
};

constexpr Entry cpu{Backend::cpu, backend::cpu::list, backend::cpu::open};
constexpr Entry cuda{Backend::cuda, backend::cuda::list, backend::cuda::open};
constexpr Entry opencl{Backend::opencl, backend::opencl::list, backend::opencl::open};
constexpr std::array entries{cpu, cuda, opencl};

void add_devices(DeviceList& list, const Entry& entry) {
  try {
    for (DeviceInfo& info : entry.list()) list.devices.push_back(std::move(info));
  } catch (const Error& error) {
    list.unavailable.push_back({entry.backend, error.what()});
  }
}

DeviceList devices_of(const Entry& entry) {
  DeviceList list;
  add_devices(list, entry);
  return list;
}

Device open_best() {
  for (const Entry& entry : {cuda, opencl}) {
    const DeviceList list = devices_of(entry);
    if (!list.devices.empty() && list.devices[0].kind == DeviceKind::gpu) return entry.open(0);
  }
  return cpu.open(0);
}

Device open_listed(const Entry& entry, int index) {
  const std::string_view name = name_of(entry.backend);
  const DeviceList list = devices_of(entry);
  if (list.devices.empty())
    fail(ErrorCode::unavailable, "{} is unavailable: {}", name, list.unavailable[0].reason);
  if (index >= std::ssize(list.devices)) {
    fail(ErrorCode::unavailable, "there is no device {}:{}; the last of that backend is {}", name, index,
         list.devices.back().id);
  }
  return entry.open(index);
}

}  // namespace

DeviceList list_devices() {
  detail::check_process();
  DeviceList list;
  for (const Entry& entry : entries) add_devices(list, entry);
  return list;
}

Device open_device(std::string_view spec) {
  detail::check_process();
  if (spec == "auto") return open_best();

  const std::size_t colon = spec.find(':');
  const std::string_view number = colon == std::string_view::npos ? "0" : spec.substr(colon + 1);
  int index = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), index);
  if (error == std::errc{} && end == number.data() + number.size() && index >= 0) {
    for (const Entry& entry : entries) {
      if (name_of(entry.backend) == spec.substr(0, colon)) return open_listed(entry, index);
    }
  }
  refuse("'{}' names no device; use cpu, cuda or opencl, each with an optional :N, or auto", spec);
}

}  // namespace troika
