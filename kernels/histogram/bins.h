// Finding a value's bin, and adding to its count.

struct Bins {
  GLOBAL const Part* edges;
  GLOBAL uint32_t* counts;  // Two words each.
  Part low;
  Part high;
  Part scale;
  int last;
};

INLINE struct Bins bins_of(const struct HistogramJob* job, GLOBAL const Part* edges,
                           GLOBAL uint32_t* counts) {
  struct Bins bins = {edges + job->edges, counts + 2 * job->counts, 0, 0, 0, job->bins - 1};
  bins.low = bins.edges[0];
  bins.high = bins.edges[job->bins];
  bins.scale = (Part)job->bins / (bins.high - bins.low);
  return bins;
}

// The last bin whose lower edge is at most `value`, or -1 if none holds it. Among equal bins the guess is
// nearly always right, but the edges decide.
INLINE int bin_of(const struct Bins* bins, Part value) {
  if (!(value >= bins->low && value <= bins->high)) return -1;
  const Part place = (value - bins->low) * bins->scale;
  const int guess = place < (Part)bins->last ? (int)place : bins->last;
  const bool is_below = value < bins->edges[guess];
  const bool is_above = value >= bins->edges[guess + 1] && guess < bins->last;
  if (!is_below && !is_above) return guess;
  int first = is_below ? 0 : guess + 1;
  int last = is_below ? guess - 1 : bins->last;
  while (first < last) {
    const int middle = last - (last - first) / 2;
    const bool is_reached = value >= bins->edges[middle];
    first = is_reached ? middle : first;
    last = is_reached ? last : middle - 1;
  }
  return first;
}

// OpenCL promises no 64-bit atomics, so whoever overflows the low word carries.
INLINE void add_count(const struct Bins* bins, int bin, uint32_t count) {
  GLOBAL uint32_t* words = bins->counts + 2 * (int64_t)bin;
  if (ATOMIC_ADD(words, count) + count < count) ATOMIC_ADD(words + 1, 1U);
}

// Each slot starts at another copy, which keeps a warp's threads in different banks.
INLINE void add_slot(const struct HistogramJob* job, const struct Bins* bins, SHARED const uint32_t* slots,
                     int slot) {
  const int copies = 1 << job->copy_bits;
  uint32_t count = 0;
  for (int copy = 0; copy < copies; ++copy) count += slots[slot * copies + ((slot + copy) & (copies - 1))];
  const int byte = job->walk.views[0].type == element_i8 ? (int8_t)slot : slot;
  const int bin = count == 0 ? -1 : job->counts_bytes ? bin_of(bins, (Part)byte) : slot;
  if (bin >= 0) add_count(bins, bin, count);
}
