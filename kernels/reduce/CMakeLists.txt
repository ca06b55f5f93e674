target_sources(troika PRIVATE layout.cpp reduce.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(tiles.cu)
troika_embed_opencl(tiles_gpu.cl AFTER layout.h job.h elements.cl folds.h share.h)

# CPUs
target_sources(troika PRIVATE chunks.cpp cpu.cpp opencl_cpu.cpp)
troika_embed_opencl(fold_cpu.cl AFTER ../common/cpu_vectors.cl)
