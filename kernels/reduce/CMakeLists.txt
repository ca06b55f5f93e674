target_sources(troika PRIVATE reduce.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp opencl_gpu.cpp)

# CPUs
target_sources(troika PRIVATE chunks.cpp cpu.cpp opencl_cpu.cpp)
troika_embed_opencl(fold_cpu.cl AFTER ../common/cpu_vectors.cl)
