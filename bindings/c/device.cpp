#include "bindings/c/handles.hpp"

using namespace troika;
using namespace troika::c;

struct troika_device_list {  // NOLINT(readability-identifier-naming)
  DeviceList value;
};

namespace {

constexpr troika_memory_limits no_limits{0, MemoryLimits{}.total_bytes, MemoryLimits{}.idle_bytes};

}  // namespace

void troika::c::describe(const DeviceInfo& device, troika_device_info* info) {
  write_struct(info,
               {.struct_size = 0,
                .id = device.id.c_str(),
                .name = device.name.c_str(),
                .vendor = device.vendor.c_str(),
                .driver = device.driver.c_str(),
                .backend = static_cast<troika_backend>(device.backend),
                .kind = static_cast<troika_device_kind>(device.kind),
                .compute_capability = device.compute_capability,
                .units = device.units,
                .warp_width = device.warp_width,
                .clock_mhz = device.clock_mhz,
                .memory_bytes = device.memory_bytes,
                .max_allocation_bytes = device.max_allocation_bytes,
                .cache_bytes = device.cache_bytes,
                .max_shared_bytes = device.max_shared_bytes,
                .max_constant_bytes = device.max_constant_bytes,
                .max_block = to_c(device.max_block),
                .max_grid = to_c(device.max_grid),
                .max_block_threads = device.max_block_threads,
                .max_cluster_blocks = device.max_cluster_blocks,
                .has_f64 = device.has_f64,
                .maps_host_memory = device.maps_host_memory,
                .has_tensor_maps = device.has_tensor_maps,
                .pci_address = device.pci_address.c_str(),
                .has_fma = device.has_fma,
                .has_denormals = device.has_denormals,
                .has_exact_division = device.has_exact_division,
                .has_textures = device.has_textures},
               "info");
}

troika_status troika_device_list_create(troika_device_list** list) { return create(list, list_devices); }

troika_status troika_device_list_get_count(const troika_device_list* list, size_t* count) {
  return answer(count, [&] { return get(list, "list").devices.size(); });
}

troika_status troika_device_list_get_info(const troika_device_list* list, size_t index,
                                          troika_device_info* info) {
  return guard([&] {
    const std::vector<DeviceInfo>& devices = get(list, "list").devices;
    if (index >= devices.size())
      refuse("`index` is {}, but the list has {} device(s)", index, devices.size());
    describe(devices[index], info);
  });
}

troika_status troika_device_list_get_reason(const troika_device_list* list, troika_backend backend,
                                            const char** reason) {
  return answer(reason, [&] {
    const std::vector<UnavailableBackend>& unavailable = get(list, "list").unavailable;
    const auto found = std::ranges::find(unavailable, enumerator(backend, Backend::opencl, "backend"),
                                         &UnavailableBackend::backend);
    return found == unavailable.end() ? nullptr : found->reason.c_str();
  });
}

void troika_device_list_release(troika_device_list* list) { delete list; }

troika_status troika_device_open(const char* spec, troika_device** device) {
  return create(device, [&] { return open_device(need(spec, "spec")); });
}

troika_status troika_device_get_info(const troika_device* device, troika_device_info* info) {
  return guard([&] { describe(get(device, "device").info(), info); });
}

troika_status troika_device_set_thread_limit(const troika_device* device, int threads) {
  return guard([&] { get(device, "device").set_thread_limit(threads); });
}

troika_status troika_memory_limits_init(troika_memory_limits* limits, size_t struct_size) {
  return guard([&] { write_struct(limits, struct_size, no_limits, "limits"); });
}

troika_status troika_device_set_memory_limits(const troika_device* device,
                                              const troika_memory_limits* limits) {
  return guard([&] {
    const troika_memory_limits given = read_struct(limits, no_limits, "limits");
    get(device, "device").set_memory_limits({given.total_bytes, given.idle_bytes});
  });
}

troika_status troika_device_get_memory_limits(const troika_device* device, troika_memory_limits* limits) {
  return guard([&] {
    const MemoryLimits now = get(device, "device").memory_limits();
    write_struct(limits, {0, now.total_bytes, now.idle_bytes}, "limits");
  });
}

troika_status troika_device_get_memory_stats(const troika_device* device, troika_memory_stats* stats) {
  return guard([&] {
    const MemoryStats now = get(device, "device").memory_stats();
    write_struct(stats,
                 {0, now.used_bytes, now.idle_bytes, now.peak_bytes, now.allocations, now.driver_allocations},
                 "stats");
  });
}

troika_status troika_device_trim(const troika_device* device) {
  return guard([&] { get(device, "device").trim(); });
}

void troika_device_release(troika_device* device) { delete device; }
