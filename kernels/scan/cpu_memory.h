// Moves a CPU core's block of eight vectors between the arrays and its registers. For the CPU backend and for
// OpenCL on a CPU.
//
// The includer gives Value, is_integer, Vector, lanes, lane_bits and the functions of vectors_cpu.cl.

enum { block_vectors = scan_block_vectors, block_values = block_vectors * lanes };

/// Part of an array that makes up a block, whose rows are `lanes` apart there.
struct Patch {
  int64_t first;
  int64_t row_step, column_step;
  int rows, columns;
};

// Whole vectors of neighbours go in loops of fixed length, which compilers vectorise.
#define FOR_PATCH(MOVE)                                             \
  const int whole = column_step == 1 ? columns / lanes * lanes : 0; \
  for (int row = 0; row < rows; ++row, block += lanes) {            \
    for (int64_t column = 0; column < whole; column += lanes) {     \
      for (int64_t lane = 0; lane < lanes; ++lane)                  \
        MOVE(block[column + lane], row* row_step + column + lane);  \
    }                                                               \
    for (int64_t column = whole; column < columns; ++column) {      \
      MOVE(block[column], row* row_step + column * column_step);    \
    }                                                               \
  }

// For what vectors cannot move: edges, strides and narrow integers. A Patch would be passed through memory,
// which stalls even the blocks that make no call.
#define GATHER(NAME, ELEMENT, WIDEN)                                                                         \
  OUT_OF_LINE void NAME(ARRAY_MEMORY const ELEMENT* __restrict input, int64_t row_step, int64_t column_step, \
                        int rows, int columns, Value* __restrict block, uint64_t sign) {                     \
    (void)sign;                                                                                              \
    FOR_PATCH(WIDEN)                                                                                         \
  }
#define SCATTER(NAME, ELEMENT)                                                                          \
  OUT_OF_LINE void NAME(ARRAY_MEMORY ELEMENT* __restrict output, int64_t row_step, int64_t column_step, \
                        int rows, int columns, const Value* __restrict block) {                         \
    typedef ELEMENT Element;                                                                            \
    FOR_PATCH(NARROW)                                                                                   \
  }
#define TAKE(value, at) value = input[at]
#define EXTEND(value, at) value = (Value)((input[at] ^ sign) - sign)
#define NARROW(value, at) output[at] = (Element)value

GATHER(gather_values, Value, TAKE)
GATHER(gather_8, uint8_t, EXTEND)
GATHER(gather_16, uint16_t, EXTEND)
GATHER(gather_32, uint32_t, EXTEND)
SCATTER(scatter_values, Value)
SCATTER(scatter_8, uint8_t)
SCATTER(scatter_16, uint16_t)

#define PATCH_OF(ELEMENT, array, offset)                                                              \
  (ARRAY_MEMORY ELEMENT*)array + offset + patch.first, patch.row_step, patch.column_step, patch.rows, \
      patch.columns

INLINE void gather(const struct ScanJob* job, ARRAY_MEMORY const char* input, struct Patch patch,
                   Value* block) {
  const int bytes = is_integer ? job->input_bytes : (int)sizeof(Value);
  const int64_t offset = job->input_offset;
  if (bytes == (int)sizeof(Value))
    gather_values(PATCH_OF(const Value, input, offset), block, 0);
  else if (bytes == 1)
    gather_8(PATCH_OF(const uint8_t, input, offset), block, job->sign_bit);
  else if (bytes == 2)
    gather_16(PATCH_OF(const uint16_t, input, offset), block, job->sign_bit);
  else if (sizeof(Value) == 8)
    gather_32(PATCH_OF(const uint32_t, input, offset), block, job->sign_bit);
}

INLINE void scatter(const struct ScanJob* job, const Value* block, struct Patch patch,
                    ARRAY_MEMORY char* output) {
  const int bytes = sizeof(Value) == 4 && is_integer ? job->output_bytes : (int)sizeof(Value);
  if (bytes == 1)
    scatter_8(PATCH_OF(uint8_t, output, job->output_offset), block);
  else if (bytes == 2)
    scatter_16(PATCH_OF(uint16_t, output, job->output_offset), block);
  else
    scatter_values(PATCH_OF(Value, output, job->output_offset), block);
}

/// A patch of `count` neighbours, at most a block.
INLINE struct Patch row_patch(int64_t first, int64_t count) {
  const struct Patch patch = {first, lanes, 1, 1, count < block_values ? (int)count : block_values};
  return patch;
}

INLINE bool fills_block(struct Patch patch) {
  return patch.rows * patch.columns == block_values && patch.column_step == 1;
}

/// How many lanes of vector `index` a patch of neighbours fills.
INLINE int lanes_in(struct Patch patch, int index) {
  const int count = patch.rows == 1 ? patch.columns - index * lanes : index < patch.rows ? patch.columns : 0;
  return count < 0 ? 0 : count < lanes ? count : lanes;
}

INLINE void load_widened_block(const struct ScanJob* job, ARRAY_MEMORY const char* input, struct Patch patch,
                               int bytes, Vector* block) {
  const Vector sign = splat((Value)job->sign_bit);
  input += (job->input_offset + patch.first) * bytes;
  UNROLLED for (int i = 0; i < block_vectors; ++i) {
    block[i] = load_widened(input + i * patch.row_step * bytes, bytes, sign);
  }
}

/// Values beyond the patch are 0, or whatever `spare`, a block of memory, held. They only follow those that
/// matter.
INLINE void load_block(const struct ScanJob* job, ARRAY_MEMORY const char* input, struct Patch patch,
                       Value* spare, Vector* block) {
  const int bytes = is_integer ? job->input_bytes : (int)sizeof(Value);
  const int64_t first = job->input_offset + patch.first;
  if (bytes == (int)sizeof(Value) && fills_block(patch)) {
    UNROLLED for (int i = 0; i < block_vectors; ++i) {
      block[i] = load_array((ARRAY_MEMORY const Value*)input + first + i * patch.row_step);
    }
#if HAS_MASKS
  } else if (bytes == (int)sizeof(Value) && patch.column_step == 1) {
    UNROLLED for (int i = 0; i < block_vectors; ++i) {
      block[i] = load_some((const Value*)input + first + i * patch.row_step, lanes_in(patch, i));
    }
#endif
  } else if (sizeof(Value) == 8 && fills_block(patch)) {
    if (bytes == 4)
      load_widened_block(job, input, patch, 4, block);
    else if (bytes == 2)
      load_widened_block(job, input, patch, 2, block);
    else
      load_widened_block(job, input, patch, 1, block);
  } else {
    gather(job, input, patch, spare);
    UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = load_spare(spare + i * lanes);
  }
}

INLINE void store_block(const struct ScanCpuJob* job, const Vector* block, struct Patch patch, Value* spare,
                        ARRAY_MEMORY char* output) {
  if (job->scan.output_bytes == (int)sizeof(Value)) {
    ARRAY_MEMORY Value* first = (ARRAY_MEMORY Value*)output + job->scan.output_offset + patch.first;
    if (fills_block(patch)) {
      // Streaming pays only where it fills whole cache lines at once.
      const bool fills_lines = sizeof(Vector) == 64 ? patch.row_step % lanes == 0 : patch.row_step == lanes;
      if (job->streams && fills_lines && (size_t)first % 64 == 0) {
        UNROLLED for (int i = 0; i < block_vectors; ++i) stream_array(block[i], first + i * patch.row_step);
      } else {
        UNROLLED for (int i = 0; i < block_vectors; ++i) store_array(block[i], first + i * patch.row_step);
      }
      return;
    }
#if HAS_MASKS
    if (patch.column_step == 1) {
      UNROLLED for (int i = 0; i < block_vectors; ++i) {
        store_some(block[i], first + i * patch.row_step, lanes_in(patch, i));
      }
      return;
    }
#endif
  }
  UNROLLED for (int i = 0; i < block_vectors; ++i) store_spare(block[i], spare + i * lanes);
  scatter(&job->scan, spare, patch, output);
}
