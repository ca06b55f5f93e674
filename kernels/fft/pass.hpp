// The contract between the planner and the backends. Every transform is a list of passes, each one trip
// through memory, and a backend needs to know nothing but how to run one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "troika/queue.hpp"

namespace troika::kernels {

/// How the points on one side of a pass lie in memory.
enum class FftForm {
  /// Point p is complex element p.
  complex,
  /// Point p is real element p. It is read with an imaginary part of 0, and its real part is written.
  real,
  /// Input only: the half spectrum of a real signal of `count` points. Point p is element p up to count / 2,
  /// and then the conjugate of element count - p. Points 0 and count / 2.0 have an imaginary part of 0.
  hermitian,
  /// The half spectrum X[0] to X[n] of a real signal of 2 n points, where n is the pass's length and the
  /// points Z are the spectrum of that signal's neighbouring pairs. With w = exp(-pi i / n) and ' for
  /// conjugation,
  ///   reading  Z[k] = (X[k] + X[n - k]') + i w'^k (X[k] - X[n - k]'), X[0] and X[n] taken as real;
  ///   writing  X[k] = ((Z[k] + Z[n - k]') - i w^k (Z[k] - Z[n - k]')) / 2, with Z[n] = Z[0].
  /// Such a pass has one column, no chirp and no filter, and its other side is complex.
  tangled,
};

/// Point j of column c has the position c / run * run * length + c % run + j * run in its slab. That is
/// point p = position / lanes of lane position % lanes.
struct FftSide {
  FftForm form = FftForm::complex;
  /// A multiple of `lanes` that divides `columns`. At 1 each column is contiguous; at `columns` a slab is a
  /// row-major matrix.
  std::int64_t run = 1;
  /// Points from p = count on are not in memory: they are read as 0, and are not written.
  std::int64_t count = 0;
  bool conjugate = false;
  /// Point p is multiplied by element p of FftOperands::chirp.
  bool chirped = false;
};

/// `columns` transforms of `length` points in each of `slabs` slabs. Each column goes through these steps:
///
///   1. Read it. Conjugate it, then chirp it, if the input side says so.
///   2. If done > 1, multiply point j by exp(-2 pi i j k / (done * length)), for k = c / unit % done.
///   3. Transform it forward.
///   4. If `filtered`: multiply point j by the response at frequency c / lanes + j * columns / lanes,
///      conjugate it, and transform it forward again.
///   5. If the output side is chirped, conjugate it and then chirp it.
///   6. Multiply it by `scale`, conjugate it if the output side says so, and write it.
///
/// An inverse transform is the conjugate of the forward transform of the conjugate, so there is no other.
/// What one column writes, no other column reads; so a pass works in place if it reads each column whole
/// before it writes any of it.
struct FftPass {
  Type type = Type::c32;    ///< c32 or c64: the precision of the data, the tables and the arithmetic.
  std::int64_t length = 1;  ///< May be 1.
  /// If not 0, a length of at least 2 * length - 2 with no prime factor above 7, at which the transforms of
  /// steps 3 and 4 are Bluestein's convolution: see tables.hpp. A backend may use butterflies instead, if it
  /// has them.
  std::int64_t padded = 0;
  std::int64_t slabs = 1;  ///< The most that one launch has.
  std::int64_t columns = 1;
  std::int64_t lanes =
      1;  ///< Neighbours in memory that belong to different transforms. It divides `columns`.
  FftSide input{};
  FftSide output{};
  std::int64_t done = 1;
  std::int64_t unit = 1;  ///< A multiple of `lanes`.
  bool filtered = false;
  /// If not 0, the response is the half spectrum of a real filter of this many points, read as
  /// FftForm::hermitian is.
  std::int64_t folded = 0;
  double scale = 1;
  bool reproducible = false;  ///< Changes steps 2 to 4 and 6, as reproducible/passes.hpp says.

  /// The length of the transforms that the chip computes.
  [[nodiscard]] std::int64_t on_chip() const { return padded != 0 ? padded : length; }
};

/// Element e of a lane of a slab is at offset + slab * slab_stride + e * point_stride + lane * lane_stride,
/// counted in real numbers for FftForm::real and in complex ones otherwise. Strides may be 0 or negative.
/// Most often the data is dense: point_stride is `lanes`, and lane_stride is 1.
struct FftPlace {
  Buffer buffer;
  std::int64_t offset = 0;
  std::int64_t slab_stride = 0;
  std::int64_t point_stride = 1;
  std::int64_t lane_stride = 1;  ///< Always 1, but for a response.
};

/// What differs between two launches of one pass.
struct FftOperands {
  std::int64_t slabs = 1;
  FftPlace input;
  FftPlace output;
  std::optional<FftPlace> response{};  ///< For a filtered pass.
  std::optional<Buffer> chirp{};       ///< For a chirped side: its `count` complex values.
};

/// Queues one pass. It holds its kernels and tables, but no Device or Queue, and serves many threads at once.
using FftLauncher = std::function<void(const Queue&, const FftOperands&)>;

/// Queues the two passes of a Stockham route as one: from the input of `ends` to `middle`, and from there to
/// their output, which may be `middle`. It returns false, and queues nothing, if it cannot take their
/// strides.
using FftPairLauncher = std::function<bool(const Queue&, const FftOperands& ends, const FftPlace& middle)>;

/// One backend's passes.
struct FftVersion {
  /// An estimate of the time for each point of `length`, where 1 is a dense copy of complex data in main
  /// memory. Nothing if a column does not fit on chip, or if the backend has no tangled form for this pass.
  /// A plan asks about a few thousand passes, so this takes about a microsecond.
  std::optional<double> (*cost)(const DeviceInfo& device, const FftPass& pass);
  /// For a pass that has a cost.
  FftLauncher (*prepare)(const Device& device, const FftPass& pass);
  /// Optional. It returns an empty launcher where two passes are as fast apart.
  FftPairLauncher (*prepare_pair)(const Device& device, const FftPass& first,
                                  const FftPass& second) = nullptr;
  /// A length with no larger prime factor needs no padding.
  int largest_prime = 7;
};

extern const FftVersion fft_cuda;
extern const FftVersion fft_opencl_gpu;
extern const FftVersion fft_opencl_cpu;
extern const FftVersion fft_cpu;

}  // namespace troika::kernels
