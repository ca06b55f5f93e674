#include <fmt/format.h>

#include "backends/cpu/device.hpp"
#include "backends/native.hpp"
#include "core/foreign_view.hpp"
#include "troika/interop/host.hpp"
#include "troika/interop/tbb.hpp"

namespace troika {

using backend::cpu::CpuDevice;

namespace {

template <typename Byte>
Array borrow_elements(BasicHostSpan<Byte> memory, const Shape& shape) {
  if (!memory.type())
    refuse("borrow_host_array: raw bytes have no type; make an Array of borrow_host_memory");
  const std::span bytes{const_cast<std::byte*>(memory.bytes().data()), memory.bytes().size()};
  const std::size_t count = bytes.size() / size_of(*memory.type());
  if (std::cmp_not_equal(count, shape.size()))
    refuse("borrow_host_array: the shape {} has {} elements, but the memory has {}", to_string(shape),
           shape.size(), count);
  return {borrow_host_memory(open_device("cpu"), bytes), *memory.type(), shape};
}

}  // namespace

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

Array borrow_host_array(HostSpan memory, const Shape& shape) { return borrow_elements(memory, shape); }
Array borrow_host_input(ConstHostSpan memory, const Shape& shape) { return borrow_elements(memory, shape); }

Array borrow_host_array(void* origin, Type type, const Shape& shape, const Strides& strides) {
  return detail::foreign_view(origin, type, shape, strides, [](std::span<std::byte> bytes) {
    return borrow_host_memory(open_device("cpu"), bytes);
  });
}

void* host_pointer(const Buffer& buffer) { return backend::native_memory<CpuDevice>("host_pointer", buffer); }

}  // namespace troika
