// A triangular solve in one launch on CUDA. A thread takes a row, loads its entries, and then polls the rows
// that it needs, so a level costs one trip through the second-level cache and no launch. Blocks take places
// in order, by ticket, so a thread waits only for threads that are already running.
//
// `solved` starts with every bit set, which is a NaN that no result is left as. The ticket counter follows
// it, and so starts at -1.

using Bits = std::conditional_t<sizeof(Real) == 8, uint64_t, uint32_t>;
static constexpr Bits unsolved = ~Bits{0};
static constexpr int polled_entries = 4;

INLINE void solve_by_polling(LEVELS_PARAMETERS(Real), int64_t place) {
  (void)level_starts;
  volatile Bits* const shared_bits = reinterpret_cast<Bits*>(solved);
  bool is_done = place >= job.rows;
  const int row = is_done ? 0 : rows[place];
  const int end = is_done ? 0 : offsets[place + 1];
  int next = is_done ? 0 : offsets[place];
  Real rest = is_done ? 0 : b[job.b.first + row * job.b.row_step];
  const Real pivot = is_done || !job.has_diagonal ? 1 : diagonal[place];

  int count = 0;
  int needed[polled_entries];
  Real factors[polled_entries];
  const auto load_entries = [&] {
    count = min(end - next, polled_entries);
    UNROLL for (int k = 0; k < polled_entries; ++k) {
      needed[k] = k < count ? sources[next + k] : 0;
      factors[k] = k < count ? values[next + k] : 0;
    }
    next += count;
  };
  load_entries();

  // The whole warp loops together, since one of its threads may need another's result.
  while (__any_sync(~0U, !is_done)) {
    if (is_done) continue;
    Bits found[polled_entries];
    bool is_ready = true;
    UNROLL for (int k = 0; k < polled_entries; ++k) found[k] = k < count ? shared_bits[needed[k]] : 0;
    UNROLL for (int k = 0; k < polled_entries; ++k) is_ready &= found[k] != unsolved;
    if (!is_ready) continue;
    UNROLL for (int k = 0; k < polled_entries; ++k) {
      if (k < count) rest -= factors[k] * real_of_bits(found[k]);
    }
    if (next < end) {
      load_entries();
      continue;
    }
    if (job.has_diagonal) rest /= pivot;
    Bits bits;
    memcpy(&bits, &rest, sizeof bits);
    shared_bits[place] = bits == unsolved ? unsolved >> 1 : bits;
    x[job.x.first + row * job.x.row_step] = rest;
    is_done = true;
  }
}

INLINE void solve_all_levels(LEVELS_PARAMETERS(Real)) {
  __shared__ int64_t first;
  while (true) {
    if (threadIdx.x == 0)
      first = (atomicAdd(reinterpret_cast<int*>(solved + job.rows), 1) + int64_t{1}) * level_threads;
    __syncthreads();
    if (first >= job.rows) return;
    solve_by_polling(LEVELS_ARGUMENTS, first + threadIdx.x);
    __syncthreads();
  }
}
