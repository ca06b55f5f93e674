target_sources(troika PRIVATE histogram.cpp edges.cpp launch.cpp)
troika_embed_opencl(edges.cl AFTER edges.h)

# GPUs
troika_embed_cuda(kernels.cu)
troika_embed_opencl(pieces_gpu.cl AFTER ${walk_on_gpu} job.h bins.h pieces.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp)
troika_embed_opencl(runs_cpu.cl AFTER ${walk_on_cpu} job.h bins.h runs.h)
