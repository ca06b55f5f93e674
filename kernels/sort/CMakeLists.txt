target_sources(troika PRIVATE sides.cpp sort.cpp)

# CUDA and OpenCL
target_sources(troika PRIVATE cuda.cpp launches.cpp opencl.cpp)
troika_embed_cuda(kernels.cu)
set(shared types.cl job.h dialect.h order.h words.h)
troika_embed_opencl(merge.cl AFTER ${shared} merge.h)
troika_embed_opencl(kernels_gpu.cl AFTER ${shared} block.h look_back.h count.h pass.h)
troika_embed_opencl(kernels_cpu.cl AFTER ${shared})

# The CPU backend
target_sources(troika PRIVATE cpu.cpp cpu_loops.cpp cpu_radix.cpp cpu_vectors.cpp)
