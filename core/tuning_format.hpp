// The text of the tuning file. docs/tuning.md states the format, which every later release must still read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "troika/tuning.hpp"

namespace troika::detail::tuning {

/// A device, as the file names it.
struct Identity {
  std::string backend;
  std::string name;
  std::string kind;
  int units = 0;

  bool operator==(const Identity&) const = default;
};

struct Record {
  Identity device;
  TuningEntry entry;
};

/// A line keeps its text, so that whatever this release makes no use of is written back unchanged.
struct Line {
  std::string text;
  std::optional<Record> record{};  ///< None for the version, a comment or a blank line.
};

[[nodiscard]] Identity identity_of(const DeviceInfo& device);

/// Refuses an entry that could not be read back as it is.
[[nodiscard]] Line line_for(const DeviceInfo& device, const TuningEntry& entry);

/// The lines always include the version, even if `text` is empty. A refusal names `path` and the line.
[[nodiscard]] std::vector<Line> parse(std::string_view text, std::string_view path);

[[nodiscard]] std::string to_text(const std::vector<Line>& lines);

/// One entry for each operation and class of `device`. Of two, the later counts.
[[nodiscard]] std::vector<TuningEntry> entries_of(const std::vector<Line>& lines, const Identity& device);

}  // namespace troika::detail::tuning
