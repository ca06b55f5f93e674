target_sources(troika PRIVATE matmul.cpp precision.cpp views.cpp)

# Tuning
target_sources(troika PRIVATE tuned.cpp)

# Complex matrices
target_sources(troika PRIVATE complex.cpp)
troika_embed_cuda(combine.cu)
troika_embed_opencl(combine.cl AFTER combine.h)

# GPUs
target_sources(troika PRIVATE gpu.cpp operands.cpp plan.cpp)
target_sources(troika PRIVATE cuda.cpp cuda_repack.cpp cuda_variants.cpp cuda_wgmma.cpp)
foreach(file IN ITEMS repack.cu simt.cu slices.cu tensor_sm80.cu tensor_sm90.cu)
  troika_embed_cuda(${file})
endforeach()
target_sources(troika PRIVATE opencl_gpu.cpp)
troika_embed_opencl(slices_gpu.cl AFTER job.h elements.cl)
troika_embed_opencl(tensor_gpu.cl AFTER job.h elements.cl mma_layout.h mma_instructions.h mma_tile.h)
troika_embed_opencl(tiled_gpu.cl AFTER job.h elements.cl)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp microkernel.cpp opencl_cpu.cpp)
# Its vectors are explicit. The loops that are left are short tails, which vectorising would only bloat.
set_source_files_properties(microkernel.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
troika_embed_opencl(tiled_cpu.cl AFTER cpu_job.h elements_cpu.cl)
