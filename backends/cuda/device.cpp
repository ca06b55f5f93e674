#include "backends/cuda/device.hpp"

#include "backends/backends.hpp"
#include "core/context.hpp"
#include "core/fail.hpp"

#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define TROIKA_NVTX(call) call
#else
#define TROIKA_NVTX(call)
#endif

namespace troika::backend::cuda {
namespace {

CUdevice device_at(int index) {
  CUdevice device = 0;
  check(driver().cuDeviceGet(&device, index), "looking up a device");
  return device;
}

}  // namespace

CudaDevice::CudaDevice(CUdevice device, CUcontext borrowed)
    : Device{describe(device)}, device_{device}, context_{borrowed}, is_primary_{borrowed == nullptr} {
  if (is_primary_) check(driver().cuDevicePrimaryCtxRetain(&context_, device), "opening the device");
}

CudaDevice::~CudaDevice() {
  if (is_primary_) driver().cuDevicePrimaryCtxRelease(device_);
}

Memory CudaDevice::allocate(std::size_t bytes) {
  const ContextScope scope{context_};
  CUdeviceptr pointer = 0;
  check(driver().cuMemAlloc(&pointer, bytes), "allocating memory");
  const auto release = [context = context_](void* memory) {
    const ContextScope release_scope{context};
    driver().cuMemFree(as_device_pointer(memory));
  };
  return {.handle = as_pointer(pointer), .owner = {as_pointer(pointer), release}};
}

Memory CudaDevice::allocate_pinned(std::size_t bytes) {
  const ContextScope scope{context_};
  void* host = nullptr;
  check(driver().cuMemHostAlloc(&host, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP),
        "allocating pinned memory");
  return own_pinned(host, driver().cuMemFreeHost);
}

Memory CudaDevice::register_host(std::span<std::byte> memory) {
  const ContextScope scope{context_};
  check(driver().cuMemHostRegister(memory.data(), memory.size(),
                                   CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP),
        "registering host memory");
  return own_pinned(memory.data(), driver().cuMemHostUnregister);
}

Memory CudaDevice::own_pinned(void* host, CUresult (*unpin)(void*)) const {
  const auto release = [context = context_, unpin](void* memory) {
    const ContextScope scope{context};
    unpin(memory);
  };
  Memory memory{
      .host = static_cast<std::byte*>(host), .alignment = alignment_of(host), .owner = {host, release}};
  if (info().maps_host_memory) {
    CUdeviceptr mapped = 0;
    check(driver().cuMemHostGetDevicePointer(&mapped, host, 0), "mapping pinned memory");
    memory.handle = as_pointer(mapped);
  }
  return memory;
}

bool CudaDevice::reach(Device& other) {
  if (other.info().backend != backend) return false;
  // All contexts share one address space, so the driver can always copy. Peer access lets it skip the host.
  const auto& peer = static_cast<const CudaDevice&>(other);
  int is_wired = 0;
  if (peer.device_ != device_ &&
      driver().cuDeviceCanAccessPeer(&is_wired, device_, peer.device_) == CUDA_SUCCESS && is_wired != 0) {
    const ContextScope scope{context_};
    driver().cuCtxEnablePeerAccess(peer.context_, 0);  // It fails if it is on already.
  }
  return true;
}

void CudaDevice::begin_range([[maybe_unused]] const char* name) { TROIKA_NVTX(nvtxRangePushA(name)); }

void CudaDevice::end_range() { TROIKA_NVTX(nvtxRangePop()); }

std::vector<DeviceInfo> list() {
  int count = 0;
  check(driver().cuDeviceGetCount(&count), "counting devices");
  if (count == 0) fail(ErrorCode::unavailable, "the NVIDIA driver sees no GPU");
  std::vector<DeviceInfo> devices;
  devices.reserve(count);
  for (int index = 0; index < count; ++index) devices.push_back(describe(device_at(index)));
  return devices;
}

troika::Device open(int index) {
  return detail::share_device(fmt::format("cuda:{}", index),
                              [&] { return std::make_unique<CudaDevice>(device_at(index)); });
}

}  // namespace troika::backend::cuda
