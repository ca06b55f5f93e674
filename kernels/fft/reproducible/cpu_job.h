// The argument of the reproducible kernel for CPUs, whether TBB or OpenCL drives it.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/cpu_job.h"

namespace troika::kernels::fft_lines {
#endif

// One launch of a reproducible FftPass.
struct ReproducibleJob {
  struct Sheet input, output, response, input_chirp, output_chirp;
  struct Sheet twiddles;
  int64_t all_columns, per_block;  // Over all slabs; and a whole number of tiles.
  int64_t columns;
  uint64_t groups;  // As groups_of packs them.
  int32_t length;
  int32_t filtered, input_chirped, output_chirped;
  int32_t twiddles_by_lane;  // Whether the columns' twiddles differ.
  int32_t is_last;           // Whether it ends a transform.
};

#ifndef __OPENCL_VERSION__
}  // namespace troika::kernels::fft_lines
#endif
