#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "troika/elementwise.hpp"
#include "troika/export.hpp"
#include "troika/fft.hpp"
#include "troika/filter.hpp"
#include "troika/matmul.hpp"
#include "troika/random.hpp"
#include "troika/reduce.hpp"
#include "troika/solve.hpp"

namespace troika {

/// What one call of a kernel costs on any device, by convention and whatever an implementation really does.
/// Comparisons quote their speeds in it, and the cost model predicts from it.
struct Work {
  double flops = 0;        ///< Arithmetic operations, of which a multiply-add is two.
  double bytes = 0;        ///< Read from global memory and written to it: usually each input and output once.
  double input_bytes = 0;  ///< To upload first, if the data is on the host.
  double output_bytes = 0;  ///< To download afterwards.
  Type type = Type::f32;    ///< Of the arithmetic.

  double threads = 0;     ///< How many could work at once. 0 means more than any device has.
  int block_threads = 0;  ///< 0 if the kernel suits its blocks to the device.
  std::size_t block_shared_bytes = 0;
  /// The size of a set of data in which each result needs every input, such as one FFT. One that is larger
  /// than shared memory goes through global memory more than once.
  double coupled_bytes = 0;
  int launches = 1;

  /// Names the kernel, so that a DeviceProfile's timings of it can correct a prediction.
  std::string kernel{};
};

// The built-in operations, for dense arrays of these types and shapes and a result of the default type.

[[nodiscard]] TROIKA_API Work matmul_work(Type type, const Shape& a, const Shape& b,
                                          Precision precision = Precision::full);
[[nodiscard]] TROIKA_API Work reduce_work(ReduceOp op, Type type, const Shape& shape,
                                          std::optional<int> axis = {});
[[nodiscard]] TROIKA_API Work dot_work(Type type, const Shape& shape, std::optional<int> axis = {});
/// `type` and `shape` are the signal's, as in FftPlan.
[[nodiscard]] TROIKA_API Work fft_work(Type type, const Shape& shape, const FftOptions& options = {});
/// For a complex response that the whole batch shares.
[[nodiscard]] TROIKA_API Work spectral_filter_work(Type type, const Shape& shape,
                                                   const SpectralFilterOptions& options = {});
[[nodiscard]] TROIKA_API Work convolve_work(Type type, const Shape& image, const Filter& filter);
/// `result` is the output's type, if that is not scan_type.
[[nodiscard]] TROIKA_API Work scan_work(Type type, const Shape& shape, std::optional<Type> result = {});
/// `values` is their type in sort_pairs.
[[nodiscard]] TROIKA_API Work sort_work(Type type, const Shape& shape, int axis = -1,
                                        std::optional<Type> values = {});
[[nodiscard]] TROIKA_API Work argsort_work(Type type, const Shape& shape, int axis = -1);
[[nodiscard]] TROIKA_API Work random_work(Distribution distribution, Type type, const Shape& shape);
/// For inputs and an output that all have this type and shape. A comparison's output and a condition are u8.
[[nodiscard]] TROIKA_API Work elementwise_work(ElementwiseOp op, Type type, const Shape& shape);
[[nodiscard]] TROIKA_API Work histogram_work(Type type, const Shape& shape, Index bins);
/// For i64 indices.
[[nodiscard]] TROIKA_API Work take_work(Type type, const Shape& input, const Shape& indices,
                                        std::optional<int> axis = {});
/// For a matrix of this shape and so many entries.
[[nodiscard]] TROIKA_API Work spmv_work(Type type, const Shape& matrix, Index entries, Index vectors = 1);
[[nodiscard]] TROIKA_API Work solve_work(Type type, const Shape& matrix, Index entries,
                                         const SolverChoice& solver, Index iterations);

}  // namespace troika
