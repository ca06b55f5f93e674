// Histograms on a CPU. A task counts a long stretch of the input in slots of its own, without atomics.
// Neighbouring values use different copies of a slot, so a run of equal ones does not wait on its own stores.

INLINE void count_bytes(GLOBAL const uint8_t* __restrict bytes, int64_t count,
                        SHARED uint32_t* __restrict slots) {
  const int copies = 1 << byte_copy_bits;
  const int unrolled = 16;  // A loop of four increments runs at a quarter of the speed on some AMD cores.
  int64_t at = 0;
  for (; at + unrolled <= count; at += unrolled) {
    UNROLL for (int i = 0; i < unrolled; ++i) slots[(int64_t)bytes[at + i] * copies + i % copies] += 1;
  }
  for (; at < count; ++at) ++slots[bytes[at] * copies];
}

INLINE void count_values(const struct HistogramJob* job, const struct Bins* bins, const Part* values,
                         int count, SHARED uint32_t* slots) {
  const bool has_slots = job->slots > 0;
  const int copy_bits = job->copy_bits;
  for (int i = 0; i < count; ++i) {
    const int bin = bin_of(bins, values[i]);
    if (bin < 0) continue;
    if (has_slots) {
      ++slots[(bin << copy_bits) + (i & ((1 << copy_bits) - 1))];
    } else {
      add_count(bins, bin, 1);
    }
  }
}

INLINE void count_task(const struct HistogramJob* job, int64_t task, int64_t tasks, GLOBAL const char* input,
                       GLOBAL const Part* edges, GLOBAL uint32_t* counts, SHARED uint32_t* slots) {
  const struct Walk* walk = &job->walk;
  const struct Bins bins = bins_of(job, edges, counts);
  const int words = job->slots << job->copy_bits;
  for (int i = 0; i < words; ++i) slots[i] = 0;
  const int64_t begin = first_segment(walk, task, tasks);
  const int64_t end = first_segment(walk, task + 1, tasks);
  if (job->counts_bytes) {
    const int64_t first = begin * walk->segment_length;
    const int64_t stop = end < walk->segments ? end * walk->segment_length : walk->columns;
    count_bytes((GLOBAL const uint8_t*)input + walk->views[0].first + first, stop - first, slots);
  } else {
    RUN(values);
    for (int64_t number = begin; number < end; ++number) {
      const struct Segment segment = segment_at(walk, number);
      load_run(&walk->views[0], input + segment.at[0], segment.count, values);
      count_values(job, &bins, values, segment.count, slots);
    }
  }
  for (int slot = 0; slot < job->slots; ++slot) add_slot(job, &bins, slots, slot);
}
