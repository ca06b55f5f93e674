// The mma.sync kernel of mma_tile.h, for NVIDIA's OpenCL. tiled_gpu.cl is its portable twin.

__kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void matmul_tensor(const struct MatmulJob job,
                                                                                 Sum alpha, Sum beta,
                                                                                 __global const Element* a,
                                                                                 __global const Element* b,
                                                                                 __global Element* c) {
  __local Sum memory[STAGES * stage_bytes / sizeof(Sum)] __attribute__((aligned(128)));
  const struct MatmulShare share = matmul_share(&job, get_group_id(0), ROWS, COLUMNS);
  const Output results = results_of(&job, c, share.output, alpha, beta);
  multiply_tile(&job, share, get_local_id(0), a, b, &results, memory, (uint)(size_t)memory);
}
