#include "backends/cuda/device.hpp"

namespace troika::backend::cuda {
namespace {

CUarray_format format_of(Type type) {
  switch (type) {
    case Type::u8: return CU_AD_FORMAT_UNSIGNED_INT8;
    case Type::u16: return CU_AD_FORMAT_UNSIGNED_INT16;
    case Type::f16: return CU_AD_FORMAT_HALF;
    default: return CU_AD_FORMAT_FLOAT;
  }
}

/// An axis that the array lacks has the extent 0, and layers count as depth.
CUDA_ARRAY3D_DESCRIPTOR array_for(const TextureLayout& layout) {
  CUDA_ARRAY3D_DESCRIPTOR array{};
  array.Width = layout.extent.x;
  if (layout.dimensions > 1) array.Height = layout.extent.y;
  if (layout.dimensions == 3 || layout.options.layered)
    array.Depth = layout.dimensions == 1 ? layout.extent.y : layout.extent.z;
  array.Format = format_of(layout.type);
  array.NumChannels = layout.channels;
  array.Flags = layout.options.layered ? CUDA_ARRAY3D_LAYERED : 0;
  return array;
}

CUDA_TEXTURE_DESC sampling_for(const TextureOptions& options) {
  CUDA_TEXTURE_DESC sampling{};
  for (CUaddress_mode& mode : sampling.addressMode) {
    mode = options.addressing == Addressing::wrap ? CU_TR_ADDRESS_MODE_WRAP : CU_TR_ADDRESS_MODE_CLAMP;
  }
  sampling.filterMode =
      options.sampling == Sampling::linear ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
  sampling.flags = options.normalized_coordinates ? CU_TRSF_NORMALIZED_COORDINATES : 0;
  return sampling;
}

}  // namespace

Dim3 CudaDevice::max_texture_extent(const TextureLayout& layout) const {
  const auto get = [&](CUdevice_attribute attribute) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, attribute, device_), "describing a device");
    return value;
  };
#define MOST(name) get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE##name)
  if (layout.dimensions == 3) return {MOST(3D_WIDTH), MOST(3D_HEIGHT), MOST(3D_DEPTH)};
  if (!layout.options.layered)
    return layout.dimensions == 1 ? Dim3{MOST(1D_WIDTH)} : Dim3{MOST(2D_WIDTH), MOST(2D_HEIGHT)};
  if (layout.dimensions == 1) return {MOST(1D_LAYERED_WIDTH), MOST(1D_LAYERED_LAYERS)};
  return {MOST(2D_LAYERED_WIDTH), MOST(2D_LAYERED_HEIGHT), MOST(2D_LAYERED_LAYERS)};
#undef MOST
}

std::unique_ptr<Texture> CudaDevice::make_texture(const TextureLayout& layout) {
  const ContextScope scope{context_};
  auto texture = std::make_unique<CudaTexture>();
  texture->layout = layout;
  const CUDA_ARRAY3D_DESCRIPTOR shape = array_for(layout);
  CUarray array = nullptr;
  check(driver().cuArray3DCreate(&array, &shape), "allocating a texture");
  texture->array = {array, [context = context_](CUarray released) {
                      const ContextScope again{context};
                      driver().cuArrayDestroy(released);
                    }};

  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_ARRAY;
  resource.res.array.hArray = array;
  const CUDA_TEXTURE_DESC sampling = sampling_for(layout.options);
  CUtexObject object = 0;
  check(driver().cuTexObjectCreate(&object, &resource, &sampling, nullptr), "making a texture");
  texture->handle = as_pointer(object);
  texture->object = {texture->handle, [context = context_](void* released) {
                       const ContextScope again{context};
                       driver().cuTexObjectDestroy(as_device_pointer(released));
                     }};
  return texture;
}

}  // namespace troika::backend::cuda
