#include "bindings/c/handles.hpp"
#include "troika/interop/cuda.hpp"
#include "troika/interop/host.hpp"
#include "troika/interop/opencl.hpp"
#include "troika/interop/tbb.hpp"

using namespace troika;
using namespace troika::c;

troika_status troika_cuda_borrow_stream(void* stream, troika_queue** queue) {
  return create(queue, [&] { return borrow_cuda_stream(static_cast<CUstream_st*>(stream)); });
}

troika_status troika_cuda_borrow_memory(const troika_device* device, void* pointer, size_t bytes,
                                        troika_buffer** buffer) {
  return create(buffer, [&] { return borrow_cuda_memory(get(device, "device"), pointer, bytes); });
}

troika_status troika_cuda_get_context(const troika_device* device, void** context) {
  return answer(context, [&] { return cuda_context(get(device, "device")); });
}

troika_status troika_cuda_get_stream(const troika_queue* queue, void** stream) {
  return answer(stream, [&] { return cuda_stream(get(queue, "queue")); });
}

troika_status troika_cuda_get_pointer(const troika_buffer* buffer, void** pointer) {
  return answer(pointer, [&] { return cuda_pointer(get(buffer, "buffer")); });
}

troika_status troika_opencl_borrow_context(void* context, void* device_id, troika_device** device) {
  return create(device, [&] {
    return borrow_opencl_context(static_cast<_cl_context*>(need(context, "context")),
                                 static_cast<_cl_device_id*>(need(device_id, "device_id")));
  });
}

troika_status troika_opencl_borrow_queue(void* command_queue, troika_queue** queue) {
  return create(queue, [&] {
    return borrow_opencl_queue(static_cast<_cl_command_queue*>(need(command_queue, "command_queue")));
  });
}

troika_status troika_opencl_borrow_memory(const troika_device* device, void* memory, troika_buffer** buffer) {
  return create(buffer, [&] {
    return borrow_opencl_memory(get(device, "device"), static_cast<_cl_mem*>(need(memory, "memory")));
  });
}

troika_status troika_opencl_get_context(const troika_device* device, void** context) {
  return answer(context, [&] { return opencl_context(get(device, "device")); });
}

troika_status troika_opencl_get_device(const troika_device* device, void** device_id) {
  return answer(device_id, [&] { return opencl_device(get(device, "device")); });
}

troika_status troika_opencl_get_queue(const troika_queue* queue, void** command_queue) {
  return answer(command_queue, [&] { return opencl_queue(get(queue, "queue")); });
}

troika_status troika_opencl_get_memory(const troika_buffer* buffer, void** memory) {
  return answer(memory, [&] { return opencl_memory(get(buffer, "buffer")); });
}

troika_status troika_host_borrow_memory(const troika_device* device, void* pointer, size_t bytes,
                                        troika_buffer** buffer) {
  return create(
      buffer, [&] { return borrow_host_memory(get(device, "device"), bytes_at(pointer, bytes, "pointer")); });
}

troika_status troika_host_borrow_array(void* origin, troika_type type, int rank, const int64_t* shape,
                                       const int64_t* byte_strides, troika_array** array) {
  return create(array, [&] {
    const Shape extents{per_axis(shape, rank, "shape")};
    if (extents.size() > 0) need(origin, "origin");
    if (byte_strides == nullptr)
      return borrow_host_array(origin, element_type(type), extents, Strides::row_major(extents));
    const auto element = static_cast<std::int64_t>(size_of(element_type(type)));
    std::vector<std::int64_t> strides;
    for (const std::int64_t bytes : per_axis(byte_strides, rank, "byte_strides")) {
      if (bytes % element != 0)
        refuse("a stride of {} bytes is no whole number of elements of {}", bytes, element);
      strides.push_back(bytes / element);
    }
    return borrow_host_array(origin, element_type(type), extents, Strides{strides});
  });
}

troika_status troika_host_get_pointer(const troika_buffer* buffer, void** pointer) {
  return answer(pointer, [&] { return host_pointer(get(buffer, "buffer")); });
}

troika_status troika_tbb_borrow_arena(void* arena, troika_device** device) {
  return create(device,
                [&] { return borrow_tbb_arena(*static_cast<tbb::task_arena*>(need(arena, "arena"))); });
}

troika_status troika_tbb_get_arena(const troika_device* device, void** arena) {
  return answer(arena, [&] { return tbb_arena(get(device, "device")).get(); });
}
