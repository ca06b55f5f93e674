# The planner
target_sources(troika PRIVATE
  axis.cpp factors.cpp fft.cpp plan.cpp plan_cache.cpp problem.cpp route.cpp tables.cpp tangle.cpp views.cpp)
troika_embed_cuda(tangle.cu)
troika_embed_opencl(tangle.cl AFTER tangle.h)

target_sources(troika PRIVATE plain.cpp)

# GPUs
troika_embed_cuda(stockham.cu)
troika_embed_opencl(stockham_gpu.cl AFTER job.h butterflies.h)

# CPUs
troika_embed_opencl(lines_cpu.cl AFTER ../common/cpu_vectors.cl cpu_lines.h butterflies_cpu.cl)
