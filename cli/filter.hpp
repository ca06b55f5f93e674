#pragma once

#include <string>

#include "troika/filter.hpp"

namespace troika::cli {

/// The filter that --filter names, or else the one in the file of that name.
[[nodiscard]] Filter parse_filter(const std::string& text);

}  // namespace troika::cli
