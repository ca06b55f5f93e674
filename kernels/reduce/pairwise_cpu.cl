// Pairwise sums for CPUs: a work-item runs one task of pairwise_walk.h, with explicit vectors and no
// barriers.

// `work` is global because OpenCL C 1.2 has no pointer that could stand for both an operand and its copy.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_pairwise(const struct PairwiseWalkJob job,
                                                                             __global const Real* input,
                                                                             __global const Real* other,
                                                                             __global Real* output,
                                                                             __global Real* work) {
  const long task = get_global_id(0);
  run_task(&job, task, input, other, output, work + task * pairwise_work);
}
