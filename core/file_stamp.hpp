// A note of a file's state, by which a later process can tell that it has changed without reading it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace troika::detail {

/// The size, the time of the last write and the absolute path, or nothing if there is no such file. Links
/// stay in the path, so that pointing one at another file counts as a change.
[[nodiscard]] std::string stamp_of(const std::filesystem::path& file);

/// Whether the file is still as stamp_of found it. False for any other text.
[[nodiscard]] bool is_unchanged(std::string_view stamp);

}  // namespace troika::detail
