#define F64 1
#include "kernels/fft/mixed_radix.cuh"
