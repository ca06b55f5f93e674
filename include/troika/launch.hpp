#pragma once

#include <cstddef>
#include <cstdint>

#include "troika/shape.hpp"

namespace troika {

/// One to three extents; those left out are 1. It takes any integers, and a launch checks their range.
struct Dim3 {
  constexpr Dim3() noexcept = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  constexpr Dim3(X along_x, Y along_y = 1, Z along_z = 1)
      : x{Index{along_x}}, y{Index{along_y}}, z{Index{along_z}} {}

  bool operator==(const Dim3&) const noexcept = default;

  std::int64_t x = 1;
  std::int64_t y = 1;
  std::int64_t z = 1;
};

/// How a kernel is spread over a device. A plain value: `Launch{.grid = {blocks}, .block = {256}}`.
struct Launch {
  /// Counted in blocks on every backend, OpenCL included. A grid with a zero in it runs nothing.
  Dim3 grid{};
  /// Threads in a block. A CPU kernel is called once a block, and reads this from its Block.
  Dim3 block{};
  /// Dynamic shared memory a block: `extern __shared__` in CUDA, a trailing `__local` pointer parameter in
  /// OpenCL, Block::shared on the CPU.
  std::size_t shared_bytes = 0;
  /// Blocks that are scheduled together, up to DeviceInfo::max_cluster_blocks. It must divide the grid.
  Dim3 cluster{};
};

}  // namespace troika
