#define F64 1
#include "kernels/fft/reproducible/passes.cuh"
