// One pass of a power-of-two FFT: each block does a few whole transforms on chip.
//
// A thread holds 16 points of a transform, a thread count apart, and does a radix-16 butterfly on them in
// registers. Between such stages the threads trade points through shared memory in Stockham's order, which
// needs no bit reversal: 4096 points take three stages and two trades, and cross global memory once each way.
// A transform along rows has its threads side by side. One along columns has a thread of each neighbouring
// column side by side instead, so that a warp's accesses are adjacent either way.
#pragma once

#include "kernels/fft/butterflies.h"
#include "kernels/fft/job.h"

extern __shared__ Complex trading_floor[];

/// Which of the block's transforms a thread works on, and which of that transform's threads it is.
struct Seat {
  int transform;
  int thread;
};

/// The side of a pass, if any, whose data is not needed again soon, and so should be the first to leave the
/// cache.
enum class Streamed { neither, input, output };

template <int Length, Streamed Side = Streamed::neither>
struct Transform {
  static constexpr int points = FFT_POINTS(Length);
  static constexpr int threads = Length / points;

  /// A power of two.
  __device__ static int count() { return blockDim.x / threads; }
  __device__ static Seat seat_by_rows() { return {int(threadIdx.x / threads), int(threadIdx.x % threads)}; }
  __device__ static Seat seat_by_columns() {
    return {int(threadIdx.x & (count() - 1)), int(threadIdx.x >> (__ffs(count()) - 1))};
  }
  __device__ static int64_t index_of(int64_t tile, Seat seat) { return tile * count() + seat.transform; }

  __device__ static Complex& slot(Seat seat, int point) {
    return trading_floor[seat.transform * FFT_PITCH(Length, count()) + point + unsigned(point) / points];
  }

  __device__ void load(const Complex* first, int64_t stride, float imaginary_sign) {
#pragma unroll
    for (int i = 0; i < points; ++i) {
      const auto* const place = reinterpret_cast<const float2*>(first + i * threads * stride);
      const float2 z = Side == Streamed::input ? __ldcs(place) : *place;
      v[i] = {z.x, z.y * imaginary_sign};
    }
  }

  __device__ void store(Complex* first, int64_t stride, const FftJob& job) const {
#pragma unroll
    for (int i = 0; i < points; ++i) {
      auto* const place = reinterpret_cast<float2*>(first + i * threads * stride);
      const float2 z{v[i].re * job.scale, v[i].im * (job.scale * job.imaginary_sign)};
      if constexpr (Side == Streamed::output) {
        __stcs(place, z);
      } else {
        *place = z;
      }
    }
  }

  /// Turns point p by root p * k. Looking roots up is a gather, so the 16 are products of 4 by 4.
  __device__ void turn(int thread, int64_t k, const Complex* __restrict__ roots, int low_bits) {
    const auto root = [&](int64_t index) {
      const int64_t low_count = int64_t{1} << low_bits;
      return times(roots[index & (low_count - 1)], roots[low_count + (index >> low_bits)]);
    };
#pragma unroll
    for (int i = 0; i < points; ++i) {
      const Complex fine = root((thread + i % 4 * threads) * k);
      v[i] = times(v[i], i < 4 ? fine : times(fine, root(i / 4 * 4 * threads * k)));
    }
  }

  /// The stages from the one that follows `Done` points' worth. The thread moves to `last_seat` at the first
  /// trade.
  template <int Done = 1>
  __device__ void run(Seat seat, Seat last_seat, const Complex* __restrict__ twiddles) {
    constexpr int radix = Length / Done < points ? Length / Done : points;
    constexpr int butterflies = points / radix;
#pragma unroll
    for (int b = 0; b < butterflies; ++b) {
      if constexpr (Done > 1) {
        const int k = (seat.thread + b * threads) & (Done - 1);
#pragma unroll
        for (int r = 1; r < radix; ++r)
          v[b + r * butterflies] = times(v[b + r * butterflies], twiddles[r * Done + k]);
      }
      butterfly(radix, v + b, butterflies);
    }
    if constexpr (Done * radix < Length) {
      const int k = seat.thread & (Done - 1);
      if (Done > 1) __syncthreads();
#pragma unroll
      for (int r = 0; r < points; ++r) slot(seat, (seat.thread - k) * points + k + r * Done) = v[r];
      __syncthreads();
#pragma unroll
      for (int i = 0; i < points; ++i) v[i] = slot(last_seat, last_seat.thread + i * threads);
      run<Done * radix>(last_seat, last_seat, twiddles);
    }
  }

  Complex v[points] = {};
};

/// A block that has a multiprocessor to itself leaves memory idle while it computes. So it asks for a later
/// block's row, a cache line to a thread.
template <int Length>
__device__ void prefetch_later_row(const FftJob& job, const Complex* input) {
  constexpr int points_ahead = 4096;  // For each multiprocessor.
  unsigned multiprocessors = 0;
  asm("mov.u32 %0, %%nsmid;" : "=r"(multiprocessors));
  const int64_t row = int64_t{blockIdx.x} + multiprocessors * points_ahead / Length;
  if (row >= job.transforms) return;
  const Complex* const line = input + job.input_offset + row * Length + threadIdx.x * FFT_POINTS(Length);
  asm volatile("prefetch.global.L2 [%0];" ::"l"(line));
}

template <int Length>
__device__ void transform_rows(const FftJob& job, const Complex* input, Complex* output,
                               const Complex* __restrict__ twiddles) {
  Transform<Length> transform;
  const Seat seat = transform.seat_by_rows();
  const int64_t row = transform.index_of(blockIdx.x, seat);
  const int64_t first = row * Length + seat.thread;
  if (row < job.transforms) transform.load(input + job.input_offset + first, 1, job.imaginary_sign);
  if constexpr (Transform<Length>::threads == 1024) prefetch_later_row<Length>(job, input);
  transform.run(seat, seat, twiddles);
  if (row < job.transforms) transform.store(output + job.output_offset + first, 1, job);
}

/// The block does the columns from `tile` times its count of transforms on.
template <int Length, Streamed Side = Streamed::neither>
__device__ void transform_columns(const FftJob& job, int64_t tile, const Complex* input, Complex* output,
                                  const Complex* __restrict__ twiddles, const Complex* __restrict__ roots) {
  Transform<Length, Side> transform;
  const Seat seat = transform.seat_by_columns();
  if (const int64_t index = transform.index_of(tile, seat); index < job.transforms) {
    const int64_t column = index % job.columns;
    transform.load(input + job.input_offset + (index - column) * Length + column + seat.thread * job.columns,
                   job.columns, job.imaginary_sign);
    if (job.done > 1) transform.turn(seat.thread, column / job.inner & (job.done - 1), roots, job.low_bits);
  }

  // The first pass of a long transform writes each column out as a row.
  const int64_t run = job.done * job.inner;
  const Seat last_seat = run == 1 ? transform.seat_by_rows() : seat;
  transform.run(seat, last_seat, twiddles);
  if (const int64_t index = transform.index_of(tile, last_seat); index < job.transforms) {
    const int64_t in_run = index % run;
    transform.store(output + job.output_offset + (index - in_run) * Length + in_run + last_seat.thread * run,
                    run, job);
  }
}
