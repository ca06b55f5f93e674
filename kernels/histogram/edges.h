// The edges of equal bins, once for all backends. They are numpy.linspace's, in f64.
#ifdef __OPENCL_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#pragma once
#include <math.h>

#include "kernels/common/portable.h"
#endif

struct EdgesJob {
  double low;
  double high;
  int64_t bins;
  int32_t reads_range;  // Whether two doubles in memory stand for `low` and `high`.
  int32_t is_f64;
  int32_t rounds_to_f32;
  // For integer values, which each edge then divides as before, though it has fewer bits.
  int32_t rounds_to_integers;
};

// If the range is not finite, all edges are NaN, and no bin holds anything.
PORTABLE_FUNCTION void write_edge(struct EdgesJob job, int64_t index, GLOBAL const double* range,
                                  GLOBAL void* edges) {
  double low = job.reads_range ? range[0] : job.low;
  double high = job.reads_range ? range[1] : job.high;
  const double margin = low == high ? 0.5 : 0;
  low -= margin;
  high += margin;
  const double width = high - low;
  double edge = index == job.bins ? high : (double)index * (width / (double)job.bins) + low;
  if (width - width != 0) edge = width - width;
  if (job.rounds_to_integers) edge = index == job.bins ? floor(edge) : ceil(edge);
  if (job.is_f64) {
    ((GLOBAL double*)edges)[index] = job.rounds_to_f32 ? (float)edge : edge;
  } else {
    ((GLOBAL float*)edges)[index] = (float)edge;
  }
}
