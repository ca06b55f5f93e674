target_sources(troika PRIVATE elementwise.cpp names.cpp launch.cpp)
set(operations job.h ../common/real_bits.h functions.h complexes.h operations.h)

# GPUs
troika_embed_cuda(pieces.cu)
troika_embed_opencl(pieces_gpu.cl AFTER ${walk_on_gpu} ${operations} pieces.h)

# CPUs. The options let selections and roots vectorise, and change no result.
target_sources(troika PRIVATE cpu.cpp)
set_source_files_properties(cpu.cpp TARGET_DIRECTORY troika
  PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
troika_embed_opencl(runs_cpu.cl AFTER ${walk_on_cpu} ${operations} runs.h)
