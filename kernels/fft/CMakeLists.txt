# The planner
target_sources(troika PRIVATE
  axis.cpp chirp.cpp factors.cpp fft.cpp plan.cpp plan_cache.cpp problem.cpp route.cpp tables.cpp tangle.cpp
  views.cpp)
troika_embed_cuda(tangle.cu)
troika_embed_opencl(tangle.cl AFTER shares.h tangle.h)
troika_embed_cuda(chirp.cu)
troika_embed_opencl(chirp.cl AFTER shares.h chirp.h)

# GPUs
target_sources(troika PRIVATE
  cuda.cpp cuda_pair.cpp gpu.cpp gpu_mixed_radix.cpp gpu_stockham.cpp gpu_tile.cpp opencl_gpu.cpp)
troika_embed_cuda(stockham.cu)
troika_embed_cuda(stockham_pair.cu)
troika_embed_opencl(stockham_gpu.cl AFTER job.h butterflies.h)
set(mixed_radix dialect.h layout.h butterflies.h odd_roots.h mixed_butterflies.h points.h mixed_radix.h)
troika_embed_cuda(mixed_radix_c32.cu)
troika_embed_cuda(mixed_radix_c64.cu)
troika_embed_nvrtc(mixed_radix.cuh AFTER ${mixed_radix})
troika_embed_opencl(mixed_radix_gpu.cl AFTER ${mixed_radix})

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_layout.cpp cpu_plan.cpp cpu_stages.cpp cpu_tables.cpp opencl_cpu.cpp)
troika_embed_opencl(lines_cpu.cl AFTER ../common/cpu_vectors.cl vectors_cpu.cl
  cpu_job.h cpu_lines.h cpu_butterflies.h cpu_stages.h cpu_tiles.h cpu_ends.h cpu_passes.h)

add_subdirectory(reproducible)
