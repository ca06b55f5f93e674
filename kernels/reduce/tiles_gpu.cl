// Every reduction, for any vendor's GPU. share.h says who reads what and why that is fast, and folds.h has
// the arithmetic.
//
// Here the lanes of a line merge their states in a tree in local memory, with a barrier at each level, since
// nothing promises that work-items run in step. The order is fixed, so a result has the same bits on every
// run.

__kernel __attribute__((reqd_work_group_size(reduce_threads, 1, 1))) void reduce_tiles(
    const struct ReduceJob job, __global const void* input, __global const void* other,
    __global void* output) {
  __local struct State of_item[reduce_threads];
  const int item = get_local_id(0);
  if (job.has_short_lines) {
    reduce_short_lines(&job, get_group_id(0), item, input, other, output);
    return;
  }
  const struct Share share = share_of(&job, get_group_id(0), item);
  struct State state = fold_share(&job, &share, input, other);

  // Each work-item hands over once, so no place is written twice.
  const int among_lanes = item & (2 * share.farthest - 1);
  for (int apart = share.farthest; apart >= share.nearest; apart /= 2) {
    if (among_lanes >= apart && among_lanes < 2 * apart) of_item[item] = state;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (among_lanes < apart) state = merge(state, of_item[item + apart]);
  }
  if (leads(&share)) deliver(&job, &share, get_group_id(0), state, output);
}
