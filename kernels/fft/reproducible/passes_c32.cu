#define F64 0
#include "kernels/fft/reproducible/passes.cuh"
