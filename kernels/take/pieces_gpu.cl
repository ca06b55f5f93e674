// take for any vendor's GPU. pieces.h says who owns what.
__kernel void take(const struct Walk walk, const struct TakeJob job, __global char* restrict output,
                   __global const char* restrict input, __global const char* restrict indices) {
  take_piece(&walk, job, output, input, indices);
}
