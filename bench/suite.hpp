// Which cases run on which devices.
#pragma once

#include <string>
#include <vector>

namespace troika::bench {

/// Registers the named cases on every device present and, on request, the neighbours of the standard suite's
/// convolutions and reductions. With neither, it registers the standard suite.
/// `with_variants` adds each of matmul_variants as an implementation.
void add_suite(const std::vector<std::string>& case_names, bool with_neighbours, bool with_variants);

}  // namespace troika::bench
