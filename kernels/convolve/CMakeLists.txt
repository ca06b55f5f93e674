target_sources(troika PRIVATE convolve.cpp filter.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp opencl_gpu.cpp)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp opencl_cpu.cpp)
troika_embed_opencl(bands_cpu.cl AFTER ../common/cpu_vectors.cl border.h cpu_band.h)
