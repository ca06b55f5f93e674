target_sources(troika PRIVATE fft.cpp plan.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(stockham.cu)
troika_embed_opencl(stockham_gpu.cl AFTER job.h butterflies.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp opencl_cpu.cpp)
troika_embed_opencl(lines_cpu.cl AFTER ../common/cpu_vectors.cl cpu_lines.h butterflies_cpu.cl)
