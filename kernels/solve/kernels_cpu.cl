// The solvers' kernels for OpenCL on a CPU. A group is one work-item, which runs a task of vectors_cpu.h.

#define KERNEL __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void

KERNEL solve_dots(DOTS_PARAMETERS(Real)) { find_dots(DOTS_ARGUMENTS, BLOCK_INDEX, GRID_BLOCKS); }
KERNEL solve_advance(ADVANCE_PARAMETERS(Real)) { advance(ADVANCE_ARGUMENTS, BLOCK_INDEX, GRID_BLOCKS); }
KERNEL solve_direct(DIRECT_PARAMETERS(Real)) { direct(DIRECT_ARGUMENTS, BLOCK_INDEX, GRID_BLOCKS); }
KERNEL solve_decide(DECIDE_PARAMETERS(Real)) { decide(DECIDE_ARGUMENTS); }
