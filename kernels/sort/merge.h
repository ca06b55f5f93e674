// Short rows, sorted in one launch. A block holds as many whole rows as fit in shared memory, as ordered keys
// with the places they came from, and merges runs of 1, 2, 4, ... keys. Each key finds its place by a binary
// search of the neighbouring run, so threads never depend on each other within a round, and a row costs only
// the rounds that its length needs. Memory is read and written once; values never enter shared memory.
//
// Key, merge_threads and merge_items are defined before this file.

enum { merge_keys = merge_threads * merge_items };

struct Runs {
  Key keys[merge_keys];
  unsigned short sources[merge_keys];
};

// Merges neighbouring runs of `width` keys. `columns` are the places of this thread's slots in their rows.
INLINE void merge_runs(SHARED struct Runs* runs, const int* columns, int count, int length, int width) {
  Key keys[merge_items];
  int cursors[merge_items];
  int ends[merge_items];
  UNROLL for (int k = 0; k < merge_items; ++k) {
    const int slot = k * merge_threads + THREAD_INDEX;
    const int row = slot - columns[k];
    const int other = (columns[k] & -width) ^ width;
    // Equal keys of the earlier run go first, so a key of that run searches for its predecessor.
    const bool is_earlier = (columns[k] & width) == 0;
    const bool searches = slot < count && !(is_earlier && runs->keys[slot] == 0);
    keys[k] = runs->keys[slot] - is_earlier;
    cursors[k] = row + other;
    ends[k] = searches ? row + min(other + width, length) : 0;
  }
  for (int step = width; step > 0; step /= 2) {
    UNROLL for (int k = 0; k < merge_items; ++k) {
      const int probe = cursors[k] + step;
      if (probe <= ends[k] && runs->keys[probe - 1] <= keys[k]) cursors[k] = probe;
    }
  }
  unsigned short sources[merge_items];
  UNROLL for (int k = 0; k < merge_items; ++k) sources[k] = runs->sources[k * merge_threads + THREAD_INDEX];
  SYNC_BLOCK();
  UNROLL for (int k = 0; k < merge_items; ++k) {
    const int slot = k * merge_threads + THREAD_INDEX;
    const bool is_earlier = (columns[k] & width) == 0;
    const int place = cursors[k] + (columns[k] & (width - 1)) - (is_earlier ? width : 0);
    if (slot < count) {
      runs->keys[place] = keys[k] + is_earlier;
      runs->sources[place] = sources[k];
    }
  }
  SYNC_BLOCK();
}

// Moves one of the `parts` words of each element. All are read before any is written, for sorts in place.
INLINE void permute(SHARED const struct Runs* runs, int count, GLOBAL const char* source, GLOBAL char* target,
                    int bytes, int part, int parts) {
  uint64_t words[merge_items];
  UNROLL for (int k = 0; k < merge_items; ++k) {
    const int slot = k * merge_threads + THREAD_INDEX;
    words[k] = slot < count ? load_word(source, runs->sources[slot] * parts + part, bytes) : 0;
  }
  SYNC_BLOCK_AND_MEMORY();
  UNROLL for (int k = 0; k < merge_items; ++k) {
    const int slot = k * merge_threads + THREAD_INDEX;
    if (slot < count) store_word(target, slot * parts + part, bytes, words[k]);
  }
}

INLINE void merge_rows(const struct SortJob* job, SHARED struct Runs* runs, struct Arrays buffers) {
  const int length = (int)job->length;
  const int64_t first = BLOCK_INDEX * job->chunk_length;
  const int count = (int)min(job->chunk_length, job->rows * length - first);
  const struct Arrays arrays = arrays_from(job, buffers, first, sizeof(Key));
  int columns[merge_items];
  UNROLL for (int k = 0; k < merge_items; ++k) {
    const int slot = k * merge_threads + THREAD_INDEX;
    const Key key = slot < count ? ((GLOBAL const Key*)arrays.keys)[slot] : 0;
    runs->keys[slot] = ordered(key, (Key)job->flip, job->is_float);
    runs->sources[slot] = (unsigned short)slot;
    columns[k] = (uint32_t)slot % (uint32_t)length;
  }
  SYNC_BLOCK();
  for (int width = 1; width < length; width *= 2) merge_runs(runs, columns, count, length, width);

  if (job->makes_indices) {
    UNROLL for (int k = 0; k < merge_items; ++k) {
      const int slot = k * merge_threads + THREAD_INDEX;
      const int index = runs->sources[slot] - (slot - columns[k]);
      if (slot < count) store_word(arrays.sorted_values, slot, job->sorted_value_bytes, index);
    }
    return;
  }
  permute(runs, count, arrays.keys, arrays.sorted_keys, sizeof(Key), 0, 1);
  const int parts = (job->value_bytes + 7) / 8;
  for (int part = 0; part < parts; ++part) {
    permute(runs, count, arrays.values, arrays.sorted_values, min(job->value_bytes, 8), part, parts);
  }
}
