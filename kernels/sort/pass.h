// One pass of the radix sort on a GPU: it moves every key once, stably, by one digit of 8 bits.
//
// A block takes a tile of several thousand keys into registers, and each warp owns a contiguous part of it.
// The warps first count their digits, which gives each warp its first place for each digit in the sorted
// tile. They then take those places 32 keys at a time, and put the keys there in shared memory. So the keys
// of a digit leave the block as one run, in whole cache lines, and values follow through the same shared
// memory.
//
// Where the runs go is found in one of two ways. With looks_back, as in Adinets and Merrill's Onesweep, one
// launch has counted the digits of all passes, and tiles hand positions on as look_back.h says. Otherwise no
// block waits for another: a launch before each pass counts each chunk of tiles, and a block scans those
// counts for itself. That reads the keys twice a pass.
//
// Key, Word and has_values are defined before this file. Values of another size than a Word's are fetched by
// their indices when their places are known.

enum {
  items = SORT_ITEMS(sizeof(Key), has_values ? sizeof(Word) : 0, SORT_NVIDIA),
  tile_keys = items * sort_digits,
};

struct Tile {
  union {
    Key keys[tile_keys];
    Word words[tile_keys];
    uint32_t masks[block_warps][sort_digits];
  } sorted;
  union {
    uint32_t of_warp[block_warps][sort_digits];  // Counts, and then next places.
    unsigned char sorted[tile_keys];
  } digits;
  int64_t shifts[sort_digits];  // From a place in the sorted tile to the position in the row.
  uint32_t ticket;
};

// Where this thread's keys lie in the tile: here, and at every 32nd place after.
INLINE uint32_t first_item() {
  return THREAD_INDEX / warp_lanes * (items * warp_lanes) + THREAD_INDEX % warp_lanes;
}

// A tile is filled up with keys that sort last, and those are never written.
INLINE void load_keys(const struct SortJob* job, GLOBAL const Key* source, uint32_t count, Key* keys) {
  source += first_item();
  if (count == tile_keys) {
    UNROLL for (int k = 0; k < items; ++k) keys[k] = source[k * warp_lanes];
  } else {
    const Key last = ~(Key)job->flip;
    UNROLL for (int k = 0; k < items; ++k) {
      keys[k] = first_item() + k * warp_lanes < count ? source[k * warp_lanes] : last;
    }
  }
}

// Four digits to a register.
INLINE void pack_digits(const struct SortJob* job, const Key* keys, bool is_float, uint32_t* digits) {
  UNROLL for (int k = 0; k < items; ++k) {
    digits[k / 4] = (k % 4 == 0 ? 0 : digits[k / 4]) | digit_of(job, keys[k], job->pass, is_float)
                                                           << (k % 4 * 8);
  }
}

// The key at place `k` + THREAD_INDEX. `target` is advanced by THREAD_INDEX too.
INLINE void write_key(const struct SortJob* job, SHARED struct Tile* tile, int k, bool is_float,
                      bool is_wanted, GLOBAL Key* target) {
  const Key key = tile->sorted.keys[k + THREAD_INDEX];
  const uint32_t digit = digit_of(job, key, job->pass, is_float);
  if (is_wanted) (target + tile->shifts[digit])[k] = key;
  if (has_values) tile->digits.sorted[k + THREAD_INDEX] = (unsigned char)digit;
}

// A branch for each key would keep their loads from overlapping, so the common cases have none.
INLINE void write_keys(const struct SortJob* job, SHARED struct Tile* tile, uint32_t count,
                       GLOBAL char* row) {
  GLOBAL Key* target = (GLOBAL Key*)(row + THREAD_INDEX * sizeof(Key));
  if (count < tile_keys || !job->writes_keys) {
    for (int k = 0; k + THREAD_INDEX < count; k += sort_digits) {
      write_key(job, tile, k, job->is_float, job->writes_keys, target);
    }
  } else if (job->is_float) {
    UNROLL for (int k = 0; k < tile_keys; k += sort_digits) write_key(job, tile, k, true, true, target);
  } else {
    UNROLL for (int k = 0; k < tile_keys; k += sort_digits) write_key(job, tile, k, false, true, target);
  }
}

INLINE void load_words(const struct SortJob* job, struct Arrays row, int64_t first, uint32_t count,
                       Word* words) {
  if (job->makes_indices || job->value_bytes != sizeof(Word)) {
    UNROLL for (int k = 0; k < items; ++k) words[k] = (Word)first + first_item() + k * warp_lanes;
  } else {
    GLOBAL const Word* source = (GLOBAL const Word*)row.values + first + first_item();
    UNROLL for (int k = 0; k < items; ++k) {
      words[k] = first_item() + k * warp_lanes < count ? source[k * warp_lanes] : 0;
    }
  }
}

INLINE void write_values(const struct SortJob* job, SHARED const struct Tile* tile, struct Arrays row,
                         int64_t first, uint32_t count) {
  if (count == tile_keys && job->sorted_value_bytes == sizeof(Word)) {
    GLOBAL Word* target = (GLOBAL Word*)(row.sorted_values + THREAD_INDEX * sizeof(Word));
    UNROLL for (int k = 0; k < tile_keys; k += sort_digits) {
      (target + tile->shifts[tile->digits.sorted[k + THREAD_INDEX]])[k] =
          tile->sorted.words[k + THREAD_INDEX];
    }
    return;
  }
  for (uint32_t place = THREAD_INDEX; place < count; place += sort_digits) {
    const int64_t position = tile->shifts[tile->digits.sorted[place]] + place;
    const Word word = tile->sorted.words[place];
    if (job->value_bytes == sizeof(Word)) {
      store_word(row.sorted_values, position, job->sorted_value_bytes, word);
    } else {
      copy_element(row.values, first + (word - (Word)first), row.sorted_values, position, job->value_bytes);
    }
  }
}

// Moves the keys from `first` on. `position` is where those with this thread's digit go, unless the tile must
// look back for it. Returns the position for the next tile.
INLINE int64_t move_tile(const struct SortJob* job, SHARED struct Tile* tile, struct Arrays row,
                         int64_t first, int64_t position, volatile GLOBAL uint32_t* status) {
  const uint32_t count = (uint32_t)min((int64_t)tile_keys, job->length - first);
  SHARED uint32_t* of_warp = tile->digits.of_warp[THREAD_INDEX / warp_lanes];
  SHARED uint32_t* masks = tile->sorted.masks[THREAD_INDEX / warp_lanes];
  Key keys[items];
  load_keys(job, (GLOBAL const Key*)row.keys + first, count, keys);
  UNROLL for (int k = 0; k < block_warps; ++k) {
    of_warp[k * warp_lanes + THREAD_INDEX % warp_lanes] = 0;
    if (!SORT_NVIDIA) masks[k * warp_lanes + THREAD_INDEX % warp_lanes] = 0;
  }
  SYNC_WARP();
  uint32_t digits[items / 4];
  if (job->is_float) {
    pack_digits(job, keys, true, digits);
  } else {
    pack_digits(job, keys, false, digits);
  }
  UNROLL for (int k = 0; k < items; ++k) ATOMIC_ADD(&of_warp[(digits[k / 4] >> (k % 4 * 8)) & 255], 1U);
  SYNC_BLOCK();

  // Here a thread deals with one digit.
  uint32_t total = 0;
  uint32_t before_warp[block_warps];
  UNROLL for (int warp = 0; warp < block_warps; ++warp) {
    before_warp[warp] = total;
    total += tile->digits.of_warp[warp][THREAD_INDEX];
  }
  if (looks_back(job)) {
    publish(status, job->pass, first == 0 ? STATUS_POSITION : STATUS_COUNT, (uint32_t)position + total);
  }
  const uint32_t start = sum_before(total, tile->shifts);
  UNROLL for (int warp = 0; warp < block_warps; ++warp) {
    tile->digits.of_warp[warp][THREAD_INDEX] = start + before_warp[warp];
  }
  SYNC_BLOCK();

  uint32_t places[items];
  UNROLL for (int k = 0; k < items; ++k) {
    places[k] = take_place(digits[k / 4], k % 4, of_warp, masks, job->minus_one);
    if (SORT_NVIDIA) tile->sorted.keys[places[k]] = keys[k];
  }
  if (!SORT_NVIDIA) {  // Only now are the masks out of the way.
    UNROLL for (int k = 0; k < items; ++k) tile->sorted.keys[places[k]] = keys[k];
  }
  Word words[items];
  if (has_values) load_words(job, row, first, count, words);

  // By now the earlier tiles have had time to publish.
  if (looks_back(job) && first != 0) {
    position = look_back(status, job->pass);
    publish(status, job->pass, STATUS_POSITION, (uint32_t)position + total);
  }
  tile->shifts[THREAD_INDEX] = position - start;
  SYNC_BLOCK();

  write_keys(job, tile, count, row.sorted_keys);
  if (has_values) {
    SYNC_BLOCK();
    UNROLL for (int k = 0; k < items; ++k) tile->sorted.words[places[k]] = words[k];
    SYNC_BLOCK();
    write_values(job, tile, row, first, count);
  }
  return position + total;
}

// Where the first of a chunk's keys with this thread's digit goes. A block that has a row to itself counts it
// here. The others count nothing, since PoCL compiles all that follows a conditional barrier twice.
INLINE int64_t first_position(const struct SortJob* job, SHARED struct Tile* tile, struct Arrays arrays,
                              int64_t row, uint32_t chunk, GLOBAL const uint32_t* table) {
  SHARED uint32_t* bins = tile->digits.of_warp[0];
  count_keys(job, (GLOBAL const Key*)arrays.keys, job->chunks == 1 ? (uint32_t)job->length : 0, false, bins);
  int64_t in_row = bins[THREAD_INDEX];
  int64_t before_chunk = 0;
  if (looks_back(job)) {
    in_row = table[job->histograms + (row * passes + job->pass) * sort_digits + THREAD_INDEX];
  } else if (job->chunks > 1) {
    table += row * job->chunks * sort_digits + THREAD_INDEX;
    UNROLL_BY_8 for (uint32_t other = 0; other < job->chunks; ++other) {
      if (other == chunk) before_chunk = in_row;
      in_row += table[other * sort_digits];
    }
  }
  return wide_sum_before(in_row, tile->shifts) + before_chunk;
}

INLINE void move_chunk(const struct SortJob* job, SHARED struct Tile* tile, struct Arrays buffers,
                       GLOBAL uint32_t* table) {
  uint32_t ticket = BLOCK_INDEX;
  if (looks_back(job)) {
    if (THREAD_INDEX == 0) tile->ticket = ATOMIC_ADD(&table[job->pass], 1U);
    SYNC_BLOCK();
    ticket = tile->ticket;
  }
  const int64_t row = ticket / job->chunks;
  const uint32_t chunk = ticket % job->chunks;
  const struct Arrays arrays = arrays_from(job, buffers, row * job->length, sizeof(Key));
  GLOBAL uint32_t* status = table + job->statuses + (int64_t)ticket * sort_digits + THREAD_INDEX;

  int64_t position = looks_back(job) && chunk != 0 ? 0 : first_position(job, tile, arrays, row, chunk, table);
  int64_t first = chunk * job->chunk_length;
  const int64_t end = min(first + job->chunk_length, job->length);
  do {
    position = move_tile(job, tile, arrays, first, position, status);
    first += tile_keys;
    if (looks_back(job)) return;
    SYNC_BLOCK();
  } while (first < end);
}
