// Adds up the slices of a product whose k was shared among work-groups, in an order that depends only on
// indices.
//
// A work-group owns a run of quads of C. Each row of its work-items adds every so-manyth slice, so that a
// small C with hundreds of slices still keeps many loads in flight. The first row then adds the rows' sums.

__kernel void add_slices(const struct MatmulJob job, Sum alpha, Sum beta, long quads,
                         __global const Sum4* restrict slices, __global Element* restrict c) {
  __local Sum4 row_sums[slice_threads];
  const uint x = get_local_id(0);
  const uint y = get_local_id(1);
  const uint width = get_local_size(0);
  const uint rows = get_local_size(1);

  const long quads_a_row = (job.n + 3) / 4;
  const long quads_a_matrix = job.m * quads_a_row;
  const long quad = get_global_id(0);
  const long matrix = quad / quads_a_matrix;
  const long in_matrix = quad % quads_a_matrix;

  Sum4 sum = 0;
  if (quad < quads) {
#pragma unroll 4
    for (uint slice = y; slice < job.slices; slice += rows) {
      sum += slices[(matrix * job.slices + slice) * quads_a_matrix + in_matrix];
    }
  }
  row_sums[y * width + x] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);

  if (y == 0 && quad < quads) {
    for (uint row = 1; row < rows; ++row) sum += row_sums[row * width + x];
    const Output results = results_of(&job, c, matrix, alpha, beta);
    write_quad(&results, in_matrix / quads_a_row, in_matrix % quads_a_row * 4, sum);
  }
}
