// The sparse kernels for OpenCL on a CPU. A group is one work-item, which runs a task of product_cpu.h.

#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void

KERNEL sparse_tiles(PRODUCT_PARAMETERS(Real)) { multiply_tiles(PRODUCT_ARGUMENTS, BLOCK_INDEX, GRID_BLOCKS); }
KERNEL sparse_join(JOIN_PARAMETERS(Real)) { join_pieces(JOIN_ARGUMENTS, BLOCK_INDEX); }
KERNEL sparse_levels(LEVELS_PARAMETERS(Real)) { solve_levels(LEVELS_ARGUMENTS, BLOCK_INDEX, GRID_BLOCKS); }
