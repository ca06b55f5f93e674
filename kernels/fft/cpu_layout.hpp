// Whether a pass on a CPU goes by columns or by rows, how it is shared among cores, and what that costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/fft/pass.hpp"

namespace troika::kernels::fft_lines {

struct Layout {
  std::int64_t height = 1;     ///< The length of the transforms down a tile.
  std::int64_t breadth = 0;    ///< For rows, that of the transforms across. 0 for columns.
  std::int64_t per_block = 1;  ///< Rows, or whole tiles of columns.
  std::size_t shared_bytes = 0;
  double cost = 0;  ///< As in FftVersion.
};

/// The fastest way to run `pass`, if there is one that fits the device's shared memory.
[[nodiscard]] std::optional<Layout> layout_of(const DeviceInfo& device, const FftPass& pass);

/// FftVersion::cost.
[[nodiscard]] std::optional<double> cost(const DeviceInfo& device, const FftPass& pass);

}  // namespace troika::kernels::fft_lines
