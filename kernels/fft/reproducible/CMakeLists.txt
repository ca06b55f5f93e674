target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp gpu.cpp roots.cpp route.cpp tables.cpp)
troika_embed_cuda(passes_c32.cu)
troika_embed_cuda(passes_c64.cu)
troika_embed_opencl(passes_gpu.cl AFTER ../dialect.h gpu_job.h gpu_values.h stages.h gpu_rows.h gpu_tiles.h)
troika_embed_opencl(passes_cpu.cl AFTER ../../common/cpu_vectors.cl ../vectors_cpu.cl ../dialect.h
  ../cpu_job.h ../cpu_lines.h ../cpu_tiles.h cpu_job.h stages.h cpu_tiles.h)
