// Any filter on an image of f64.
#define F64 1
#include "kernels/convolve/tiles.cuh"
