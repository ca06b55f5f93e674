#include <algorithm>
#include <array>
#include <bit>

#include "backends/cuda/device.hpp"

namespace troika::backend::cuda {
namespace {

/// The engine only moves bits, unless it is asked to round.
CUtensorMapDataType data_type(std::size_t element_bytes, bool round_to_tf32) {
  switch (element_bytes) {
    case 1: return CU_TENSOR_MAP_DATA_TYPE_UINT8;
    case 2: return CU_TENSOR_MAP_DATA_TYPE_UINT16;
    case 4: return round_to_tf32 ? CU_TENSOR_MAP_DATA_TYPE_TFLOAT32 : CU_TENSOR_MAP_DATA_TYPE_UINT32;
    default: return CU_TENSOR_MAP_DATA_TYPE_UINT64;
  }
}

CUtensorMapSwizzle swizzle_of(int bytes) {
  switch (bytes) {
    case 32: return CU_TENSOR_MAP_SWIZZLE_32B;
    case 64: return CU_TENSOR_MAP_SWIZZLE_64B;
    case 128: return CU_TENSOR_MAP_SWIZZLE_128B;
    default: return CU_TENSOR_MAP_SWIZZLE_NONE;
  }
}

}  // namespace

TensorMap::Descriptor CudaDevice::map_tensor(const Memory& memory, const Array& array, const Shape& box,
                                             const TensorMapOptions& options) {
  // The driver counts axes from the last, and takes no stride for that one.
  const std::size_t element_bytes = size_of(array.type());
  std::array<cuuint64_t, max_rank> extents{};
  std::array<cuuint64_t, max_rank> strides{};
  std::array<cuuint32_t, max_rank> box_extents{};
  std::array<cuuint32_t, max_rank> steps{};
  // An axis of one index is never stepped along, and gets a stride that clears all the rest.
  const cuuint64_t idle_stride =
      std::min<cuuint64_t>(array.buffer().size() + 15, (cuuint64_t{1} << 40) - 1) / 16 * 16;
  for (int i = 0; i < array.rank(); ++i) {
    extents[i] = array.shape()[-1 - i];
    box_extents[i] = static_cast<cuuint32_t>(box[-1 - i]);
    steps[i] = 1;
    if (i > 0) strides[i - 1] = extents[i] > 1 ? array.strides()[-1 - i] * element_bytes : idle_stride;
  }

  alignas(sizeof(CUtensorMap)) CUtensorMap map{};
  const ContextScope scope{context_};
  check(
      driver().cuTensorMapEncodeTiled(&map, data_type(element_bytes, options.round_to_tf32), array.rank(),
                                      static_cast<std::byte*>(memory.handle) + array.offset() * element_bytes,
                                      extents.data(), strides.data(), box_extents.data(), steps.data(),
                                      CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle_of(options.swizzle_bytes),
                                      CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE),
      "making a tensor map");
  return std::bit_cast<TensorMap::Descriptor>(map);
}

}  // namespace troika::backend::cuda
