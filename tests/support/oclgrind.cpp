// After a write, a fill or a copy of part of a buffer, Oclgrind takes the rest of it as uninitialised. So on
// Oclgrind a kernel does those, whose stores it follows byte by byte.
#include <gtest/gtest.h>

#include <cstdlib>

#include "backends/opencl/driver.hpp"

namespace troika::backend::opencl {
namespace {

constexpr const char* source = R"(
kernel void move(global uchar* to, ulong at, global const uchar* from, ulong start, int value) {
  to[at + get_global_id(0)] = value >= 0 ? value : from[start + get_global_id(0)];
})";

cl_context context_of(cl_command_queue queue) {
  return query<cl_context>(driver().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT);
}

/// A negative `value` copies.
cl_int move_bytes(cl_command_queue queue, cl_mem to, cl_ulong at, cl_mem from, cl_ulong start, cl_int value,
                  std::size_t bytes) {
  const char* text = source;
  const auto program =
      create("making a program", driver().clCreateProgramWithSource, context_of(queue), 1, &text, nullptr);
  check(driver().clBuildProgram(program.get(), 0, nullptr, "", nullptr, nullptr), "building");
  const auto kernel = create("making a kernel", driver().clCreateKernel, program.get(), "move");
  cl_uint index = 0;
  const auto set = [&]<typename T>(T argument) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    check(driver().clSetKernelArg(kernel.get(), index++, sizeof(T), static_cast<const void*>(&argument)),
          "setting an argument");
  };
  set(to), set(at), set(from), set(start), set(value);
  return driver().clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &bytes, nullptr, 0, nullptr,
                                         nullptr);
}

class OnOclgrind : public testing::Environment {
  void SetUp() override {
    if (std::getenv("OCLGRIND_UNINITIALIZED") == nullptr) return;
    auto& table = const_cast<Driver&>(driver());
    table.clEnqueueFillBuffer = [](cl_command_queue queue, cl_mem to, const void* pattern, std::size_t,
                                   std::size_t at, std::size_t bytes, cl_uint, const cl_event*, cl_event*) {
      return move_bytes(queue, to, at, to, 0, *static_cast<const cl_uchar*>(pattern), bytes);
    };
    table.clEnqueueWriteBuffer = [](cl_command_queue queue, cl_mem to, cl_bool, std::size_t at,
                                    std::size_t bytes, const void* host, cl_uint, const cl_event*,
                                    cl_event*) {
      // It is never released, since the next buffer would inherit what Oclgrind knows of it.
      auto from = create("allocating memory", driver().clCreateBuffer, context_of(queue),
                         CL_MEM_COPY_HOST_PTR, bytes, const_cast<void*>(host));
      return move_bytes(queue, to, at, from.release(), 0, -1, bytes);
    };
    table.clEnqueueCopyBuffer = [](cl_command_queue queue, cl_mem from, cl_mem to, std::size_t start,
                                   std::size_t at, std::size_t bytes, cl_uint, const cl_event*,
                                   cl_event*) { return move_bytes(queue, to, at, from, start, -1, bytes); };
  }
};

const testing::Environment* const registered = testing::AddGlobalTestEnvironment(new OnOclgrind);

}  // namespace
}  // namespace troika::backend::opencl
