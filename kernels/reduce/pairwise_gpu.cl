// Pairwise sums, for any vendor's GPU. pairwise_tiles.h says who adds what and why that is fast.

__kernel __attribute__((reqd_work_group_size(reduce_threads, 1, 1))) void reduce_pairwise(
    const struct PairwiseTileJob job, __global const Real* input, __global const Real* other,
    __global Real* output) {
  __local Real slots[padded_slots];
  add_tile(&job, get_group_id(0), input, other, output, slots);
}
