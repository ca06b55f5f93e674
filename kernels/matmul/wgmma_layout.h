// What the host and the wgmma kernel agree on.
#pragma once

namespace wgmma {

/// All that the copy engine moves is boxes of swizzled lines of this length.
constexpr int line_bytes = 128;
/// A box of A or B. It serves 64 rows or columns of a tile, whether its lines run along k or across it.
constexpr int box_lines = 64;
constexpr int box_bytes = box_lines * line_bytes;
/// A box of C holds one warp's rows.
constexpr int result_box_lines = 16;
constexpr int result_box_bytes = result_box_lines * line_bytes;
/// The swizzle's pattern starts again after this many bytes.
constexpr int alignment = 1024;
/// The bf16 matrices whose sum is one f32 matrix, largest first, for Precision::split.
constexpr int parts = 3;

/// A warpgroup for every 64 rows, and one that loads.
constexpr int block_threads(int rows) { return (rows / 64 + 1) * 128; }

/// The stages, each warp's staging boxes, two barriers a stage, and room to align them all.
constexpr int shared_bytes(int rows, int columns, int stages, int staging_boxes) {
  return stages * (rows + columns) * line_bytes + rows * staging_boxes * line_bytes + stages * 16 + alignment;
}

}  // namespace wgmma
