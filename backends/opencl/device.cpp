#include "backends/opencl/device.hpp"

#include <fmt/format.h>

#include <array>

#include "backends/backends.hpp"
#include "backends/host_memory.hpp"
#include "backends/native.hpp"
#include "core/context.hpp"

namespace troika::backend::opencl {
namespace {

Owned<cl_context> make_context(cl_device_id device) {
  auto* const platform = query<cl_platform_id>(driver().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM,
                                                        reinterpret_cast<cl_context_properties>(platform), 0};
  return create("opening the device", driver().clCreateContext, properties.data(), 1, &device, nullptr,
                nullptr);
}

Memory as_memory(Owned<cl_mem> buffer) {
  cl_mem handle = buffer.get();
  return {.handle = handle, .owner = std::move(buffer), .parent = handle};
}

}  // namespace

troika::Device OpenclDevice::share(cl_context context, cl_device_id device) {
  const auto key_for = [&](cl_context of) {
    return fmt::format("opencl {} {}", fmt::ptr(of), fmt::ptr(device));
  };
  troika::Device shared = detail::share_device(key_for(context), [&] {
    if (context == nullptr) return std::make_unique<OpenclDevice>(make_context(device), device);
    check(driver().clRetainContext(context), "borrowing a context");
    return std::make_unique<OpenclDevice>(Owned<cl_context>{context}, device);
  });
  // So that a host which borrows a context of ours back gets the same Device.
  if (context == nullptr)
    detail::alias_device(key_for(device_as<OpenclDevice>("open_device", shared).context()), shared);
  return shared;
}

OpenclDevice::OpenclDevice(Owned<cl_context> context, cl_device_id device)
    : Device{describe(device)},
      context_{std::move(context)},
      id_{device},
      service_{create("making a queue", driver().clCreateCommandQueue, context_.get(), device, 0)} {}

Memory OpenclDevice::allocate(std::size_t bytes) {
  if (info().maps_host_memory) {  // Our own allocation gets huge pages.
    const std::shared_ptr<std::byte> memory = allocate_host_memory(bytes);
    Memory wrapped = wrap_host({memory.get(), bytes}, memory);
    wrapped.host = nullptr;
    return wrapped;
  }
  Owned<cl_mem> buffer = make_buffer(0, bytes);
  make_resident(buffer.get());
  return as_memory(std::move(buffer));
}

void OpenclDevice::make_resident(cl_mem memory) const {
  cl_int status = driver().clEnqueueMigrateMemObjects(
      service_.get(), 1, &memory, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
  if (status == CL_SUCCESS) status = driver().clFinish(service_.get());
  check(status == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : status, "allocating memory");
}

Memory OpenclDevice::allocate_pinned(std::size_t bytes) {
  if (info().maps_host_memory) {
    const std::shared_ptr<std::byte> memory = allocate_host_memory(bytes);
    return wrap_host({memory.get(), bytes}, memory);
  }
  // The way to pinned memory in OpenCL: a buffer in host memory that stays mapped, and is used as a pointer.
  const std::shared_ptr<_cl_mem> buffer = make_buffer(CL_MEM_ALLOC_HOST_PTR, bytes);
  cl_int status = CL_SUCCESS;
  void* host = driver().clEnqueueMapBuffer(service_.get(), buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                           0, bytes, 0, nullptr, nullptr, &status);
  check(status, "allocating pinned memory");
  const auto unmap = [buffer, queue = service_.get()](void* mapped) {
    driver().clEnqueueUnmapMemObject(queue, buffer.get(), mapped, 0, nullptr, nullptr);
    driver().clFinish(queue);
  };
  return {.host = static_cast<std::byte*>(host), .owner = {host, unmap}};
}

Memory OpenclDevice::register_host(std::span<std::byte> memory) {
  if (info().maps_host_memory) return wrap_host(memory, nullptr);
  return {.host = memory.data()};  // OpenCL 1.2 cannot pin it, but copies from any pointer without blocking.
}

Owned<cl_mem> OpenclDevice::make_buffer(cl_mem_flags flags, std::size_t bytes, void* host) const {
  return create("allocating memory", driver().clCreateBuffer, context(), CL_MEM_READ_WRITE | flags, bytes,
                host);
}

Memory OpenclDevice::wrap_host(std::span<std::byte> memory, std::shared_ptr<void> owner) const {
  cl_mem buffer = make_buffer(CL_MEM_USE_HOST_PTR, memory.size(), memory.data()).release();
  return {.handle = buffer,
          .host = memory.data(),
          .alignment = alignment_of(memory.data()),
          .owner = {buffer, [outlives_buffer = std::move(owner)](cl_mem released) { Release{}(released); }},
          .parent = buffer};
}

std::vector<DeviceInfo> list() {
  std::vector<DeviceInfo> devices;
  for (cl_device_id device : all_devices()) devices.push_back(describe(device));
  return devices;
}

troika::Device open(int index) { return OpenclDevice::share(nullptr, all_devices()[index]); }

}  // namespace troika::backend::opencl
