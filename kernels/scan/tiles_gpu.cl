// The scan, for any vendor's GPU. A work-group owns a tile of 16 or 32 KiB. tile_memory.h moves it, and
// tile_sums.h adds it up. No work-group waits for another, except where the host defines LOOKS_BACK: there
// look_back.h joins the tiles of a long row.

__kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void scan_tiles(const struct ScanTileJob job,
                                                                              __global const char* input,
                                                                              __global char* output,
                                                                              __global Word* carries) {
  __local Word slots[padded_slots], tree[threads];
  scan_tile(&job, get_group_id(0), get_local_id(0), input, output, carries, slots, tree);
}

#if LOOKS_BACK
__kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void scan_chained(const struct ScanTileJob job,
                                                                                __global const char* input,
                                                                                __global char* output,
                                                                                __global ulong* status) {
  __local Word slots[padded_slots], tree[threads], lefts[most_levels * digit_bits];
  scan_chained_tile(&job, get_local_id(0), input, output, status, slots, tree, lefts);
}
#endif
