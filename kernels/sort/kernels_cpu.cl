// One pass of the radix sort for OpenCL on a CPU. A work-item owns a chunk of a row, and keeps a position for
// each digit in private memory. It needs no barriers or atomics, and moving keys in order makes it stable.

INLINE uint digit_of(const struct SortJob* job, Key key) {
  return (uint)(ordered(key, (Key)job->flip, job->is_float) >> (job->pass * sort_digit_bits)) &
         (sort_digits - 1);
}

static void count_keys(const struct SortJob* job, __global const Key* keys, long count, uint* bins) {
  for (int digit = 0; digit < sort_digits; ++digit) bins[digit] = 0;
  for (long i = 0; i < count; ++i) ++bins[digit_of(job, keys[i])];
}

__kernel void sort_count(const struct SortJob job, __global const char* keys, __global uint* table) {
  const long row = BLOCK_INDEX / job.chunks;
  const long first = BLOCK_INDEX % job.chunks * job.chunk_length;
  uint bins[sort_digits];
  count_keys(&job, (__global const Key*)(keys + job.keys) + row * job.length + first,
             min(job.chunk_length, job.length - first), bins);
  for (int digit = 0; digit < sort_digits; ++digit)
    table[(long)BLOCK_INDEX * sort_digits + digit] = bins[digit];
}

// Where the first of a chunk's keys with each digit goes.
static void find_positions(const struct SortJob* job, __global const Key* keys, __global const uint* counts,
                           uint chunk, long* positions) {
  uint bins[sort_digits];
  if (job->chunks == 1) count_keys(job, keys, job->length, bins);
  long position = 0;
  for (int digit = 0; digit < sort_digits; ++digit) {
    for (uint other = 0; other < job->chunks; ++other) {
      if (other == chunk) positions[digit] = position;
      position += job->chunks == 1 ? bins[digit] : counts[other * sort_digits + digit];
    }
  }
}

__kernel void sort_pass(const struct SortJob job, __global const char* all_keys, __global const char* values,
                        __global char* sorted_keys, __global char* sorted_values,
                        __global const uint* table) {
  const long row = BLOCK_INDEX / job.chunks;
  const uint chunk = BLOCK_INDEX % job.chunks;
  const struct Arrays buffers = {all_keys, values, sorted_keys, sorted_values};
  const struct Arrays arrays = arrays_from(&job, buffers, row * job.length, sizeof(Key));
  __global const Key* keys = (__global const Key*)arrays.keys;
  long positions[sort_digits];
  find_positions(&job, keys, table + row * job.chunks * sort_digits, chunk, positions);

  const long end = min((chunk + 1) * job.chunk_length, job.length);
  for (long i = chunk * job.chunk_length; i < end; ++i) {
    const Key key = keys[i];
    const long position = positions[digit_of(&job, key)]++;
    if (job.writes_keys) ((__global Key*)arrays.sorted_keys)[position] = key;
    if (job.value_bytes == 16) {
      copy_element(arrays.values, i, arrays.sorted_values, position, 16);
    } else if (job.value_bytes != 0) {
      const ulong word = job.makes_indices ? i : load_word(arrays.values, i, job.value_bytes);
      store_word(arrays.sorted_values, position, job.sorted_value_bytes, word);
    }
  }
}
