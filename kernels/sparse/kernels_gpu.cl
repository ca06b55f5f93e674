// The sparse kernels for any vendor's GPU. product_gpu.h says who owns what and why that is fast.

#define KERNEL(THREADS) __kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void

KERNEL(tile_rows) sparse_vector(PRODUCT_PARAMETERS(Real)) {
  __local struct VectorRoom room;
  multiply_vector(PRODUCT_ARGUMENTS, &room);
}

KERNEL(tile_rows) sparse_panel(PRODUCT_PARAMETERS(Real)) {
  __local struct PanelRoom room;
  multiply_panel(PRODUCT_ARGUMENTS, &room);
}

KERNEL(row_chains) sparse_join(JOIN_PARAMETERS(Real)) {
  __local Real chains[row_chains];
  join_pieces(JOIN_ARGUMENTS, chains);
}

// OpenCL promises no progress to a group that waits for another. So a wide level has a launch, and one group
// goes through a run of thin ones with a barrier after each.
KERNEL(level_threads) sparse_levels(LEVELS_PARAMETERS(Real)) {
  for (int level = job.level; level < job.level + job.levels; ++level) {
    for (long place = level_starts[level] + get_global_id(0); place < level_starts[level + 1];
         place += get_global_size(0)) {
      solve_place(LEVELS_ARGUMENTS, place);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
