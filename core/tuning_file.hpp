// The tuning file on disk, which any number of processes may read and change at once.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/tuning_format.hpp"

namespace troika::detail::tuning {

/// An empty path, or a file that does not exist, reads as an empty file.
[[nodiscard]] std::vector<Line> read_file(const std::string& path);

/// Reads the file, lets `change` edit its lines and replaces it, while no other writer can. A reader sees the
/// old file or the new one, whole.
void change_file(const std::string& path, const std::function<void(std::vector<Line>&)>& change);

}  // namespace troika::detail::tuning
