target_sources(troika PRIVATE fft.cpp plan.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp opencl_gpu.cpp)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp opencl_cpu.cpp)
troika_embed_opencl(lines_cpu.cl AFTER ../common/cpu_vectors.cl cpu_lines.h butterflies_cpu.cl)
