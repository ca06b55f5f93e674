#include <algorithm>
#include <vector>

#include "backends/host_memory.hpp"
#include "backends/opencl/device.hpp"
#include "core/fail.hpp"

namespace troika::backend::opencl {
namespace {

cl_image_format format_of(const TextureLayout& layout) {
  const cl_channel_order order = layout.channels == 1 ? CL_R : layout.channels == 2 ? CL_RG : CL_RGBA;
  switch (layout.type) {
    case Type::u8: return {order, CL_UNORM_INT8};
    case Type::u16: return {order, CL_UNORM_INT16};
    case Type::f16: return {order, CL_HALF_FLOAT};
    default: return {order, CL_FLOAT};
  }
}

cl_image_desc image_for(const TextureLayout& layout) {
  const bool layered = layout.options.layered;
  cl_image_desc image{};
  image.image_width = layout.extent.x;
  if (layout.dimensions == 1) {
    image.image_type = layered ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
    if (layered) image.image_array_size = layout.extent.y;
    return image;
  }
  image.image_height = layout.extent.y;
  if (layout.dimensions == 2) {
    image.image_type = layered ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
    if (layered) image.image_array_size = layout.extent.z;
    return image;
  }
  image.image_type = CL_MEM_OBJECT_IMAGE3D;
  image.image_depth = layout.extent.z;
  return image;
}

bool has_format(cl_context context, const TextureLayout& layout) {
  const auto list = [&](cl_uint room, cl_image_format* formats, cl_uint* count) {
    check(driver().clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, image_for(layout).image_type, room,
                                              formats, count),
          "listing image formats");
  };
  cl_uint count = 0;
  list(0, nullptr, &count);
  std::vector<cl_image_format> formats(count);
  if (count > 0) list(count, formats.data(), nullptr);
  return std::ranges::any_of(formats, [wanted = format_of(layout)](const cl_image_format& format) {
    return format.image_channel_order == wanted.image_channel_order &&
           format.image_channel_data_type == wanted.image_channel_data_type;
  });
}

}  // namespace

Dim3 OpenclDevice::max_texture_extent(const TextureLayout& layout) const {
  const auto get = [&](cl_device_info name) {
    return query<std::size_t>(driver().clGetDeviceInfo, id_, name);
  };
  if (layout.dimensions == 3) {
    return {get(CL_DEVICE_IMAGE3D_MAX_WIDTH), get(CL_DEVICE_IMAGE3D_MAX_HEIGHT),
            get(CL_DEVICE_IMAGE3D_MAX_DEPTH)};
  }
  const std::size_t width = get(CL_DEVICE_IMAGE2D_MAX_WIDTH);
  const std::size_t layers = get(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
  return layout.dimensions == 1 ? Dim3{width, layers}
                                : Dim3{width, get(CL_DEVICE_IMAGE2D_MAX_HEIGHT), layers};
}

std::unique_ptr<Texture> OpenclDevice::make_texture(const TextureLayout& layout) {
  if (is_pocl() && layout.options.layered && layout.options.normalized_coordinates) {
    fail(ErrorCode::unsupported, "Texture: with normalized_coordinates, {} ({}) would read the wrong layer",
         info().id, info().driver);
  }
  auto texture = std::make_unique<OpenclTexture>();
  texture->layout = layout;
  // Every device has formats of four channels. PoCL lists one of a single f16, but cannot read it.
  if (!has_format(context(), layout) || (is_pocl() && layout.type == Type::f16)) texture->layout.channels = 4;
  const cl_image_format format = format_of(texture->layout);
  const cl_image_desc image = image_for(layout);
  const TextureOptions& options = layout.options;
  texture->image = create("allocating a texture", driver().clCreateImage, context(), CL_MEM_READ_ONLY,
                          &format, &image, nullptr);
  texture->sampler =
      create("making a sampler", driver().clCreateSampler, context(),
             options.normalized_coordinates ? CL_TRUE : CL_FALSE,
             options.addressing == Addressing::wrap ? CL_ADDRESS_REPEAT : CL_ADDRESS_CLAMP_TO_EDGE,
             options.sampling == Sampling::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
  if (!info().maps_host_memory) make_resident(texture->image.get());
  // NVIDIA's driver refuses every copy on the device into a 1D array's second layer.
  if (has_nvidia_driver() && image.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    texture->detour = allocate_host_memory(texture->layout.bytes());
  texture->handle = texture.get();
  return texture;
}

}  // namespace troika::backend::opencl
