#include <fmt/format.h>

#include "backends/cpu/device.hpp"
#include "backends/native.hpp"
#include "troika/interop/host.hpp"
#include "troika/interop/tbb.hpp"

namespace troika {

using backend::cpu::CpuDevice;

Device borrow_tbb_arena(tbb::task_arena& arena) {
  // It waits for a slot, so it must not happen under share_device's lock.
  const auto borrowed = backend::cpu::Arena::borrow(arena);
  return detail::share_device(fmt::format("cpu arena {}", fmt::ptr(&arena)), [&] {
    DeviceInfo info = backend::cpu::describe();
    info.units = arena.max_concurrency();
    return std::make_unique<CpuDevice>(info, borrowed);
  });
}

std::shared_ptr<tbb::task_arena> tbb_arena(const Device& device) {
  const auto arena = backend::device_as<CpuDevice>("tbb_arena", device).arena();
  return {arena, &arena->native()};
}

Buffer borrow_host_memory(const Device& device, HostSpan memory) {
  auto& cpu = backend::device_as<CpuDevice>("borrow_host_memory", device);
  return detail::borrow_memory(device, cpu.register_host(memory.bytes()), memory.bytes().size());
}

void* host_pointer(const Buffer& buffer) { return backend::native_memory<CpuDevice>("host_pointer", buffer); }

}  // namespace troika
