// Which cases run on which devices.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troika::bench {

struct Entry {
  std::string case_name;                    ///< As KERNEL/CASE.
  std::vector<std::string_view> targets{};  ///< None means every one that is present.
};

/// Registers these cases and, on request, the neighbours of the standard suite's
/// convolutions and reductions. With neither, it registers the standard suite.
/// `with_variants` adds each of matmul_variants, and each ConvolveMethod, as an implementation.
void add_suite(std::vector<Entry> entries, bool with_neighbours, bool with_variants);

}  // namespace troika::bench
