// How a transform is cut up for a CPU, whether TBB or OpenCL drives it.
#pragma once

#include "kernels/fft/problem.hpp"

namespace troika::kernels {

/// Each takes (input, output, stage twiddles, line order, a table of its own, FftWork) and shared memory.
struct CpuFftKernels {
  /// Whole contiguous transforms, each seen as a matrix of 16 columns. Its table is the FftLines of twiddles
  /// between the two directions.
  Kernel (*rows)(const Device&);
  /// One FftPass, 16 columns at a time. Its table is the SplitRoots.
  Kernel (*columns)(const Device&);
};

void fft_in_lines(const Queue& queue, const FftProblem& problem, const CpuFftKernels& kernels);

}  // namespace troika::kernels
