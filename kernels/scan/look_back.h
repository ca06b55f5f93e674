// Scans long rows in one pass on NVIDIA's GPUs, for CUDA and OpenCL.
//
// The tiles of a row continue the pairwise tree in global memory, where every fifth level is published: the
// total of each tile, of every 32 tiles, of every 1024, and so on. At each of these levels one warp reads the
// up to 31 nodes that precede the tile's own in their group. The last tile of a group publishes the group's
// total. Nothing published depends on a running sum, so no chain of waits runs along the row, and which tile
// finishes first changes no bit.
//
// A block takes its tile from a ticket, so it waits only for blocks that have started. Each 32 bits of a node
// travel in one word with a flag, so no fence is needed. A waiting block has no loads in flight, so each
// block first asks the cache for a later tile: memory stays busy, and totals come sooner and more evenly.
//
// The includer gives tile_sums.h and take_ticket.
#if LOOKS_BACK

enum { node_words = sizeof(Word) / 4, digit_bits = 5, most_levels = 7 };

INLINE void publish(GLOBAL uint64_t* node, Word total) {
#pragma unroll
  for (int i = 0; i < node_words; ++i) {
    const uint64_t word = (uint64_t)1 << 32 | (uint32_t)((uint64_t)total >> 32 * i);
    __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(node + i), "l"(word) : "memory");
  }
}

INLINE Word wait_for(GLOBAL const uint64_t* node) {
  for (;;) {
    uint64_t total = 0;
    uint32_t is_published = 1;
#pragma unroll
    for (int i = 0; i < node_words; ++i) {
      uint64_t word;
      __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(word) : "l"(node + i) : "memory");
      total |= (uint64_t)(uint32_t)word << 32 * i;
      is_published &= (uint32_t)(word >> 32);
    }
    if (is_published) return (Word)total;
  }
}

/// The value of the warp's thread whose number differs in `bit`.
INLINE Word swapped(Word value, int bit) {
  uint64_t other = 0;
#pragma unroll
  for (int i = 0; i < node_words; ++i) {
    uint32_t part = (uint32_t)((uint64_t)value >> 32 * i);
    __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(part) : "r"(1 << bit));
    other |= (uint64_t)part << 32 * i;
  }
  return (Word)other;
}

/// A row's levels lie one after another, each with a node for every whole group.
INLINE GLOBAL uint64_t* node_of(GLOBAL uint64_t* nodes, uint32_t chunks, uint32_t chunk, int level) {
  for (; level > 0; --level, chunks >>= digit_bits, chunk >>= digit_bits) nodes += chunks * node_words;
  return nodes + chunk * node_words;
}

/// One warp adds up the group in which `own`, whose total is given, has place `digit`. It notes the total of
/// the first half at each step up from there. The result is the group's total if `own` is its last.
INLINE Word add_group(GLOBAL const uint64_t* own, int digit, Word total, int lane, SHARED Word* lefts) {
  if (lane < digit) total = wait_for(own - (digit - lane) * node_words);
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) {
    const Word other = swapped(total, bit);
    if (lane == digit) lefts[bit] = lane >> bit & 1 ? other : total;
    total = add(total, other);
  }
  return total;
}

/// The running sums at the ends of tile `chunk` of a row. `lefts` has a word for each bit of each level.
INLINE struct Ends look_back(const struct ScanJob* job, GLOBAL uint64_t* nodes, uint32_t chunk, Word total,
                             int thread, SHARED Word* lefts) {
  const int warp = thread / 32;
  const int lane = thread % 32;
  // The first warp climbs as far as the tile has totals to publish. The others share the levels above, for
  // which a total must not wait.
  int own_levels = 1;
  for (uint32_t rest = chunk; rest % 32 == 31; rest /= 32) ++own_levels;
  int bits = 0;
  while ((chunk + 1) >> bits != 0) ++bits;
  const int end = warp == 0 ? own_levels : (bits + digit_bits - 1) / digit_bits;
  for (int level = warp == 0 ? 0 : own_levels + warp - 1; level < end;
       level += warp == 0 ? 1 : threads / 32 - 1) {
    GLOBAL uint64_t* own = node_of(nodes, (uint32_t)job->chunks, chunk, level);
    if (thread == 0) publish(own, total);
    total = add_group(own, chunk >> (level * digit_bits) & 31, total, lane, lefts + level * digit_bits);
  }
  SYNC_BLOCK();
  struct Ends ends = {origin_of(job), 0};
  for (int bit = bits - 1; bit >= 0; --bit) ends = ends_of_half(ends, lefts[bit], chunk >> bit & 1);
  return ends;
}

/// Starts to bring the tile that begins at element `first` into the second-level cache.
INLINE void fetch_tile(const struct ScanJob* job, int64_t first, int thread, GLOBAL const char* input) {
  const int line = thread * scan_run_bytes;
  if (first + threads * run_length > job->outer * job->length ||
      line >= threads * run_length * job->input_bytes)
    return;
  __asm__ volatile("prefetch.global.L2 [%0];"
                   :
                   : "l"(input + (job->input_offset + first) * job->input_bytes + line));
}

INLINE void scan_chained_tile(const struct ScanTileJob* job, int thread, GLOBAL const char* input,
                              GLOBAL char* output, GLOBAL uint64_t* status, SHARED Word* slots,
                              SHARED Word* tree, SHARED Word* lefts) {
  const struct ScanJob* scan = &job->scan;
  if (thread == 0) tree[0] = take_ticket((GLOBAL uint32_t*)status);
  SYNC_BLOCK();
  const struct ScanTileShape of_row = {0, 0, THREAD_BITS + run_bits, 0};
  const struct Tile tile = tile_at(job, of_row, 1, (uint32_t)tree[0], 0);
  fetch_tile(scan, tile.first + (int64_t)job->tiles_ahead * threads * run_length, thread, input);
  load_tile(scan, &tile, thread, input, slots);
  const Word total = add_up(of_row, thread, slots, tree);
  GLOBAL uint64_t* nodes =
      status + scan_ticket_words + tile.slab * (scan->chunks + (uint32_t)scan->chunks / 31) * node_words;
  const struct Ends ends = look_back(scan, nodes, (uint32_t)tile.chunk, total, thread, lefts);
  hand_down(scan, of_row, thread, ends, tree, slots);
  store_tile(scan, &tile, thread, slots, output);
}

#endif
