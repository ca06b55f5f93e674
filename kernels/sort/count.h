// Histograms of digits on a GPU. A block counts a chunk of a row in shared memory, with enough loads in
// flight to keep memory busy. Key is defined before this file.

enum { passes = sizeof(Key), count_items = 64 / sizeof(Key) };

INLINE uint32_t digit_of(const struct SortJob* job, Key key, int pass, bool is_float) {
  return (uint32_t)(ordered(key, (Key)job->flip, is_float) >> (pass * sort_digit_bits)) & (sort_digits - 1);
}

INLINE void count_key(const struct SortJob* job, Key key, bool all_passes, SHARED uint32_t* bins) {
  if (all_passes) {
    UNROLL for (int pass = 0; pass < passes; ++pass) {
      ATOMIC_ADD(&bins[pass * sort_digits + digit_of(job, key, pass, job->is_float)], 1U);
    }
  } else {
    ATOMIC_ADD(&bins[digit_of(job, key, job->pass, job->is_float)], 1U);
  }
}

// Leaves in `bins` a histogram for each pass, or for the job's alone.
INLINE void count_keys(const struct SortJob* job, GLOBAL const Key* keys, uint32_t count, bool all_passes,
                       SHARED uint32_t* bins) {
  for (int pass = 0; pass < (all_passes ? passes : 1); ++pass) bins[pass * sort_digits + THREAD_INDEX] = 0;
  SYNC_BLOCK();
  uint32_t at = THREAD_INDEX;
  for (; at + (count_items - 1) * sort_digits < count; at += count_items * sort_digits) {
    Key held[count_items];
    UNROLL for (int k = 0; k < count_items; ++k) held[k] = (keys + at)[k * sort_digits];
    UNROLL for (int k = 0; k < count_items; ++k) count_key(job, held[k], all_passes, bins);
  }
  for (; at < count; at += sort_digits) count_key(job, keys[at], all_passes, bins);
  SYNC_BLOCK();
}

INLINE void count_chunk(const struct SortJob* job, SHARED uint32_t* bins, GLOBAL const char* buffer,
                        GLOBAL uint32_t* table) {
  const int64_t row = BLOCK_INDEX / job->chunks;
  const int64_t first = BLOCK_INDEX % job->chunks * job->chunk_length;
  GLOBAL const Key* keys = (GLOBAL const Key*)(buffer + job->keys) + row * job->length + first;
  const uint32_t count = (uint32_t)min(job->chunk_length, job->length - first);
  if (looks_back(job)) {
    count_keys(job, keys, count, true, bins);
    for (int bin = THREAD_INDEX; bin < passes * sort_digits; bin += sort_digits) {
      if (bins[bin] != 0) ATOMIC_ADD(&table[job->histograms + row * passes * sort_digits + bin], bins[bin]);
    }
  } else {
    count_keys(job, keys, count, false, bins);
    table[(int64_t)BLOCK_INDEX * sort_digits + THREAD_INDEX] = bins[THREAD_INDEX];
  }
}
