// Any filter on an image of u8, u16 or f32.
#define F64 0
#define TYPED(NAME) NAME##_f32
#include "kernels/convolve/tiles.cuh"
