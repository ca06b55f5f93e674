// Which cases run on which devices.
#pragma once

#include <string>
#include <vector>

namespace troika::bench {

/// Registers the named cases on every device present or, with none named, the standard suite.
/// `with_variants` adds each of matmul_variants as an implementation.
void add_suite(const std::vector<std::string>& case_names, bool with_variants);

}  // namespace troika::bench
