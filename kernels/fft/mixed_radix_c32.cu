#define F64 0
#include "kernels/fft/mixed_radix.cuh"
