target_sources(troika PRIVATE layout.cpp reduce.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(tiles.cu)
troika_embed_opencl(tiles_gpu.cl AFTER layout.h job.h elements.cl folds.h share.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_folds.cpp cpu_plan.cpp opencl_cpu.cpp)
# Its vectors are explicit, and its loops short. Vectorising, peeling or copying them would only bloat it.
set_source_files_properties(cpu_folds.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize")
troika_embed_opencl(folds_cpu.cl AFTER ../common/cpu_vectors.cl layout.h cpu_job.h cpu_walk.h elements_cpu.cl states_cpu.cl bytes_cpu.cl)
