target_sources(troika PRIVATE checks.cpp host_csr.cpp matrix.cpp product.cpp triangular.cpp)
set(shared ../common/dialect.h job.h ../common/real.h rows.h)

# GPUs
troika_embed_cuda(kernels.cu)
troika_embed_opencl(kernels_gpu.cl AFTER ${shared} product_gpu.h)

# CPUs
target_sources(troika PRIVATE cpu.cpp)
troika_embed_opencl(kernels_cpu.cl AFTER ${shared} product_cpu.h)
