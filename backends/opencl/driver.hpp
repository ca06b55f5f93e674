// The OpenCL loader, itself loaded at run time. Only OpenCL 1.2 is used.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/shared_library.hpp"

// clang-format off
#define TROIKA_OPENCL_FUNCTIONS(X) \
  X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
  X(clCreateContext) X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) \
  X(clCreateCommandQueue) X(clRetainCommandQueue) X(clReleaseCommandQueue) X(clGetCommandQueueInfo) \
  X(clFlush) X(clFinish) \
  X(clCreateBuffer) X(clCreateImage) X(clRetainMemObject) X(clReleaseMemObject) X(clGetMemObjectInfo) \
  X(clEnqueueMapBuffer) X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) X(clEnqueueFillBuffer) \
  X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) \
  X(clEnqueueReadBufferRect) X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) \
  X(clEnqueueCopyBufferToImage) X(clEnqueueWriteImage) \
  X(clCreateSampler) X(clReleaseSampler) X(clGetSupportedImageFormats) \
  X(clEnqueueMarkerWithWaitList) X(clEnqueueBarrierWithWaitList) \
  X(clWaitForEvents) X(clGetEventInfo) X(clGetEventProfilingInfo) X(clReleaseEvent) \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramInfo) \
  X(clGetProgramBuildInfo) X(clReleaseProgram) \
  X(clCreateKernel) X(clGetKernelInfo) X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo) X(clSetKernelArg) \
  X(clEnqueueNDRangeKernel) X(clReleaseKernel)
// clang-format on

namespace troika::backend::opencl {

struct Driver {
  TROIKA_OPENCL_FUNCTIONS(TROIKA_DECLARE_FUNCTION)
};

/// Loads the loader on first use. Throws unavailable, with the reason.
[[nodiscard]] const Driver& driver();

[[noreturn]] void throw_error(cl_int status, std::string_view doing);

/// `doing` completes "OpenCL failed while ...".
inline void check(cl_int status, std::string_view doing) {
  if (status != CL_SUCCESS) throw_error(status, doing);
}

/// For the status of a wait. OpenCL has no code for a fault, and leaves a context undefined after any failure
/// of queued work, so each such failure is a lost device.
void check_work(cl_int status);

struct Release {
  void operator()(cl_context object) const { driver().clReleaseContext(object); }
  void operator()(cl_command_queue object) const { driver().clReleaseCommandQueue(object); }
  void operator()(cl_mem object) const { driver().clReleaseMemObject(object); }
  void operator()(cl_sampler object) const { driver().clReleaseSampler(object); }
  void operator()(cl_event object) const { driver().clReleaseEvent(object); }
  void operator()(cl_program object) const { driver().clReleaseProgram(object); }
  void operator()(cl_kernel object) const { driver().clReleaseKernel(object); }
};

/// One reference to an OpenCL object.
template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

/// Calls a clCreate function, whose last parameter is the status.
template <typename Function, typename... Args>
auto create(std::string_view doing, Function function, Args... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  check(status, doing);
  return Owned<std::remove_const_t<decltype(handle)>>{handle};
}

/// Calls a clGetInfo function for a value of fixed size.
template <typename Value, typename Function, typename... Args>
Value query(Function function, Args... arguments) {
  Value value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
  check(function(arguments..., sizeof(Value), &value, nullptr), "describing an object");
  return value;
}

template <typename Function, typename... Args>
std::string query_text(Function function, Args... arguments) {
  std::size_t bytes = 0;
  check(function(arguments..., 0, nullptr, &bytes), "describing an object");
  std::string text(bytes, '\0');
  if (bytes > 0) check(function(arguments..., bytes, text.data(), nullptr), "describing an object");
  text.erase(text.find_last_not_of(std::string_view{" \n\0", 3}) + 1);
  return text;
}

}  // namespace troika::backend::opencl
