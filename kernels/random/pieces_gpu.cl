// OpenCL's way into pieces.h, which says who makes what.
__kernel void random_pieces(const struct RandomJob job, __global uchar* output) {
  fill_pieces(&job, get_group_id(0), get_local_size(0), get_local_id(0), output);
}
