// A thread evaluates the polynomial at one point.
extern "C" __global__ void horner(const float* x, const float* coefficients, float* y, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  float sum = 0;
  for (int term = 0; term < TERMS; ++term) sum = fmaf(sum, x[index], coefficients[term]);
  y[index] = sum;
}
