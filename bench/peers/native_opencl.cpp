#include <CL/cl.h>

#include <memory>

#include "bench/empty_source.hpp"
#include "bench/runtime.hpp"
#include "troika/interop/opencl.hpp"

namespace troika::bench {
namespace {

std::shared_ptr<_cl_kernel> build_empty_kernel(const Device& device) {
  cl_int status = CL_SUCCESS;
  const char* source = empty_opencl;
  cl_program made = clCreateProgramWithSource(opencl_context(device), 1, &source, nullptr, &status);
  require_success(status, "clCreateProgramWithSource");
  const std::shared_ptr<_cl_program> program{made, clReleaseProgram};
  cl_device_id id = opencl_device(device);
  require_success(clBuildProgram(made, 1, &id, "", nullptr, nullptr), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(made, "empty", &status);
  require_success(status, "clCreateKernel");
  return {kernel, clReleaseKernel};
}

/// The arguments are set for each launch, since in Troika they belong to the launch.
Call prepare_launch(const Queue& queue) {
  const Buffer data{queue.device(), sizeof(float)};
  return [kernel = build_empty_kernel(queue.device()), native = opencl_queue(queue), data,
          memory = opencl_memory(data)] {
    const cl_int count = 1;
    const std::size_t threads = empty_block;
    require_success(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &memory), "clSetKernelArg");
    require_success(clSetKernelArg(kernel.get(), 1, sizeof count, &count), "clSetKernelArg");
    require_success(
        clEnqueueNDRangeKernel(native, kernel.get(), 1, nullptr, &threads, &threads, 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
  };
}

const Registration registration{Native{"launch", Backend::opencl, prepare_launch}};

}  // namespace
}  // namespace troika::bench
