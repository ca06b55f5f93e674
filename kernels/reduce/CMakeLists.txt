target_sources(troika PRIVATE layout.cpp reduce.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(tree.cu)
troika_embed_opencl(tree_gpu.cl AFTER job.h)

# CPUs
target_sources(troika PRIVATE chunks.cpp cpu.cpp opencl_cpu.cpp)
troika_embed_opencl(fold_cpu.cl AFTER ../common/cpu_vectors.cl)
