// Which cases run on which devices.
#pragma once

#include <string>
#include <vector>

namespace troika::bench {

/// Registers the named cases on every device present or, with none named, the standard suite.
void add_suite(const std::vector<std::string>& case_names);

}  // namespace troika::bench
