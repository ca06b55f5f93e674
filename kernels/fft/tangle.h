// Turns the spectrum of a real signal's neighbouring pairs into the signal's own half spectrum, or back, once
// for all backends. FftForm::tangled has the formulas; this serves the transforms that no single pass can do.
//
// Frequencies k and n - k are made of each other, so one worker takes both, and it can work in place.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/shares.h"
#endif

// Offsets and strides count complex values.
struct TangleJob {
  int64_t input_offset, input_stride;
  int64_t output_offset, output_stride;
  int64_t length;  // n.
  int64_t shares_per_slab, shares;
  int32_t low_bits;  // Of the SplitRoots for 2 n.
  int32_t inverse;   // From the half spectrum to that of the pairs.
};

// The part of one share that falls to `worker` out of `workers`.
FOR_EACH_PRECISION PORTABLE_FUNCTION void tangle_share(struct TangleJob job, int64_t share, int worker,
                                                       int workers, SHARE_MEMORY const Real* input,
                                                       SHARE_MEMORY Real* output,
                                                       SHARE_MEMORY const Real* roots) {
  const int64_t n = job.length;
  const int64_t slab = share / job.shares_per_slab;
  const int64_t first = share % job.shares_per_slab * share_span;
  const int64_t end = first + share_span <= n / 2 ? first + share_span : n / 2 + 1;
  const int64_t low_count = (int64_t)1 << job.low_bits;
  const Real weight = job.inverse ? 1 : (Real)0.5F;
  const Real sign = job.inverse ? 1 : -1;
  input += 2 * (job.input_offset + slab * job.input_stride);
  output += 2 * (job.output_offset + slab * job.output_stride);

  int64_t k = first + worker;
  if (k == 0) {
    const Real a = input[0];
    const Real b = input[job.inverse ? 2 * n : 1];
    output[0] = a + b;
    output[job.inverse ? 1 : 2 * n] = a - b;
    if (!job.inverse) output[1] = output[2 * n + 1] = 0;
    k += workers;
  }
  for (; k < end; k += workers) {
    SHARE_MEMORY const Real* const low = roots + 2 * (k & (low_count - 1));
    SHARE_MEMORY const Real* const high = roots + 2 * (low_count + (k >> job.low_bits));
    // -i w^k, or its conjugate for the inverse.
    const Real turn_re = low[0] * high[1] + low[1] * high[0];
    const Real turn_im = sign * (low[0] * high[0] - low[1] * high[1]);

    const Real sum_re = input[2 * k] + input[2 * (n - k)];
    const Real sum_im = input[2 * k + 1] - input[2 * (n - k) + 1];
    const Real gap_re = input[2 * k] - input[2 * (n - k)];
    const Real gap_im = input[2 * k + 1] + input[2 * (n - k) + 1];
    const Real turned_re = turn_re * gap_re - turn_im * gap_im;
    const Real turned_im = turn_re * gap_im + turn_im * gap_re;
    output[2 * k] = weight * (sum_re + turned_re);
    output[2 * k + 1] = weight * (sum_im + turned_im);
    output[2 * (n - k)] = weight * (sum_re - turned_re);
    output[2 * (n - k) + 1] = weight * (turned_im - sum_im);
  }
}
