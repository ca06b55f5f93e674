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
#define FOR_PATCH(MOVE, ELEMENT)                                                                \
  for (int row = 0; row < rows; ++row, block += lanes, array += row_step * bytes) {             \
    int64_t column = 0;                                                                         \
    for (; column_step == 1 && column + lanes <= columns; column += lanes) {                    \
      for (int64_t lane = 0; lane < lanes; ++lane) MOVE(ELEMENT, column + lane, column + lane); \
    }                                                                                           \
    for (; column < columns; ++column) MOVE(ELEMENT, column, (column * column_step));           \
  }
#define TAKE(ELEMENT, index, at) block[index] = ((ARRAY_MEMORY const ELEMENT*)array)[at]
#define EXTEND(ELEMENT, index, at) \
  block[index] = (Value)((((ARRAY_MEMORY const ELEMENT*)array)[at] ^ sign) - sign)
#define PUT(ELEMENT, index, at) ((ARRAY_MEMORY ELEMENT*)array)[at] = (ELEMENT)block[index]

/// For what vectors cannot load: edges, strides and narrow integers. The patch comes in pieces, since a
/// struct would pass through memory, which stalls even the blocks that make no call.
OUT_OF_LINE void gather(ARRAY_MEMORY const char* __restrict array, int bytes, uint64_t sign, int64_t row_step,
                        int64_t column_step, int rows, int columns, Value* __restrict block) {
  if (!is_integer || bytes == (int)sizeof(Value)) {
    FOR_PATCH(TAKE, Value)
  } else if (bytes == 1) {
    FOR_PATCH(EXTEND, uint8_t)
  } else if (bytes == 2) {
    FOR_PATCH(EXTEND, uint16_t)
  } else if (sizeof(Value) == 8) {
    FOR_PATCH(EXTEND, uint32_t)
  }
}

OUT_OF_LINE void scatter(ARRAY_MEMORY char* __restrict array, int bytes, int64_t row_step,
                         int64_t column_step, int rows, int columns, const Value* __restrict block) {
  if (!is_integer || sizeof(Value) == 8 || bytes == 4) {
    FOR_PATCH(PUT, Value)
  } else if (bytes == 1) {
    FOR_PATCH(PUT, uint8_t)
  } else {
    FOR_PATCH(PUT, uint16_t)
  }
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

INLINE void load_widened_block(ARRAY_MEMORY const char* input, int bytes, Vector sign, struct Patch patch,
                               Vector* block) {
  UNROLLED for (int i = 0; i < block_vectors; ++i) {
    block[i] = load_widened(input + i * patch.row_step * bytes, bytes, sign);
  }
}

/// Values beyond the patch are 0, or whatever `spare`, a block of memory, held. They only follow those that
/// matter.
INLINE void load_block(const struct ScanJob* job, ARRAY_MEMORY const char* input, struct Patch patch,
                       Value* spare, Vector* block) {
  const int bytes = is_integer ? job->input_bytes : (int)sizeof(Value);
  input += (job->input_offset + patch.first) * bytes;
  if (bytes == (int)sizeof(Value) && fills_block(patch)) {
    UNROLLED for (int i = 0; i < block_vectors; ++i) {
      block[i] = load_array((ARRAY_MEMORY const Value*)input + i * patch.row_step);
    }
#if HAS_MASKS
  } else if (bytes == (int)sizeof(Value) && patch.column_step == 1) {
    UNROLLED for (int i = 0; i < block_vectors; ++i) {
      block[i] = load_some((const Value*)input + i * patch.row_step, lanes_in(patch, i));
    }
#endif
  } else if (sizeof(Value) == 8 && fills_block(patch)) {
    const Vector sign = splat((Value)job->sign_bit);
    switch (bytes) {
      case 1: load_widened_block(input, 1, sign, patch, block); break;
      case 2: load_widened_block(input, 2, sign, patch, block); break;
      default: load_widened_block(input, 4, sign, patch, block); break;
    }
  } else {
    gather(input, bytes, job->sign_bit, patch.row_step, patch.column_step, patch.rows, patch.columns, spare);
    UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = load_spare(spare + i * lanes);
  }
}

INLINE void store_block(const struct ScanCpuJob* job, const Vector* block, struct Patch patch, Value* spare,
                        ARRAY_MEMORY char* output) {
  const int bytes = sizeof(Value) == 4 && is_integer ? job->scan.output_bytes : (int)sizeof(Value);
  output += (job->scan.output_offset + patch.first) * bytes;
  if (bytes == (int)sizeof(Value)) {
    ARRAY_MEMORY Value* first = (ARRAY_MEMORY Value*)output;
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
  scatter(output, bytes, patch.row_step, patch.column_step, patch.rows, patch.columns, spare);
}
