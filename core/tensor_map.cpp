// Checks a TensorMap against the copy engine's limits, so that no driver sees a bad one.
#include "troika/tensor_map.hpp"

#include <algorithm>

#include "core/access.hpp"
#include "core/context.hpp"
#include "core/fail.hpp"
#include "core/storage.hpp"

namespace troika {
namespace {

constexpr int most_axes = 5;
constexpr std::int64_t unit_bytes = 16;
constexpr std::int64_t most_indices = std::int64_t{1} << 32;
constexpr std::int64_t stride_limit_bytes = std::int64_t{1} << 40;
constexpr std::int64_t most_box_indices = 256;

bool all_within(const Shape& shape, std::int64_t most) {
  return std::ranges::all_of(shape, [&](std::int64_t extent) { return extent >= 1 && extent <= most; });
}

void check_array(const Array& array) {
  if (is_complex(array.type())) refuse("TensorMap: the array is {}, but must be real", name_of(array.type()));
  if (array.rank() < 1 || array.rank() > most_axes || !all_within(array.shape(), most_indices)) {
    refuse("TensorMap: the array has shape {}, but needs 1 to {} axes of 1 to 2^32 indices",
           to_string(array.shape()), most_axes);
  }
  if (array.shape()[-1] > 1 && array.strides()[-1] != 1) {
    refuse("TensorMap: the array has strides {}, but its last axis must be contiguous",
           to_string(array.strides()));
  }
  const auto element_bytes = static_cast<std::int64_t>(size_of(array.type()));
  if (array.buffer().alignment() < unit_bytes || array.offset() * element_bytes % unit_bytes != 0) {
    refuse("TensorMap: the array's first element is not at a multiple of {} bytes", unit_bytes);
  }
  for (int axis = 0; axis < array.rank() - 1; ++axis) {
    const std::int64_t stride = array.shape()[axis] > 1 ? array.strides()[axis] * element_bytes : 0;
    if (stride < 0 || stride >= stride_limit_bytes || stride % unit_bytes != 0) {
      refuse("TensorMap: axis {} has a stride of {} bytes, but needs a multiple of {} from 0 to below 2^40",
             axis, stride, unit_bytes);
    }
  }
}

void check_box(const Array& array, const Shape& box, const TensorMapOptions& options) {
  if (box.rank() != array.rank() || !all_within(box, most_box_indices)) {
    refuse("TensorMap: the box has shape {}, but needs {} extent(s) from 1 to {}", to_string(box),
           array.rank(), most_box_indices);
  }
  const std::int64_t row_bytes = box[-1] * static_cast<std::int64_t>(size_of(array.type()));
  if (row_bytes % unit_bytes != 0) {
    refuse("TensorMap: a row of the box has {} bytes, which is not a multiple of {}", row_bytes, unit_bytes);
  }
  const int swizzle = options.swizzle_bytes;
  if (swizzle != 0 && swizzle != 32 && swizzle != 64 && swizzle != 128) {
    refuse("TensorMap: swizzle_bytes is {}, but must be 0, 32, 64 or 128", swizzle);
  }
  if (swizzle != 0 && row_bytes > swizzle) {
    refuse("TensorMap: a row of the box has {} bytes, which is more than the swizzle's {}", row_bytes,
           swizzle);
  }
  if (options.round_to_tf32 && array.type() != Type::f32) {
    refuse("TensorMap: round_to_tf32 needs f32, but the array is {}", name_of(array.type()));
  }
}

}  // namespace

TensorMap::TensorMap(const Array& array, const Shape& box, const TensorMapOptions& options)
    : buffer_{array.buffer()} {
  check_array(array);
  check_box(array, box, options);
  const detail::Storage& storage = detail::Access::state(buffer_);
  detail::Context& context = storage.context();
  if (!context.info().has_tensor_maps) {
    fail(ErrorCode::unsupported,
         "TensorMap: {} has no tensor copy engine; that takes CUDA on Hopper or later", context.info().id);
  }
  descriptor_ =
      context.guard([&] { return context.backend().map_tensor(storage.memory(), array, box, options); });
}

}  // namespace troika
