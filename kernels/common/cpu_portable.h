// Lets a header serve the CPU backend and OpenCL on CPUs alike. OpenCL has its share in cpu_vectors.cl.
#pragma once

#include "kernels/common/portable.h"

#define ARRAY_MEMORY
#define WORK_MEMORY

// Starts to bring a cache line into the second-level cache.
PORTABLE_FUNCTION void fetch_ahead(const float* place) { __builtin_prefetch(place, 0, 2); }
