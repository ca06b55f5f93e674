#include "backends/cpu/device.hpp"

#include <algorithm>

#include "backends/backends.hpp"
#include "backends/host_memory.hpp"
#include "core/context.hpp"

namespace troika::backend::cpu {

SharedMemory::Lease SharedMemory::take(std::size_t bytes) {
  Lease lease;
  if (const std::lock_guard lock{mutex_}; !idle_.empty()) {
    lease = std::move(idle_.back());
    idle_.pop_back();
  }
  return lease.bytes >= bytes ? lease : Lease{allocate_host_memory(bytes), bytes};
}

void SharedMemory::give_back(Lease lease) {
  const std::lock_guard lock{mutex_};
  idle_.push_back(std::move(lease));
}

void SharedMemory::clear() {
  const std::lock_guard lock{mutex_};
  idle_.clear();
}

CpuDevice::CpuDevice(DeviceInfo info, std::shared_ptr<Arena> borrowed)
    : Device{std::move(info)},
      is_borrowed_{borrowed != nullptr},
      arena_{is_borrowed_ ? std::move(borrowed) : std::make_shared<Arena>(this->info().units)} {}

Memory CpuDevice::allocate(std::size_t bytes) {
  const std::shared_ptr<std::byte> memory = allocate_host_memory(bytes);
  return {.handle = memory.get(), .host = memory.get(), .owner = memory};
}

Memory CpuDevice::register_host(std::span<std::byte> memory) {
  return {.handle = memory.data(), .host = memory.data(), .alignment = alignment_of(memory.data())};
}

bool CpuDevice::set_thread_limit(int threads) {
  if (is_borrowed_) return false;
  auto arena = std::make_shared<Arena>(threads == 0 ? info().units : std::min(threads, info().units));
  const std::lock_guard lock{mutex_};
  arena_.swap(arena);
  return true;
}

std::shared_ptr<Arena> CpuDevice::arena() const {
  const std::lock_guard lock{mutex_};
  return arena_;
}

std::vector<DeviceInfo> list() { return {describe()}; }

troika::Device open(int /*index*/) {
  return detail::share_device("cpu", [] { return std::make_unique<CpuDevice>(describe()); });
}

}  // namespace troika::backend::cpu
