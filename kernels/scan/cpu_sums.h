// Adds up a CPU core's block of eight vectors, in the order that job.h states. For the CPU backend and for
// OpenCL on a CPU.
//
// The includer gives cpu_memory.h.

/// Takes in the total of chunk `index`, and returns the running sum after it. The stack has two vectors,
/// `pitch` apart, for each set bit of the number of chunks so far: the running sum before the chunks that the
/// bit stands for, and their total. On top lies the running sum after them all.
INLINE Vector push(WORK_MEMORY Value* stack, int64_t pitch, int64_t index, Vector total) {
  WORK_MEMORY Value* top = stack + 2 * pitch * count_ones(index);
  for (; index % 2 != 0; index /= 2, top -= 2 * pitch) total = load_work(top - pitch) + total;
  const Vector after = load_work(top) + total;
  store_work(total, top + pitch);
  store_work(after, top + 2 * pitch);
  return after;
}

/// The running sum before chunk `index`.
INLINE Vector top_of(WORK_MEMORY const Value* stack, int64_t pitch, int64_t index) {
  return load_work(stack + 2 * pitch * count_ones(index));
}

INLINE Vector total_of_block(const Vector* x) {
  return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));
}

/// The running sum after vector `last` of a block, from those before it. The block's own end comes from push.
INLINE Vector sum_after(const Vector* x, const Vector* sums, int last) {
  if (last % 2 == 0) return sums[last] + x[last];
  if (last != 3) return sums[last - 1] + (x[last - 1] + x[last]);
  return sums[0] + ((x[0] + x[1]) + (x[2] + x[3]));
}

/// The pairwise sum of the lanes, in each of them.
INLINE Vector total_of_lanes(Vector values) {
  UNROLLED for (int bit = 0; bit < lane_bits; ++bit) values = values + swapped(values, bit);
  return values;
}

/// The running sum before each lane, given that before the first. `total` gets their total_of_lanes, whose
/// shuffles bring each lane just the terms that it needs.
INLINE Vector scan_lanes(Vector values, Vector before, Vector* total) {
  Vector others[lane_bits + 1];
  UNROLLED for (int bit = 0; bit < lane_bits; ++bit) {
    others[bit] = swapped(values, bit);
    values = values + others[bit];
  }
  *total = values;
  UNROLLED for (int bit = lane_bits - 1; bit >= 0; --bit) before = add_where_set(before, others[bit], bit);
  return before;
}
