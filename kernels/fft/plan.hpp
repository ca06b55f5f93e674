// What every backend's FFT shares: how a long transform splits into passes, and the roots of unity.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "kernels/fft/problem.hpp"

namespace troika::kernels {

/// One trip through memory, in Stockham's order, so that no pass needs a bit reversal.
///
/// Each of the problem's `outer` slabs is a matrix of `radix` rows and `columns` columns. Column c is read at
/// c + r * columns, multiplied by w^(r * k), where w is the (done * radix)-th root of unity and
/// k = c / inner % done, transformed, and written at c / run * run * radix + c % run + r * run,
/// where run = done * inner. The last pass writes where it reads, so it can work in place.
struct FftPass {
  Array input;
  Array output;
  std::int64_t radix;
  std::int64_t done;  ///< The product of the earlier passes' radices.
  std::int64_t columns;
};

/// The fewest passes whose radices, powers of two that differ by at most a factor of 2, stay within
/// `max_radix`. They lead from the problem's input to its output, through at most one scratch array.
[[nodiscard]] std::vector<FftPass> plan_passes(const Queue& queue, const FftProblem& problem,
                                               std::int64_t max_radix);

/// exp(-2 pi i k / n), correctly rounded but for rare last bits, and exact on the axes.
[[nodiscard]] std::complex<float> unit_root(std::int64_t k, std::int64_t n);

/// All n-th roots of unity in about 2 sqrt(n) c32 values, kept on the device. Root k is
/// table[k & (2^low_bits - 1)] * table[2^low_bits + (k >> low_bits)].
struct SplitRoots {
  Buffer table;
  int low_bits;
};
[[nodiscard]] SplitRoots split_roots(const Device& device, std::int64_t n);

}  // namespace troika::kernels
