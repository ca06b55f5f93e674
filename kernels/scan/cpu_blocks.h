// A CPU core's block of eight vectors: moving it and adding it up, in the order that job.h states. For the CPU
// backend and for OpenCL on a CPU.
//
// The includer gives Value, is_integer, Vector, lanes, lane_bits and the functions of vectors_cpu.cl.

enum { block_vectors = scan_block_vectors, block_values = block_vectors * lanes };

/// Part of an array that makes up a block, whose rows are `lanes` apart there.
struct Patch {
  int64_t first;
  int64_t row_step, column_step;
  int rows, columns;
};

#define FOR_PATCH(STATEMENT)                                            \
  for (int row = 0; row < patch.rows; ++row) {                          \
    for (int column = 0; column < patch.columns; ++column) {            \
      const int64_t at = first + row * patch.row_step + column * patch.column_step; \
      const int in_block = row * lanes + column;                        \
      STATEMENT;                                                        \
    }                                                                   \
  }

/// For what vectors cannot load: edges, strides and narrow integers.
OUT_OF_LINE void gather(const struct ScanJob* job, ARRAY_MEMORY const char* input, struct Patch patch,
                        Value* __restrict block) {
  const int64_t first = job->input_offset + patch.first;
  const uint64_t sign = job->sign_bit;
  if (!is_integer || job->input_bytes == (int)sizeof(Value)) {
    FOR_PATCH(block[in_block] = ((ARRAY_MEMORY const Value*)input)[at])
  } else if (job->input_bytes == 1) {
    FOR_PATCH(block[in_block] = (Value)((((ARRAY_MEMORY const uint8_t*)input)[at] ^ sign) - sign))
  } else if (job->input_bytes == 2) {
    FOR_PATCH(block[in_block] = (Value)((((ARRAY_MEMORY const uint16_t*)input)[at] ^ sign) - sign))
  } else if (sizeof(Value) == 8) {
    FOR_PATCH(block[in_block] = (Value)((((ARRAY_MEMORY const uint32_t*)input)[at] ^ sign) - sign))
  }
}

OUT_OF_LINE void scatter(const struct ScanJob* job, const Value* __restrict block, struct Patch patch,
                         ARRAY_MEMORY char* output) {
  const int64_t first = job->output_offset + patch.first;
  if (!is_integer || sizeof(Value) == 8 || job->output_bytes == 4) {
    FOR_PATCH(((ARRAY_MEMORY Value*)output)[at] = block[in_block])
  } else if (job->output_bytes == 1) {
    FOR_PATCH(((ARRAY_MEMORY uint8_t*)output)[at] = (uint8_t)block[in_block])
  } else {
    FOR_PATCH(((ARRAY_MEMORY uint16_t*)output)[at] = (uint16_t)block[in_block])
  }
}

#undef FOR_PATCH

/// A patch of `count` neighbours, at most a block.
INLINE struct Patch row_patch(int64_t first, int64_t count) {
  const struct Patch patch = {first, lanes, 1, 1, count < block_values ? (int)count : block_values};
  return patch;
}

INLINE bool fills_block(struct Patch patch) {
  return patch.rows * patch.columns == block_values && patch.column_step == 1;
}

/// Values beyond the patch are whatever `spare`, a block of memory, held. They only follow those that matter.
INLINE void load_block(const struct ScanJob* job, ARRAY_MEMORY const char* input, struct Patch patch,
                       Value* spare, Vector* block) {
  if (fills_block(patch) && job->input_bytes == (int)sizeof(Value)) {
    ARRAY_MEMORY const Value* first = (ARRAY_MEMORY const Value*)input + job->input_offset + patch.first;
    UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = load_array(first + i * patch.row_step);
  } else {
    gather(job, input, patch, spare);
    UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = load_spare(spare + i * lanes);
  }
}

INLINE void store_block(const struct ScanCpuJob* job, const Vector* block, struct Patch patch, Value* spare,
                        ARRAY_MEMORY char* output) {
  if (!fills_block(patch) || job->scan.output_bytes != (int)sizeof(Value)) {
    UNROLLED for (int i = 0; i < block_vectors; ++i) store_spare(block[i], spare + i * lanes);
    scatter(&job->scan, spare, patch, output);
    return;
  }
  ARRAY_MEMORY Value* first = (ARRAY_MEMORY Value*)output + job->scan.output_offset + patch.first;
  // Streaming pays only where it fills whole cache lines at once.
  const bool fills_lines = sizeof(Vector) == 64 ? patch.row_step % lanes == 0 : patch.row_step == lanes;
  if (job->streams && fills_lines && (size_t)first % 64 == 0) {
    UNROLLED for (int i = 0; i < block_vectors; ++i) stream_array(block[i], first + i * patch.row_step);
  } else {
    UNROLLED for (int i = 0; i < block_vectors; ++i) store_array(block[i], first + i * patch.row_step);
  }
}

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

/// Takes in block `index`, and gives the nine running sums around its vectors, lane by lane.
INLINE void scan_block(const Vector* x, WORK_MEMORY Value* stack, int64_t pitch, int64_t index, Vector* sums) {
  sums[0] = top_of(stack, pitch, index);
  sums[1] = sums[0] + x[0];
  sums[2] = sums[0] + (x[0] + x[1]);
  sums[3] = sums[2] + x[2];
  sums[4] = sums[0] + ((x[0] + x[1]) + (x[2] + x[3]));
  sums[5] = sums[4] + x[4];
  sums[6] = sums[4] + (x[4] + x[5]);
  sums[7] = sums[6] + x[6];
  sums[8] = push(stack, pitch, index, total_of_block(x));
}

/// The pairwise sum of the lanes, in each of them.
INLINE Vector total_of_lanes(Vector values) {
  UNROLLED for (int bit = 0; bit < lane_bits; ++bit) values = values + swapped(values, bit);
  return values;
}

/// The running sum before each lane, given that before the first. The shuffles are those of total_of_lanes,
/// and the compiler shares them.
INLINE Vector scan_lanes(Vector values, Vector before) {
  Vector others[lane_bits + 1];
  UNROLLED for (int bit = 0; bit < lane_bits; ++bit) {
    others[bit] = swapped(values, bit);
    values = values + others[bit];
  }
  UNROLLED for (int bit = lane_bits - 1; bit >= 0; --bit) before = add_where_set(before, others[bit], bit);
  return before;
}
