target_sources(troika PRIVATE
  probe.cpp lab.cpp arithmetic.cpp host.cpp latency.cpp main_memory.cpp on_chip.cpp operations.cpp
  texture.cpp cpu.cpp)
if(TROIKA_HAS_CUDA)
  set_source_files_properties(texture.cpp TARGET_DIRECTORY troika PROPERTIES COMPILE_DEFINITIONS TROIKA_HAS_CUDA)
endif()

troika_embed_cuda(gpu.cu)
troika_embed_opencl(gpu.cl AFTER job.h dialect.h plain.h gpu_words.cl gpu.h)
troika_embed_opencl(cpu.cl AFTER ../../kernels/common/cpu_vectors.cl job.h dialect.h plain.h)
