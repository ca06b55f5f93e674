target_sources(troika PRIVATE layout.cpp pairwise.cpp reduce.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(tiles.cu)
troika_embed_opencl(tiles_gpu.cl AFTER layout.h job.h elements.cl folds.h share.h)
troika_embed_cuda(pairwise.cu)
troika_embed_opencl(pairwise_gpu.cl AFTER layout.h job.h elements.cl pairwise_job.h pairwise_terms.h pairwise_tiles.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_folds.cpp cpu_plan.cpp opencl_cpu.cpp pairwise_cpu.cpp pairwise_plan.cpp)
# Their vectors are explicit, and their loops short. Vectorising, peeling or copying them would only bloat them.
set_source_files_properties(cpu_folds.cpp pairwise_cpu.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_OPTIONS "-O2;-fno-tree-vectorize")
troika_embed_opencl(folds_cpu.cl AFTER ../common/cpu_vectors.cl layout.h cpu_job.h cpu_walk.h elements_cpu.cl states_cpu.cl bytes_cpu.cl)
troika_embed_opencl(pairwise_cpu.cl AFTER ../common/cpu_vectors.cl layout.h pairwise_job.h pairwise_vectors.cl pairwise_terms.h pairwise_walk.h)
