#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "troika/convolve.hpp"
#include "troika/queue.hpp"

namespace troika::kernels {

/// A filter as kernels apply it: f32, row-major, and already flipped if this is a convolution.
struct Taps {
  std::vector<float> host;
  Buffer device;  ///< The same values.
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t above;  ///< Rows of the filter above the output pixel.
  std::int64_t left;   ///< Columns of the filter to its left.
};

/// output(y, x, c) = the sum over (j, i), in that order, of taps(j, i) * image(y + j - above, x + i - left,
/// c). Both arrays are f32 of shape (rows, columns, channels), not empty, and do not overlap. Each row is
/// dense; rows may lie at any offset and any positive stride.
struct ConvolveProblem {
  Array image;
  Array output;
  std::shared_ptr<const Taps> taps;
  Border border;
  float border_value;
};

void convolve_cuda(const Queue& queue, const ConvolveProblem& problem);
void convolve_opencl_gpu(const Queue& queue, const ConvolveProblem& problem);
void convolve_opencl_cpu(const Queue& queue, const ConvolveProblem& problem);
void convolve_cpu(const Queue& queue, const ConvolveProblem& problem);

}  // namespace troika::kernels
