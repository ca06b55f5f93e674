#include "troika/interop/opencl.hpp"

#include "backends/native.hpp"
#include "backends/opencl/device.hpp"
#include "core/process.hpp"

namespace troika {

using backend::opencl::driver;
using backend::opencl::OpenclDevice;
using backend::opencl::query;

Device borrow_opencl_context(cl_context context, cl_device_id device) {
  if (context == nullptr || device == nullptr)
    refuse("borrow_opencl_context: the context or the device is null");
  return OpenclDevice::share(context, device);
}

Queue borrow_opencl_queue(cl_command_queue queue) {
  detail::check_process();
  if (queue == nullptr) refuse("borrow_opencl_queue: the queue is null");
  const auto describe = driver().clGetCommandQueueInfo;
  if ((query<cl_bitfield>(describe, queue, CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !=
      0) {
    refuse(
        "borrow_opencl_queue: the queue runs out of order, but Troika's operations need one that is in "
        "order");
  }
  const Device device = borrow_opencl_context(query<cl_context>(describe, queue, CL_QUEUE_CONTEXT),
                                              query<cl_device_id>(describe, queue, CL_QUEUE_DEVICE));
  return detail::borrow_queue(
      device, backend::device_as<OpenclDevice>("borrow_opencl_queue", device).borrow_queue(queue));
}

Buffer borrow_opencl_memory(const Device& device, cl_mem memory) {
  const auto& opencl = backend::device_as<OpenclDevice>("borrow_opencl_memory", device);
  if (memory == nullptr) refuse("borrow_opencl_memory: the memory is null");
  const auto describe = driver().clGetMemObjectInfo;
  if (query<cl_mem_object_type>(describe, memory, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER) {
    refuse("borrow_opencl_memory: the memory is an image, not a buffer");
  }
  if (query<cl_context>(describe, memory, CL_MEM_CONTEXT) != opencl.context()) {
    refuse(
        "borrow_opencl_memory: the memory is of another context than the device; borrow its context first");
  }
  auto* const parent = query<cl_mem>(describe, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  backend::opencl::check(driver().clRetainMemObject(memory), "borrowing memory");
  backend::Memory borrowed{.handle = memory,
                           .owner = backend::opencl::Owned<cl_mem>{memory},
                           .parent = parent != nullptr ? parent : memory};
  borrowed.offset = query<std::size_t>(describe, memory, CL_MEM_OFFSET);
  // Only CL_MEM_USE_HOST_PTR, or a sub-buffer, can put the start off a driver's own alignment.
  borrowed.alignment = std::min(backend::alignment_of(query<void*>(describe, memory, CL_MEM_HOST_PTR)),
                                backend::alignment_of(reinterpret_cast<const void*>(borrowed.offset)));
  return detail::borrow_memory(device, std::move(borrowed),
                               query<std::size_t>(describe, memory, CL_MEM_SIZE));
}

cl_context opencl_context(const Device& device) {
  return backend::device_as<OpenclDevice>("opencl_context", device).context();
}

cl_device_id opencl_device(const Device& device) {
  return backend::device_as<OpenclDevice>("opencl_device", device).id();
}

cl_command_queue opencl_queue(const Queue& queue) {
  return static_cast<cl_command_queue>(backend::native_queue<OpenclDevice>("opencl_queue", queue));
}

cl_mem opencl_memory(const Buffer& buffer) {
  return static_cast<cl_mem>(backend::native_memory<OpenclDevice>("opencl_memory", buffer));
}

}  // namespace troika
