__kernel void histogram_edges(const struct EdgesJob job, __global const double* range, __global void* edges) {
  if (get_global_id(0) <= job.bins) write_edge(job, get_global_id(0), range, edges);
}
