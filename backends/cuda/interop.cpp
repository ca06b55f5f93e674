#include "troika/interop/cuda.hpp"

#include <fmt/format.h>

#include "backends/backends.hpp"
#include "backends/cuda/device.hpp"
#include "backends/native.hpp"
#include "core/process.hpp"

namespace troika {
namespace backend::cuda {
namespace {

/// Looks without making the primary context, which takes a while and much memory.
bool is_primary(CUdevice device, CUcontext context) {
  unsigned flags = 0;
  int is_active = 0;
  check(driver().cuDevicePrimaryCtxGetState(device, &flags, &is_active), "examining a context");
  if (is_active == 0) return false;
  CUcontext primary = nullptr;
  check(driver().cuDevicePrimaryCtxRetain(&primary, device), "examining a context");
  driver().cuDevicePrimaryCtxRelease(device);
  return primary == context;
}

troika::Device device_of(CUstream stream) {
  CUcontext context = nullptr;
  const CUresult result = driver().cuStreamGetCtx(stream, &context);
  if (result == CUDA_ERROR_INVALID_CONTEXT) {
    refuse(
        "borrow_cuda_stream: a default stream needs a current context; call cudaSetDevice on this thread "
        "first");
  }
  check(result, "finding a stream's context");
  const ContextScope scope{context};
  CUdevice device = 0;
  check(driver().cuCtxGetDevice(&device), "finding a stream's device");
  if (is_primary(device, context)) return open(device);
  return detail::share_device(fmt::format("cuda context {}", fmt::ptr(context)),
                              [&] { return std::make_unique<CudaDevice>(device, context); });
}

/// Refuses what the driver does not know, since a kernel that touched it would take the context down.
void check_reachable(const CudaDevice& device, const std::byte* pointer) {
  const ContextScope scope{device.context()};
  CUdeviceptr reachable = 0;
  if (driver().cuPointerGetAttribute(&reachable, CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                                     as_device_pointer(pointer)) != CUDA_SUCCESS ||
      reachable != as_device_pointer(pointer)) {
    refuse("borrow_cuda_memory: the address {} is not memory that {} can reach", fmt::ptr(pointer),
           device.info().id);
  }
}

}  // namespace
}  // namespace backend::cuda

using backend::cuda::CudaDevice;

Queue borrow_cuda_stream(CUstream_st* stream) {
  detail::check_process();
  const Device device = backend::cuda::device_of(stream);
  return detail::borrow_queue(
      device, backend::device_as<CudaDevice>("borrow_cuda_stream", device).borrow_queue(stream));
}

Queue borrow_default_cuda_stream(const Device& device) {
  return detail::borrow_queue(
      device,
      backend::device_as<CudaDevice>("borrow_default_cuda_stream", device).borrow_queue(CU_STREAM_LEGACY));
}

Buffer borrow_cuda_memory(const Device& device, void* pointer, std::size_t bytes) {
  const auto& cuda = backend::device_as<CudaDevice>("borrow_cuda_memory", device);
  if (bytes > 0) {
    backend::cuda::check_reachable(cuda, static_cast<const std::byte*>(pointer));
    backend::cuda::check_reachable(cuda, static_cast<const std::byte*>(pointer) + bytes - 1);
  }
  return detail::borrow_memory(device, {.handle = pointer, .alignment = backend::alignment_of(pointer)},
                               bytes);
}

void order_cuda_streams(const Device& device, CUstream_st* earlier, CUstream_st* later) {
  using backend::cuda::check, backend::cuda::driver;
  const backend::cuda::ContextScope scope{
      backend::device_as<CudaDevice>("order_cuda_streams", device).context()};
  CUevent made = nullptr;
  check(driver().cuEventCreate(&made, CU_EVENT_DISABLE_TIMING), "ordering streams");
  const std::unique_ptr<CUevent_st, CUresult (*)(CUevent)> event{made, driver().cuEventDestroy};
  check(driver().cuEventRecord(made, earlier), "ordering streams");
  check(driver().cuStreamWaitEvent(later, made, 0), "ordering streams");
}

void finish_cuda_context(const Device& device) {
  const backend::cuda::ContextScope scope{
      backend::device_as<CudaDevice>("finish_cuda_context", device).context()};
  backend::cuda::check(backend::cuda::driver().cuCtxSynchronize(), "running queued work");
}

CUctx_st* cuda_context(const Device& device) {
  return backend::device_as<CudaDevice>("cuda_context", device).context();
}

CUstream_st* cuda_stream(const Queue& queue) {
  return static_cast<CUstream>(backend::native_queue<CudaDevice>("cuda_stream", queue));
}

void* cuda_pointer(const Buffer& buffer) {
  return backend::native_memory<CudaDevice>("cuda_pointer", buffer);
}

}  // namespace troika
