#include "core/context.hpp"

#include <map>

#include "core/access.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"

namespace troika::detail {
namespace {

constexpr std::size_t max_pinned_allocation = std::size_t{1} << 46;
constexpr std::size_t max_idle_pinned_bytes = std::size_t{256} << 20;

struct OpenContexts {
  std::mutex mutex;
  std::map<std::string, std::weak_ptr<Context>> by_key;
};

}  // namespace

Context::Context(std::unique_ptr<backend::Device> backend)
    : backend_{std::move(backend)},
      pool_{fmt::format("{}'s memory", info().id),
            info().max_allocation_bytes,
            {.idle_bytes = info().memory_bytes / 8},
            [this](std::size_t bytes) { return backend_->allocate(bytes); }},
      pinned_pool_{fmt::format("pinned memory for {}", info().id),
                   max_pinned_allocation,
                   {.idle_bytes = max_idle_pinned_bytes},
                   [this](std::size_t bytes) { return backend_->allocate_pinned(bytes); }} {}

Device Context::device() { return Access::make<Device>(shared_from_this()); }

std::shared_ptr<ObjectCache> Context::cache() {
  check_process();
  const std::lock_guard lock{mutex_};
  std::shared_ptr<ObjectCache> cache = cache_.lock();
  if (!cache) cache_ = cache = make_state<ObjectCache>();
  return cache;
}

void Context::check_alive() const {
  if (is_forked()) check_process();
  if (lost_.load(std::memory_order_acquire))
    fail(ErrorCode::device_lost, "{} was lost earlier: {}", info().id, loss_);
}

void Context::lose(const Error& cause) {
  const std::lock_guard lock{mutex_};
  if (lost_) return;
  loss_ = cause.what();
  lost_.store(true, std::memory_order_release);
}

Device share_device(const std::string& key, const std::function<std::unique_ptr<backend::Device>()>& open) {
  check_process();
  auto& contexts = everlasting<OpenContexts>();
  const std::lock_guard lock{contexts.mutex};
  std::erase_if(contexts.by_key, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<Context>& known = contexts.by_key[key];
  std::shared_ptr<Context> context = known.lock();
  if (!context) known = context = make_state<Context>(open());
  return context->device();
}

void alias_device(const std::string& key, const Device& device) {
  auto& contexts = everlasting<OpenContexts>();
  const std::lock_guard lock{contexts.mutex};
  contexts.by_key[key] = Access::shared(device);
}

}  // namespace troika::detail
