#include "core/object_cache.hpp"

#include <algorithm>

namespace troika::detail {

std::shared_ptr<const void> ObjectCache::find_or_make(
    std::type_index type, std::string_view key, const std::function<std::shared_ptr<const void>()>& make) {
  {
    const std::lock_guard lock{mutex_};
    if (const auto found = entries_.find(std::tuple{key, type}); found != entries_.end()) {
      found->second.last_used = ++clock_;
      return found->second.object;
    }
  }
  // Making and destroying happen outside the lock: either may be slow, and `make` may use the cache itself.
  const std::shared_ptr<const void> made = make();
  std::shared_ptr<const void> evicted;
  const std::lock_guard lock{mutex_};
  const auto entry = entries_.try_emplace({std::string{key}, type}, Entry{made, ++clock_}).first;
  std::shared_ptr<const void> object = entry->second.object;
  if (entries_.size() > capacity) {
    const auto oldest =
        std::ranges::min_element(entries_, {}, [](const auto& pair) { return pair.second.last_used; });
    evicted = std::move(oldest->second.object);
    entries_.erase(oldest);
  }
  return object;
}

}  // namespace troika::detail
