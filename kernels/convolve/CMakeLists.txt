target_sources(troika PRIVATE convolve.cpp factors.cpp filter.cpp taps.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(strips.cu)
troika_embed_cuda(window.cu)
troika_embed_opencl(strips_gpu.cl AFTER border.h job.h)
troika_embed_opencl(window_gpu.cl AFTER job.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp opencl_cpu.cpp)
troika_embed_opencl(bands_cpu.cl AFTER ../common/cpu_vectors.cl border.h cpu_band.h)
