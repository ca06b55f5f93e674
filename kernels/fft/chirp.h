// Makes the tables of Bluestein's convolution through memory, once for all backends.
//
// Chirp value j is root j^2 of 2 n, and value n - j is the same but for its sign. So a worker finds one root
// for both, and puts them everywhere that they belong.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/fft/shares.h"
#endif

struct ChirpJob {
  int64_t length;  // n.
  int64_t padded;
  int64_t inputs, outputs;  // As in FftConvolution.
  int64_t shares;
  int64_t low_bits;  // Of the PreciseRoots for 2 n.
};

// a * b modulo m, for a and b below 2^40 and m below 2^42.
PORTABLE_FUNCTION int64_t product_modulo(int64_t a, int64_t b, int64_t m) {
  return ((a * (b >> 20) % m << 20) + a * (b & 0xFFFFF)) % m;
}

PORTABLE_FUNCTION int64_t sum_modulo(int64_t a, int64_t b, int64_t m) {
  return a + b < m ? a + b : a + b - m;
}

FOR_EACH_PRECISION PORTABLE_FUNCTION void put_value(SHARE_MEMORY Real* values, int64_t index, Real re,
                                                    Real im) {
  values[2 * index] = re;
  values[2 * index + 1] = im;
}

FOR_EACH_PRECISION PORTABLE_FUNCTION void put_chirp(struct ChirpJob job, int64_t j, Real re, Real im,
                                                    SHARE_MEMORY Real* chirp, SHARE_MEMORY Real* weighted,
                                                    SHARE_MEMORY Real* wrapped) {
  put_value(chirp, j, re, im);
  if (j < job.outputs) put_value(wrapped, j, re, -im);
  if (j > 0 && j < job.inputs) put_value(wrapped, job.padded - j, re, -im);
  if (job.inputs == job.length) return;
  const Real weight = j >= job.inputs ? 0 : j == 0 || 2 * j == job.length ? 1 : 2;
  put_value(weighted, j, weight * re, weight * im);
}

// The part of one share that falls to `worker` out of `workers`. It leaves the middle of `wrapped` alone.
FOR_EACH_PRECISION PORTABLE_FUNCTION void chirp_share(struct ChirpJob job, int64_t share, int64_t worker,
                                                      int64_t workers, SHARE_MEMORY const Real* roots,
                                                      SHARE_MEMORY Real* chirp, SHARE_MEMORY Real* weighted,
                                                      SHARE_MEMORY Real* wrapped) {
  const int64_t n = job.length;
  const int64_t first = share * share_span;
  const int64_t end = first + share_span <= n / 2 ? first + share_span : n / 2 + 1;
  const int64_t low_count = (int64_t)1 << job.low_bits;
  const Real sign = n % 2 == 0 ? 1 : -1;

  // Squares are kept modulo 2 n, which loses no digit of the angle, and go on by their differences.
  int64_t j = first + worker;
  int64_t square = product_modulo(j, j, 2 * n);
  int64_t difference = (2 * j + workers) * workers % (2 * n);
  const int64_t second_difference = 2 * workers * workers % (2 * n);
  for (; j < end; j += workers) {
    SHARE_MEMORY const Real* const low = roots + 2 * (square & (low_count - 1));
    SHARE_MEMORY const Real* const high = roots + 2 * low_count + 4 * (square >> job.low_bits);
    const Real re = high[0] + (high[2] + (high[0] * low[0] - high[1] * low[1]));
    const Real im = high[1] + (high[3] + (high[0] * low[1] + high[1] * low[0]));
    put_chirp(job, j, re, im, chirp, weighted, wrapped);
    if (j > 0 && 2 * j < n) put_chirp(job, n - j, sign * re, sign * im, chirp, weighted, wrapped);
    square = sum_modulo(square, difference, 2 * n);
    difference = sum_modulo(difference, second_difference, 2 * n);
  }
}
