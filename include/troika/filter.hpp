#pragma once

#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "troika/export.hpp"
#include "troika/handle.hpp"
#include "troika/shape.hpp"

namespace troika {

namespace detail {
struct FilterState;
}  // namespace detail

/// The weights of a two-dimensional filter. An immutable value, cheap to copy, that serves any device and
/// any number of threads. Reuse one: a device keeps the weights that it has been sent.
class TROIKA_API Filter {
 public:
  /// `weights` are row-major and finite, and `shape` is (rows, columns), neither of them 0.
  Filter(std::vector<double> weights, const Shape& shape);

  /// The filter whose weight (j, i) is column_weights[j] * row_weights[i].
  [[nodiscard]] static Filter separable(std::vector<double> column_weights, std::vector<double> row_weights);
  /// As scipy.ndimage.gaussian_filter: it sums to 1, and its radius is 4 sigma, rounded to nearest.
  [[nodiscard]] static Filter gaussian(double sigma);
  /// The mean of a square. With an even side, correlate to match scipy.ndimage.uniform_filter.
  [[nodiscard]] static Filter box(Index side);
  /// Convolving gives scipy.ndimage.sobel along axis 1: positive where the image brightens to the right.
  [[nodiscard]] static Filter sobel_x();
  /// Convolving gives scipy.ndimage.sobel along axis 0: positive where the image brightens downward.
  [[nodiscard]] static Filter sobel_y();
  /// As scipy.ndimage.laplace: -4 at the centre and 1 at its four neighbours.
  [[nodiscard]] static Filter laplacian();
  /// 5 at the centre and -1 at its four neighbours.
  [[nodiscard]] static Filter sharpen();

  [[nodiscard]] const Shape& shape() const noexcept;
  /// Row-major. A filter that was made from a column and a row multiplies them out on the first call.
  [[nodiscard]] std::span<const double> weights() const;
  /// Whether the weights are a column times a row, to within the rounding of doubles, however the filter was
  /// made. Such a filter costs the sum of its sides for each pixel, and not their product.
  [[nodiscard]] bool is_separable() const noexcept;

 private:
  friend struct detail::FilterState;
  explicit Filter(std::shared_ptr<const detail::FilterState> state);

  detail::Handle<const detail::FilterState> state_;
};

}  // namespace troika
