// Elementwise operations for any vendor's GPU. pieces.h says who owns what and why that is fast.
__kernel void elementwise(const struct ElementwiseJob job, __global char* output, __global const char* a,
                          __global const char* b, __global const char* c) {
  map_piece(&job, output, a, b, c);
}
