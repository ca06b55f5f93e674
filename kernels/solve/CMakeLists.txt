target_sources(troika PRIVATE factors.cpp iteration.cpp names.cpp preconditioner.cpp solve.cpp)
set(shared ../common/dialect.h job.h ../common/real.h decisions.h)

# GPUs
troika_embed_cuda(kernels.cu)
troika_embed_opencl(kernels_gpu.cl AFTER ${shared} vectors_gpu.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp)
troika_embed_opencl(kernels_cpu.cl AFTER ${shared} vectors_cpu.h)
