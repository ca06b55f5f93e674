target_sources(troika PRIVATE take.cpp launch.cpp)
troika_embed_cuda(pieces.cu)
troika_embed_opencl(pieces_gpu.cl AFTER ${walk_on_gpu} job.h indices.h pieces.h)
troika_embed_opencl(runs_cpu.cl AFTER ${walk_on_cpu} job.h indices.h runs.h)
