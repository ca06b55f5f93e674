// Histograms on a GPU. A few blocks on each multiprocessor stride through the input and count with atomics in
// shared memory. With 32 copies of a slot, each lane of a warp has a bank to itself, so no data can make two
// collide. Bytes are counted by value, which takes three instructions each and no edges.

enum { byte_loads = 4 };  // Of 16 bytes, that a thread keeps in flight.

INLINE void count_word(uint32_t word, int copy_bits, SHARED uint32_t* own) {
  UNROLL for (int shift = 0; shift < 32; shift += 8)
      ATOMIC_ADD(own + ((word >> shift & 255) << copy_bits), 1U);
}

INLINE void count_vector(uint4 words, int copy_bits, SHARED uint32_t* own) {
  count_word(words.x, copy_bits, own);
  count_word(words.y, copy_bits, own);
  count_word(words.z, copy_bits, own);
  count_word(words.w, copy_bits, own);
}

INLINE void count_bytes(GLOBAL const uint8_t* bytes, int64_t count, int copy_bits, SHARED uint32_t* own) {
  const int64_t thread = BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX;
  const int64_t threads = GRID_BLOCKS * BLOCK_THREADS;
  const int64_t head = min(count, (int64_t)((0 - (uint64_t)bytes) & 15));
  const int64_t vectors = (count - head) / 16;
  GLOBAL const uint4* body = (GLOBAL const uint4*)(bytes + head);
  int64_t at = thread;
  for (; at + (byte_loads - 1) * threads < vectors; at += byte_loads * threads) {
    uint4 held[byte_loads];
    UNROLL for (int k = 0; k < byte_loads; ++k) held[k] = body[at + k * threads];
    UNROLL for (int k = 0; k < byte_loads; ++k) count_vector(held[k], copy_bits, own);
  }
  for (; at < vectors; at += threads) count_vector(body[at], copy_bits, own);
  for (at = thread; at < count - 16 * vectors; at += threads) {
    ATOMIC_ADD(own + (bytes[at < head ? at : at + 16 * vectors] << copy_bits), 1U);
  }
}

INLINE void count_values(const struct HistogramJob* job, const struct Bins* bins, GLOBAL const char* input,
                         SHARED uint32_t* own) {
  const int64_t workers = job->walk.segments << job->walk.lane_bits;
  for (int64_t worker = BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX; worker < workers;
       worker += GRID_BLOCKS * BLOCK_THREADS) {
    const struct Piece piece = piece_at(&job->walk, worker);
    Part values[piece_values];
    load_piece(&job->walk, 0, input, &piece, values);
    UNROLL for (int i = 0; i < piece_values; ++i) {
      const int bin = holds(&piece, i) ? bin_of(bins, values[i]) : -1;
      if (bin < 0) continue;
      if (job->slots > 0) {
        ATOMIC_ADD(own + (bin << job->copy_bits), 1U);
      } else {
        add_count(bins, bin, 1);
      }
    }
  }
}

INLINE void count_block(const struct HistogramJob* job, bool counts_bytes, GLOBAL const char* input,
                        GLOBAL const Part* edges, GLOBAL uint32_t* counts, SHARED uint32_t* slots) {
  const struct Bins bins = bins_of(job, edges, counts);
  for (int i = THREAD_INDEX; i < job->slots << job->copy_bits; i += BLOCK_THREADS) slots[i] = 0;
  SYNC_BLOCK();
  SHARED uint32_t* own = slots + (THREAD_INDEX & ((1 << job->copy_bits) - 1));
  GLOBAL const uint8_t* bytes = (GLOBAL const uint8_t*)input + job->walk.views[0].first;
  if (!counts_bytes) {
    count_values(job, &bins, input, own);
  } else if (job->copy_bits == 5) {  // A constant shift joins the address's own instruction.
    count_bytes(bytes, job->walk.columns, 5, own);
  } else {
    count_bytes(bytes, job->walk.columns, job->copy_bits, own);
  }
  SYNC_BLOCK();
  for (int slot = THREAD_INDEX; slot < job->slots; slot += BLOCK_THREADS) add_slot(job, &bins, slots, slot);
}
