// What Troika is timed against. Each file in peers/ registers itself, so one left out of the build leaves no
// trace elsewhere.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "bench/compare/measure.hpp"

namespace troika::bench {

using compare::Call;
using compare::Operands;

/// Another library's version of a kernel. It works on Troika's arrays, and on a GPU in Troika's queue.
struct Peer {
  std::string_view kernel;
  std::string_view name;
  Backend backend;
  /// Does the planning and allocation. The queue and the operands outlive the Call.
  Call (*prepare)(const Queue&, const Operands&);
  /// The library's version and settings, for the report's context.
  std::string (*describe)() = nullptr;
  /// Null if it takes every case of the kernel.
  bool (*takes)(const compare::Case&) = nullptr;
  /// Levels by which its pixels may stray beyond the nearest integer, since it truncates or uses fixed point.
  double stray_levels = 0;
};

/// One of the runtime's jobs through a backend's bare API.
struct Native {
  std::string_view job;
  Backend backend;
  Call (*prepare)(const Queue&);
};

/// The FFT whose error Troika's is held against. It transforms dense arrays of the CPU at once, along all
/// axes but the first and without a scale, and may spoil its input.
struct FftYardstick {
  void (*transform)(const Array& input, const Array& output, bool inverse);
};

/// Define one at namespace scope to add to the lists below.
struct Registration {
  explicit Registration(const Peer& peer);
  explicit Registration(const Native& native);
  explicit Registration(const FftYardstick& yardstick);
};

[[nodiscard]] const std::vector<Peer>& peers();
[[nodiscard]] const std::vector<Native>& natives();
[[nodiscard]] const std::vector<FftYardstick>& fft_yardsticks();

/// The quickest of several ways to do the same work, by trial.
[[nodiscard]] Call fastest(const Queue& queue, const std::vector<Call>& calls);

/// For libraries that count in ints. Throws if `value` does not fit.
[[nodiscard]] int to_int(std::int64_t value);

/// Throws, naming `function`, unless `status` is 0, as success is in every library here.
void require_success(int status, std::string_view function);

/// Whether a matmul is one that every BLAS has.
[[nodiscard]] bool is_f32_or_f64(const compare::Case& subject);

/// Whether a reduction is `op` of a whole f32 array.
[[nodiscard]] bool is_whole_f32(const compare::Case& subject, ReduceOp op);

/// Whether a convolution's filter is given in two dimensions.
[[nodiscard]] bool has_full_filter(const compare::Case& subject);

/// Whether a scan is the inclusive one of a whole array of 32-bit integers.
[[nodiscard]] bool is_plain_scan(const compare::Case& subject);

/// Whether a sort is of one vector's keys alone, and ascending.
[[nodiscard]] bool is_plain_sort(const compare::Case& subject);

[[nodiscard]] bool is_sparse_f64(const compare::Case& subject, compare::SparseCase::Job job);

/// Whether a solve is CG in f64 with no preconditioner.
[[nodiscard]] bool is_plain_cg(const compare::Case& subject);

/// An image or a region of one, in the terms of the imaging libraries.
struct ImageLayout {
  explicit ImageLayout(const Array& image);
  int width, height, channels;
  int pitch;  ///< In bytes.
};

/// A matmul's operand, in the terms of a row-major BLAS.
struct MatrixLayout {
  explicit MatrixLayout(const Array& operand);
  bool is_transposed;
  int pitch;          ///< The leading dimension.
  std::int64_t size;  ///< From one matrix of a batch to the next.
};

/// A matmul's operands are (m, k) and (k, n), or batches of those.
struct MatmulSizes {
  explicit MatmulSizes(const Operands& operands);
  int batch, m, n, k;
  MatrixLayout a, b, c;
};

/// An FFT's operands are (batch, lengths...). A filter's second input is its response.
struct FftSizes {
  explicit FftSizes(const Operands& operands);
  Type type;  ///< The signal's.
  bool is_filter;
  int batch;
  int points;  ///< In one signal.
  int bins;    ///< In one spectrum.
  std::vector<int> lengths;
};

}  // namespace troika::bench
