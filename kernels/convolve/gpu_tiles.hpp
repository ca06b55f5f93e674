// The host's side of the kernels for any filter, for CUDA and OpenCL alike.
#pragma once

#include "kernels/convolve/problem.hpp"

namespace troika::kernels {

enum class TileKernel {
  dense,      ///< dense.h, for a filter whose time goes to arithmetic.
  small,      ///< dense.h in f32, for a filter whose time goes to memory.
  ordered,    ///< dense.h, adding the taps in row-major order.
  unrolled,   ///< unrolled.cu, in f32.
  separable,  ///< separable.h.
};

/// A backend's kernels. It has either `unrolled` or `small`.
struct TileKernels {
  Kernel (*get)(const Device& device, TileKernel kernel, bool f64);
  bool has_unrolled;
};

void convolve_in_tiles(const Queue& queue, const ConvolveProblem& problem, TileKernels kernels);

}  // namespace troika::kernels
