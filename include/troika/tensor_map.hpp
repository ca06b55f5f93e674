#pragma once

#include <array>
#include <cstddef>

#include "troika/array.hpp"

namespace troika {

struct TensorMapOptions {
  /// 32, 64 or 128 permutes the 16-byte pieces of each row of that many bytes in shared memory, as tensor
  /// cores expect. 0 leaves them in order.
  int swizzle_bytes = 0;
  /// Whether f32 elements are rounded to tf32 as they are loaded.
  bool round_to_tf32 = false;
};

/// Describes an Array to a GPU's tensor copy engine, which moves boxes of it to and from shared memory. What
/// lies outside the array is read as zero and not written.
///
/// It is an argument of a launch, where the kernel takes a `const __grid_constant__ CUtensorMap`, and keeps
/// the array's memory alive as a Buffer does. The kernel's coordinates run from the last axis to the first.
class TROIKA_API TensorMap {
 public:
  using Descriptor = std::array<std::byte, 128>;

  /// Needs DeviceInfo::has_tensor_maps. The array is real and has one to five axes, with 1 to 2^32 indices
  /// each. Its last axis is contiguous; its first element, and every other stride, is a multiple of 16 bytes.
  /// `box` has the same rank and extents up to 256, the last of which is a multiple of 16 bytes too.
  TensorMap(const Array& array, const Shape& box, const TensorMapOptions& options = {});

 private:
  friend class Argument;

  Buffer buffer_;
  Descriptor descriptor_{};
};

}  // namespace troika
