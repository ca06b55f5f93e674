target_sources(troika PRIVATE random.cpp)
set(generator dialect.h job.h philox.h integers.h ../common/real_bits.h reals.h)

# GPUs
target_sources(troika PRIVATE gpu.cpp)
troika_embed_cuda(pieces.cu)
troika_embed_opencl(pieces_gpu.cl AFTER ${generator} pieces.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp opencl_cpu.cpp)
troika_embed_opencl(runs_cpu.cl AFTER ${generator} loops_cpu.cl runs.h)
