target_sources(troika PRIVATE convolve.cpp factors.cpp filter.cpp taps.cpp)

# GPUs
target_sources(troika PRIVATE cuda.cpp gpu_tiles.cpp gpu_window.cpp opencl_gpu.cpp)
troika_embed_cuda(bytes.cu)
troika_embed_cuda(tiles_f32.cu)
troika_embed_cuda(tiles_f64.cu)
troika_embed_cuda(unrolled.cu)
troika_embed_cuda(window.cu)
troika_embed_opencl(bytes_gpu.cl AFTER window_job.h)
troika_embed_opencl(dense_gpu.cl AFTER border.h tile_job.h strips.h chunks.h dense.h)
troika_embed_opencl(separable_gpu.cl AFTER border.h tile_job.h strips.h separable.h)
troika_embed_opencl(window_gpu.cl AFTER window_job.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp cpu_plan.cpp opencl_cpu.cpp)
troika_embed_opencl(bands_cpu.cl AFTER ../common/cpu_vectors.cl border.h samples.h cpu_band.h patches_cpu.cl
  cpu_walk.h)

# The FFT method
target_sources(troika PRIVATE method.cpp response.cpp spectral.cpp)
troika_embed_cuda(spectral.cu)
troika_embed_opencl(spectral.cl AFTER border.h samples.h spectral_job.h spectral_steps.h)
