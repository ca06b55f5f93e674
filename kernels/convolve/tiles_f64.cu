// Any filter on an image of f64.
#define F64 1
#define TYPED(NAME) NAME##_f64
#include "kernels/convolve/tiles.cuh"
