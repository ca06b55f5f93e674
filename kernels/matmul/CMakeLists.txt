target_sources(troika PRIVATE matmul.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp opencl_gpu.cpp)

# CPUs
target_sources(troika PRIVATE cpu.cpp microkernel.cpp opencl_cpu.cpp)
troika_embed_opencl(tiled_cpu.cl)
