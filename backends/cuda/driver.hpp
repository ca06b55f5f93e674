// The CUDA driver, loaded at run time.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <string_view>

#include "core/shared_library.hpp"

// clang-format off
#define TROIKA_CUDA_FUNCTIONS(X) \
  X(cuInit) X(cuGetErrorName) X(cuGetErrorString) \
  X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
  X(cuDeviceCanAccessPeer) X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuDevicePrimaryCtxGetState) \
  X(cuCtxGetCurrent) X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuCtxGetDevice) X(cuCtxSynchronize) X(cuCtxEnablePeerAccess) \
  X(cuMemAlloc) X(cuMemFree) X(cuMemHostAlloc) X(cuMemFreeHost) X(cuMemHostRegister) X(cuMemHostUnregister) \
  X(cuMemHostGetDevicePointer) X(cuPointerGetAttribute) \
  X(cuMemcpyAsync) X(cuMemcpyHtoDAsync) X(cuMemcpyDtoHAsync) X(cuMemcpy2DAsync) X(cuMemsetD8Async) \
  X(cuStreamCreate) X(cuStreamDestroy) X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuStreamGetCtx) \
  X(cuStreamBeginCapture) X(cuStreamEndCapture) \
  X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuGraphDestroy) X(cuGraphExecDestroy) \
  X(cuEventCreate) X(cuEventDestroy) X(cuEventRecord) X(cuEventQuery) X(cuEventSynchronize) X(cuEventElapsedTime) \
  X(cuModuleLoadDataEx) X(cuModuleUnload) X(cuModuleGetFunction) X(cuModuleGetGlobal) \
  X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuLaunchKernelEx) X(cuTensorMapEncodeTiled) \
  X(cuArray3DCreate) X(cuArrayDestroy) X(cuMemcpy3DAsync) X(cuTexObjectCreate) X(cuTexObjectDestroy)
// clang-format on

namespace troika::backend::cuda {

struct Driver {
  TROIKA_CUDA_FUNCTIONS(TROIKA_DECLARE_FUNCTION)
  /// cuFuncGetParamInfo, which drivers before 12.4 lack.
  CUresult (*parameter_info)(CUfunction, std::size_t index, std::size_t* offset,
                             std::size_t* bytes) = nullptr;
  int version = 0;
};

/// Loads and initialises the driver on first use. Throws unavailable, with the reason.
[[nodiscard]] const Driver& driver();

[[noreturn]] void throw_error(CUresult result, std::string_view doing);

/// `doing` completes "CUDA failed while ...".
inline void check(CUresult result, std::string_view doing) {
  if (result != CUDA_SUCCESS) throw_error(result, doing);
}

/// Makes a context current on this thread for a scope, and then leaves the thread as it was.
/// It throws nothing, for destructors' sake: if the context is unusable, the calls in the scope say so.
class ContextScope {
 public:
  explicit ContextScope(CUcontext context) noexcept;
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  bool pushed_ = false;
};

inline CUdeviceptr as_device_pointer(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
inline void* as_pointer(CUdeviceptr pointer) { return reinterpret_cast<void*>(pointer); }

}  // namespace troika::backend::cuda
