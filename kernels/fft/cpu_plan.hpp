// How a pass is cut up for a CPU, whether TBB or OpenCL drives it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "kernels/fft/pass.hpp"

namespace troika::kernels::fft_lines {

struct Layout {
  std::int64_t height = 1;   ///< The length of the transforms down a tile.
  std::int64_t breadth = 0;  ///< For rows, that of the transforms across. 0 for columns.
  std::size_t shared_bytes = 0;
  double cost = 0;  ///< As in FftVersion.
};

/// The fastest way to run `pass`, if it fits the device's shared memory.
[[nodiscard]] std::optional<Layout> layout_of(const DeviceInfo& device, const FftPass& pass);

/// How many of a launch's `items`, which are rows or columns, go to one block.
[[nodiscard]] std::int64_t items_per_block(int units, const FftPass& pass, const Layout& layout,
                                           std::int64_t items);

/// FftVersion::cost.
[[nodiscard]] std::optional<double> cost(const DeviceInfo& device, const FftPass& pass);

/// FftVersion::prepare, for a kernel with the parameters of lines_cpu.cl's.
[[nodiscard]] FftLauncher prepare(const Device& device, const FftPass& pass, const Kernel& kernel);

}  // namespace troika::kernels::fft_lines
