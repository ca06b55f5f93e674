#include "troika/device.hpp"

#include "core/context.hpp"
#include "core/fail.hpp"

namespace troika {

Device::Device(std::shared_ptr<detail::Context> context)
    : state_{std::move(context)}, cache_{state_->cache()} {}

const DeviceInfo& Device::info() const noexcept { return state_->info(); }

void Device::set_thread_limit(int threads) const {
  if (threads < 0) refuse("set_thread_limit: {} threads is negative; 0 lifts the limit", threads);
  if (!state_->guard([&] { return state_->backend().set_thread_limit(threads); })) {
    fail(ErrorCode::unsupported, "set_thread_limit: {} does not run on threads of Troika's own", info().id);
  }
}

void Device::set_memory_limits(const MemoryLimits& limits) const {
  state_->guard([&] { state_->pool().set_limits(limits); });
}

MemoryLimits Device::memory_limits() const {
  return state_->guard([&] { return state_->pool().limits(); });
}

MemoryStats Device::memory_stats() const {
  return state_->guard([&] { return state_->pool().stats(); });
}

void Device::trim() const {
  state_->guard([&] {
    state_->pool().trim();
    state_->pinned_pool().trim();
    state_->backend().trim();
  });
}

std::shared_ptr<const void> Device::find_or_make(
    std::type_index type, std::string_view key,
    const std::function<std::shared_ptr<const void>()>& make) const {
  state_->check_alive();
  return cache_->find_or_make(type, key, make);
}

}  // namespace troika
