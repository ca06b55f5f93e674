target_sources(troika PRIVATE passes.cpp scan.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu.cpp opencl_gpu.cpp)
troika_embed_cuda(tiles.cu)
troika_embed_opencl(tiles_gpu.cl AFTER job.h elements.cl tile_memory.h tile_sums.h look_back.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp opencl_cpu.cpp)
# Its loops are explicit vectors, or short. Peeling or copying them would only slow it.
set_source_files_properties(cpu.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_OPTIONS -O2)
troika_embed_opencl(chunks_cpu.cl AFTER ../common/cpu_vectors.cl job.h elements.cl vectors_cpu.cl cpu_memory.h cpu_sums.h cpu_walk.h)
