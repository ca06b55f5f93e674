#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "troika/convolve.hpp"
#include "troika/queue.hpp"

namespace troika::kernels {

/// A filter as kernels apply it: in the type of the sums, and already flipped if this is a convolution.
struct Taps {
  /// Row-major. If `separable`, instead the `columns` weights along a row and then the `rows` weights down a
  /// column, and taps(j, i) is the product of one of each.
  std::vector<double> host;
  Buffer device;  ///< The same values, as f64 for an f64 image and otherwise as f32.
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t above;  ///< Rows of the filter above the output pixel.
  std::int64_t left;   ///< Columns of the filter to its left.
  bool separable;      ///< Never with a single row or column. Sides may run to thousands.
  long double gain;    ///< The sum of the magnitudes of all taps(j, i).
  std::string key;     ///< No other taps have it.
};

/// output(n, y, x, c) = the sum over (j, i) of taps(j, i) * image(n, y + j - above, x + i - left, c). Outside
/// the image, Border::constant gives `border_value` as it is, not rounded to the image's type.
///
/// Both arrays have shape (batch, rows, columns, channels), are not empty, and do not overlap. Their strides
/// are each one's own: any for the batch, positive for rows, at least `channels` for columns, 1 for channels.
/// The image is u8, u16, f32 or f64. The output has the same type, or is f32 for an integer image. An integer
/// output is rounded to nearest even and saturated, and is 0 for a NaN.
struct ConvolveProblem {
  Array image;
  Array output;
  std::shared_ptr<const Taps> taps;
  Border border;
  double border_value;  ///< Exact in the type of the sums.
  ConvolveMethod method;
  /// Each sum must be one fma chain from +0, over the taps in row-major order. Separable taps make two such
  /// passes: along the rows, and then down the columns. The method is `direct`.
  bool reproducible;

  [[nodiscard]] Type sum_type() const { return image.type() == Type::f64 ? Type::f64 : Type::f32; }
};

// The direct method.
void convolve_cuda(const Queue& queue, const ConvolveProblem& problem);
void convolve_opencl_gpu(const Queue& queue, const ConvolveProblem& problem);
void convolve_opencl_cpu(const Queue& queue, const ConvolveProblem& problem);
void convolve_cpu(const Queue& queue, const ConvolveProblem& problem);

}  // namespace troika::kernels
