target_sources(troika PRIVATE matmul.cpp precision.cpp views.cpp)

# Tuning
target_sources(troika PRIVATE tuned.cpp)

# Complex matrices
target_sources(troika PRIVATE complex.cpp)
troika_embed_cuda(combine.cu)
troika_embed_opencl(combine.cl AFTER combine.h)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(simt.cu)
troika_embed_opencl(tiled_gpu.cl AFTER job.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp microkernel.cpp opencl_cpu.cpp)
troika_embed_opencl(tiled_cpu.cl)
