#include "model/probe/texture.hpp"

#include "backends/opencl/driver.hpp"
#include "core/fail.hpp"
#include "core/storage.hpp"
#include "troika/interop/cuda.hpp"
#include "troika/interop/opencl.hpp"

#ifdef TROIKA_HAS_CUDA
#include "backends/cuda/driver.hpp"
#endif

namespace troika::probing {

std::shared_ptr<const std::uint64_t> cuda_texture([[maybe_unused]] const Buffer& buffer) {
#ifdef TROIKA_HAS_CUDA
  using namespace backend::cuda;
  CUDA_RESOURCE_DESC resource{};
  resource.resType = CU_RESOURCE_TYPE_LINEAR;
  resource.res.linear = {as_device_pointer(cuda_pointer(buffer)), CU_AD_FORMAT_UNSIGNED_INT32, texel_words,
                         buffer.size()};
  CUDA_TEXTURE_DESC reading{};
  reading.flags = CU_TRSF_READ_AS_INTEGER;

  CUcontext context = cuda_context(buffer.device());
  const ContextScope scope{context};
  CUtexObject texture = 0;
  check(driver().cuTexObjectCreate(&texture, &resource, &reading, nullptr), "making a texture");
  return {new std::uint64_t{texture}, [context](const std::uint64_t* object) {
            const ContextScope again{context};
            driver().cuTexObjectDestroy(*object);
            delete object;
          }};
#else
  fail(ErrorCode::unavailable, "this build has no CUDA backend");
#endif
}

bool has_images(const Device& opencl) {
  using namespace backend::opencl;
  return query<cl_bool>(driver().clGetDeviceInfo, opencl_device(opencl), CL_DEVICE_IMAGE_SUPPORT) != 0;
}

Buffer opencl_image(const Buffer& buffer) {
  using namespace backend::opencl;
  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT32};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
  shape.image_width = buffer.size() / (texel_words * sizeof(cl_uint));
  shape.buffer = opencl_memory(buffer);
  Owned<cl_mem> image = create("making an image", driver().clCreateImage, opencl_context(buffer.device()),
                               CL_MEM_READ_ONLY, &format, &shape, nullptr);
  cl_mem handle = image.get();
  return detail::borrow_memory(
      buffer.device(), {.handle = handle, .owner = std::move(image), .parent = handle}, buffer.size());
}

}  // namespace troika::probing
