// Reproducible transforms of complex rows whose length is a power of two from 256 to 4096, for CUDA and
// OpenCL.
//
// A thread holds 16 points of a row, a thread count apart, and does four stages on them in registers. Between
// such groups the threads trade points through shared memory in Stockham's order. So a row crosses global
// memory once each way, with a warp's accesses adjacent. `length` and `done` are constants wherever these are
// called.

// The group that follows `done` points' worth. If that is less than 16, the thread has several butterflies.
INLINE void run_row_group(uint32_t length, uint32_t done, uint32_t thread, Complex* v,
                          GLOBAL const Pair* twiddles) {
  const int radix = length / done < 16 ? length / done : 16;
  UNROLL for (int b = 0; b < 16 / radix; ++b) {
    GLOBAL const Pair* const column = twiddles + (thread + b * (length / 16)) % done;
    Complex w[16];
    UNROLL for (int i = 1; i < radix; ++i) w[i] = from_pair(column[i * done]);
    run_group(radix, 2, v + b, 16 / radix, w);
  }
}

// Hands over the results of that group, and takes the next one's points.
INLINE void trade(uint32_t length, uint32_t done, uint32_t thread, Complex* v, SHARED Pair* slots) {
  const uint32_t k = thread % done;
  SHARED Pair* const given = slots + FFT_SLOT((thread - k) * 16 + k);
  if (done > 1) SYNC_BLOCK();
  UNROLL for (uint32_t i = 0; i < 16; ++i) given[FFT_SLOT(i * done)] = to_pair(v[i]);
  SYNC_BLOCK_AND_MEMORY();
  SHARED const Pair* const taken = slots + FFT_SLOT(thread);
  UNROLL for (uint32_t i = 0; i < 16; ++i) v[i] = from_pair(taken[FFT_SLOT(i * (length / 16))]);
}

INLINE void transform_rows(uint32_t length, struct FftRowsJob job, GLOBAL const Pair* input,
                           GLOBAL Pair* output, GLOBAL const Pair* twiddles, Real scale, SHARED Pair* slots) {
  const uint32_t threads = length / 16;
  const uint32_t thread = THREAD_INDEX % threads;
  const int64_t row = BLOCK_INDEX * (FFT_ROWS_THREADS(length) / threads) + THREAD_INDEX / threads;
  slots += THREAD_INDEX / threads * FFT_SLOT(length);

  // Threads past the last row read that one again, and write nothing.
  input += job.input_offset + (row < job.rows ? row : job.rows - 1) * job.input_stride + thread;
  Complex v[16];
  UNROLL for (uint32_t i = 0; i < 16; ++i) v[i] =
      with_sign(from_pair(input[i * threads]), (Real)job.input_sign);

  run_row_group(length, 1, thread, v, twiddles);
  trade(length, 1, thread, v, slots);
  run_row_group(length, 16, thread, v, twiddles);
  if (length > 256) {
    trade(length, 16, thread, v, slots);
    run_row_group(length, 256, thread, v, twiddles);
  }

  if (row < job.rows) {
    output += job.output_offset + row * job.output_stride + thread;
    UNROLL for (uint32_t i = 0; i < 16; ++i) output[i * threads] =
        to_pair(finished(v[i], scale, (Real)job.output_sign));
  }
}
