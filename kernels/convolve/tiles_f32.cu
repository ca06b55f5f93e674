// Any filter on an image of u8, u16 or f32.
#define F64 0
#include "kernels/convolve/tiles.cuh"
