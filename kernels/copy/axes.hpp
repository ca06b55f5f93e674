#pragma once

#include <cstdint>
#include <vector>

#include "kernels/copy/tiles.h"
#include "troika/array.hpp"

namespace troika::kernels {

/// The same pairs of elements as two views hold, in as few axes as they allow. Here, units are elements.
struct MergedAxes {
  /// At least one, by rising target stride, which is positive. Only a lone axis can have extent 1.
  std::vector<CopyAxis> axes;
  std::int64_t source_offset;
  std::int64_t target_offset;
};

/// For views of one shape that is not empty.
[[nodiscard]] MergedAxes merge_axes(const Array& source, const Array& target);

}  // namespace troika::kernels
