// The check of an output that may rightly hold any value, even one that looks unwritten.
#pragma once

#include <functional>
#include <vector>

#include "bench/compare/case.hpp"
#include "reference/sum.hpp"

namespace troika::compare {

/// The exact value at a position in the output, and the magnitude that its error is taken over.
using Exact = std::function<reference::Sum(std::int64_t)>;

/// For an output of this type and shape. About `count` values are checked, and up to as many again of those
/// that still hold the poison or are not finite.
[[nodiscard]] Data given_data(const std::vector<HostInput>& inputs, Type type, const Shape& shape,
                              std::int64_t count, Exact exact);

/// The same for a user's kernel. It refers to `custom`, which must outlive it.
[[nodiscard]] Data custom_data(const CustomCase& custom);

}  // namespace troika::compare
