#include "troika/tuning.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "core/context.hpp"
#include "core/fail.hpp"
#include "core/process.hpp"
#include "core/settings_file.hpp"
#include "core/tuning_format.hpp"

namespace troika {
namespace {

namespace tuning = detail::tuning;

detail::SettingsFile tuning_file() {
  return {"the tuning file", tuning_path(), "; set TROIKA_TUNING_FILE to another, or to off"};
}

std::vector<tuning::Line> read_lines(const detail::SettingsFile& file) {
  return tuning::parse(file.read().value_or(""), file.path);
}

template <typename Change>
void change_lines(const detail::SettingsFile& file, const Change& change) {
  file.change([&](std::string_view text) {
    std::vector<tuning::Line> lines = tuning::parse(text, file.path);
    change(lines);
    return tuning::to_text(lines);
  });
}

detail::TuningCache& cache_of(const Device& device) {
  // A forked child may have inherited the cache's lock. A lost device is no obstacle, since no driver is
  // called.
  if (detail::is_forked()) detail::check_process();
  return detail::Access::state(device).tuning();
}

/// Which lines hold entries of a device. An empty name matches every one.
auto matching(const DeviceInfo& device, std::string_view operation, std::string_view problem_class) {
  return [=, identity = tuning::identity_of(device)](const tuning::Line& line) {
    return line.record && line.record->device == identity &&
           (operation.empty() || line.record->entry.operation == operation) &&
           (problem_class.empty() || line.record->entry.problem_class == problem_class);
  };
}

}  // namespace

std::string find_tuning(const Device& device, std::string_view operation, std::string_view problem_class) {
  return cache_of(device).find(device.info(), operation, problem_class);
}

bool has_tuning(const Device& device) { return cache_of(device).has_entries(device.info()); }

void use_tuning(const Device& device, bool use) { cache_of(device).set_used(use); }

std::string tuning_path() { return detail::settings_path("TROIKA_TUNING_FILE", "tuning.txt"); }

std::vector<TuningEntry> list_tuning(const DeviceInfo& device) {
  return tuning::entries_of(read_lines(tuning_file()), tuning::identity_of(device));
}

void store_tuning(const DeviceInfo& device, const TuningEntry& entry) {
  const tuning::Line line = tuning::line_for(device, entry);
  const detail::SettingsFile file = tuning_file();
  if (file.path.empty())
    fail(ErrorCode::unavailable, "store_tuning: tuning is off; name a file in TROIKA_TUNING_FILE");
  change_lines(file, [&](std::vector<tuning::Line>& lines) {
    std::erase_if(lines, matching(device, entry.operation, entry.problem_class));
    lines.push_back(line);
  });
  detail::TuningCache::file_changed();
}

std::size_t clear_tuning(const DeviceInfo& device, std::string_view operation,
                         std::string_view problem_class) {
  const detail::SettingsFile file = tuning_file();
  const auto matches = matching(device, operation, problem_class);
  std::size_t removed = 0;
  if (std::ranges::any_of(read_lines(file), matches)) {
    change_lines(file, [&](std::vector<tuning::Line>& lines) { removed = std::erase_if(lines, matches); });
  }
  detail::TuningCache::file_changed();
  return removed;
}

}  // namespace troika
