target_sources(troika PRIVATE
  probe.cpp lab.cpp arithmetic.cpp host.cpp latency.cpp main_memory.cpp on_chip.cpp operations.cpp cpu.cpp)

troika_embed_cuda(gpu.cu)
troika_embed_opencl(gpu.cl AFTER job.h dialect.h plain.h gpu_words.cl gpu.h)
troika_embed_opencl(cpu.cl AFTER ../../kernels/common/cpu_vectors.cl job.h dialect.h plain.h)
