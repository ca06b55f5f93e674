#pragma once

#include <cstddef>
#include <vector>

#include "troika/array.hpp"
#include "troika/handle.hpp"
#include "troika/queue.hpp"

namespace troika {

namespace detail {
struct FftPlanState;
}  // namespace detail

/// Which direction is divided by n, the number of points in one transform. The names are numpy.fft's.
enum class FftNorm {
  backward,  ///< The inverse.
  ortho,     ///< Both, by the square root of n.
  forward,   ///< The forward transform.
};

struct FftOptions {
  bool inverse = false;
  /// The axes to transform, negative from the end. None means the last. The other axes are a batch.
  /// A real signal's spectrum is halved along the axis that is listed last.
  std::vector<int> axes{};
  FftNorm norm = FftNorm::backward;
  /// The same bits on every device. A device that cannot keep to that refuses.
  bool reproducible = false;
};

/// The passes, kernels and tables of one transform on one device. An immutable value, cheap to copy, that
/// serves any number of queues and threads at once.
class TROIKA_API FftPlan {
 public:
  /// `type` and `shape` are the signal's: the input of a forward transform, and the output of an inverse.
  /// `type` is c32, c64, f32 or f64.
  FftPlan(const Device& device, Type type, const Shape& shape, const FftOptions& options = {});

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] Type input_type() const noexcept;
  [[nodiscard]] const Shape& input_shape() const noexcept;
  [[nodiscard]] Type output_type() const noexcept;
  [[nodiscard]] const Shape& output_shape() const noexcept;
  /// How many times the data goes through memory, for contiguous arrays that do not overlap.
  [[nodiscard]] int passes() const noexcept;
  /// The most scratch memory that a call takes from its queue, for contiguous arrays that are the same or
  /// do not overlap.
  [[nodiscard]] std::size_t workspace_bytes() const noexcept;

 private:
  friend struct detail::FftPlanState;

  Device device_;
  detail::Handle<const detail::FftPlanState> state_;
};

/// The discrete Fourier transform along the chosen axes, of any lengths. The types choose the kind:
///
///   c32 to c32, c64 to c64   numpy.fft.fftn, or ifftn. The shapes are equal.
///   f32 to c32, f64 to c64   numpy.fft.rfftn. A halved axis of n points has n / 2 + 1 in the output.
///   c32 to f32, c64 to f64   numpy.fft.irfftn, which needs `inverse`. The output's shape gives n.
///
/// Any views will do, and `output` may be or overlap `input`. The device keeps the plans of recent calls.
TROIKA_API void fft(const Queue& queue, const Array& input, const Array& output,
                    const FftOptions& options = {});
/// The same, for arrays of the plan's types and shapes.
TROIKA_API void fft(const Queue& queue, const Array& input, const Array& output, const FftPlan& plan);

struct SpectralFilterOptions {
  std::vector<int> axes{};    ///< As in FftOptions.
  bool reproducible = false;  ///< As in FftOptions.
};

/// The inverse transform of `response` times the transform of `input`, which is a circular convolution.
/// It goes through memory once where a transform along one axis fits on chip.
///
/// `input` is c32, c64, f32 or f64, and `output` has its type and shape. `response` is real or complex, of
/// the same precision, and is broadcast to the spectrum's shape, which is halved for a real input. Any views
/// will do, and `output` may overlap either.
TROIKA_API void spectral_filter(const Queue& queue, const Array& input, const Array& response,
                                const Array& output, const SpectralFilterOptions& options = {});

}  // namespace troika
