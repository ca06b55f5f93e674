#pragma once

#include "cli/commands.hpp"
#include "troika/filter.hpp"

namespace troika::cli {

/// The filter that --filter names, or else the one in the file of that name.
[[nodiscard]] Filter parse_filter(const ConvolveArguments& arguments);

}  // namespace troika::cli
