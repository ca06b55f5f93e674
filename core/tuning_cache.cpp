#include "core/tuning_cache.hpp"

#include "core/fail.hpp"
#include "troika/tuning.hpp"

namespace troika::detail {
namespace {

std::atomic<std::uint64_t> latest_edition = 1;

}  // namespace

void TuningCache::file_changed() noexcept { ++latest_edition; }

bool TuningCache::has_entries(const DeviceInfo& device) {
  if (edition_ != latest_edition) refresh(device);
  return has_entries_;
}

std::string TuningCache::find(const DeviceInfo& device, std::string_view operation,
                              std::string_view problem_class) {
  if (!has_entries(device)) return {};
  const std::lock_guard lock{mutex_};
  const auto found = variants_.find(std::tuple{operation, problem_class});
  return found != variants_.end() ? found->second : std::string{};
}

void TuningCache::set_used(bool used) {
  const std::lock_guard lock{mutex_};
  used_ = used;
  edition_ = 0;
}

void TuningCache::refresh(const DeviceInfo& device) {
  const std::lock_guard lock{mutex_};
  const std::uint64_t edition = latest_edition;
  if (edition_ == edition) return;
  variants_.clear();
  // Tuning only buys speed, so an operation does not fail for want of it.
  attempt([&] {
    if (!used_) return;
    for (const TuningEntry& entry : list_tuning(device))
      variants_[{entry.operation, entry.problem_class}] = entry.variant;
  });
  has_entries_ = !variants_.empty();
  edition_ = edition;
}

}  // namespace troika::detail
