target_sources(troika PRIVATE devices.cpp)

target_sources(troika PRIVATE
  cpu/arena.cpp cpu/device.cpp cpu/info.cpp cpu/interop.cpp cpu/program.cpp cpu/queue.cpp cpu/texture.cpp
  cpu/worker.cpp)

# Only the headers of OpenCL and CUDA are needed here: their libraries are loaded at run time.
find_path(TROIKA_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
target_include_directories(troika SYSTEM PRIVATE ${TROIKA_OPENCL_INCLUDE_DIR})
target_sources(troika PRIVATE
  opencl/device.cpp opencl/driver.cpp opencl/exit_guard.cpp opencl/info.cpp opencl/interop.cpp
  opencl/launch_order.cpp opencl/program.cpp opencl/queue.cpp opencl/signature.cpp opencl/texture.cpp)

if(TROIKA_HAS_CUDA)
  target_include_directories(troika SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
  target_sources(troika PRIVATE
    cuda/device.cpp cuda/driver.cpp cuda/info.cpp cuda/interop.cpp cuda/nvrtc.cpp cuda/program.cpp cuda/queue.cpp
    cuda/tensor_map.cpp cuda/texture.cpp)
else()
  target_sources(troika PRIVATE cuda/absent.cpp)
endif()
