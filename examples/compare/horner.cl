// The twin of horner.cu.
__kernel void horner(__global const float* x, __global const float* coefficients, __global float* y,
                     int count) {
  const int index = get_global_id(0);
  if (index >= count) return;
  float sum = 0;
  for (int term = 0; term < TERMS; ++term) sum = fma(sum, x[index], coefficients[term]);
  y[index] = sum;
}
