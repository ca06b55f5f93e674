// Matmul on the tensor cores of NVIDIA's GPUs from Ampere on, with mma.sync. CUDA and OpenCL share this text,
// since all that matters in it is PTX: tensor_sm80.cu makes it the body of a class template, and
// tensor_gpu.cl follows it in one program.
//
// A block owns a tile of C, and each warp keeps a part of that tile in registers. Panels of DEPTH steps of k
// travel by asynchronous copies into a ring of STAGES stages in shared memory. A warp reads the next
// instruction's fragments while the tensor cores work on these, so a stage has been read, and can be filled
// again, one instruction before its work is done. The sums leave through shared memory, in whole rows.
//
// Given by the includer: FORM, ROWS, COLUMNS, DEPTH, WARP_ROWS, WARP_COLUMNS, STAGES, A_ROW_MAJOR,
// B_ROW_MAJOR; and the types Element, Sum and Output. Every line of A and B is aligned to 16 bytes.

enum {
  element_bytes = sizeof(Element),
  warps_across = COLUMNS / WARP_COLUMNS,
  threads = 32 * (ROWS / WARP_ROWS) * warps_across,
  instruction_depth = 32 / element_bytes,
  instructions = DEPTH / instruction_depth,  // Along k, in a panel. An even number.
  a_panel_bytes = MMA_PANEL_BYTES(element_bytes, A_ROW_MAJOR, ROWS, DEPTH),
  stage_bytes = a_panel_bytes + MMA_PANEL_BYTES(element_bytes, !B_ROW_MAJOR, COLUMNS, DEPTH),
  staging_pitch = WARP_COLUMNS + 8,
};

// One thread's dealings with A or B. The first four members are constants.
typedef struct {
  bool is_a;
  bool k_is_adjacent;
  int width;
  int pitch;
  int valid_width;
  int line;  // With `byte`, the first piece of a panel that this thread copies.
  int byte;
  int64_t stride_bytes;
  GLOBAL const char* source;
  uint32_t target;    // In the first stage, as is the next.
  uint32_t fragment;  // What this lane reads of its warp's first fragment.
} Operand;

// A fragment is 16 rows of A or columns of B by one instruction's depth, in four quarters, one a word. A's
// first two words differ in their rows, and B's in their steps.
INLINE int half_across(bool is_a, int word) { return is_a ? word % 2 : word / 2; }
INLINE int half_along(bool is_a, int word) { return is_a ? word / 2 : word % 2; }

// Bytes from a panel's start to row or column `across` at step `along`.
INLINE int place_of(const Operand* operand, int across, int along) {
  return operand->k_is_adjacent ? across * operand->pitch + along * element_bytes
                                : along * operand->pitch + across * element_bytes;
}

INLINE bool reads_squares(const Operand* operand) {
  return MMA_READS_SQUARES(element_bytes, operand->k_is_adjacent);
}

// What the places in a line are XORed with. It repeats every 8 lines.
INLINE int swizzle_of(const Operand* operand, int line) {
  if (!reads_squares(operand)) return 0;
  return operand->pitch == 64 ? (line & 6) * 8 : (line & 7) * 16;
}

INLINE Operand make_operand(bool is_a, GLOBAL const Element* matrices, const struct MatmulJob* job,
                            struct MatmulShare share, int thread, int warp_first, uint32_t memory) {
  const struct MatmulLines lines = is_a ? job->a : job->b;
  const int64_t first = is_a ? share.row : share.column;
  const int64_t left = (is_a ? job->m : job->n) - first;
  const uint32_t panel = memory + (is_a ? 0 : a_panel_bytes);
  Operand operand;
  operand.is_a = is_a;
  operand.k_is_adjacent = is_a ? A_ROW_MAJOR : !B_ROW_MAJOR;
  operand.width = is_a ? ROWS : COLUMNS;
  operand.pitch = MMA_PITCH(element_bytes, operand.k_is_adjacent, operand.width, DEPTH);
  operand.valid_width = left < operand.width ? (int)left : operand.width;

  const uint32_t line_bytes = (operand.k_is_adjacent ? DEPTH : operand.width) * element_bytes;
  operand.line = (uint32_t)thread * 16 / line_bytes;
  operand.byte = (uint32_t)thread * 16 % line_bytes;
  operand.stride_bytes = lines.stride * element_bytes;
  operand.source =
      (GLOBAL const char*)(matrices + matmul_origin(lines, operand.k_is_adjacent, share, first)) +
      operand.line * operand.stride_bytes + operand.byte;
  operand.target = panel + operand.line * operand.pitch + (operand.byte ^ swizzle_of(&operand, operand.line));

  const int lane = thread & 31;
  const int quarter = place_of(&operand, half_across(is_a, lane / 8) * 8,
                               half_along(is_a, lane / 8) * (instruction_depth / 2));
  const int first_fragment = place_of(&operand, warp_first, 0);
  operand.fragment =
      panel + (reads_squares(&operand)
                   ? (first_fragment + quarter + lane % 8 * operand.pitch) ^ swizzle_of(&operand, lane)
                   : first_fragment + place_of(&operand, lane / 4, lane % 4));
  return operand;
}

// Starts to copy the next panel into a stage, with zeros for whatever is outside the matrix.
INLINE void fetch(Operand* operand, int stage, int64_t steps_left) {
  const bool along_k = operand->k_is_adjacent;
  const int lines = along_k ? operand->width : DEPTH;
  const int lines_apart = threads * 16 / ((along_k ? DEPTH : operand->width) * element_bytes);
  const uint32_t target = operand->target + stage;
  if (operand->valid_width == operand->width && steps_left >= DEPTH) {
#pragma unroll
    for (int i = 0; i < lines; i += lines_apart) {
      copy_async(target + i * operand->pitch, operand->source + i * operand->stride_bytes);
    }
  } else if (steps_left > 0) {
    const int depth = steps_left < DEPTH ? (int)steps_left : DEPTH;
    const int lines_left = (along_k ? operand->valid_width : depth) - operand->line;
    const int bytes =
        min(max((along_k ? depth : operand->valid_width) * element_bytes - operand->byte, 0), 16);
#pragma unroll
    for (int i = 0; i < lines; i += lines_apart) {
      copy_part_async(target + i * operand->pitch, operand->source + i * operand->stride_bytes,
                      i < lines_left ? bytes : 0);
    }
  }
  operand->source += along_k ? DEPTH * element_bytes : DEPTH * operand->stride_bytes;
}

// Reads one instruction's fragments for `count` rows or columns.
INLINE void read_fragments(const Operand* operand, uint32_t (*fragments)[4], int count, int stage,
                           int instruction) {
#pragma unroll
  for (int i = 0; i < count / 16; ++i) {
    uint32_t* words = fragments[i];
    const int place = place_of(operand, i * 16, instruction * instruction_depth);
    const int swizzled = reads_squares(operand) ? place % operand->pitch : 0;
    const uint32_t address = (operand->fragment ^ swizzled) + stage + (place - swizzled);
    if (reads_squares(operand)) read_squares(words, address, !operand->k_is_adjacent);
#pragma unroll
    for (int word = 0; word < 4; ++word) {
      if (element_bytes == 8 && word % 2 == 0)
        read_two_words(words + word, address + place_of(operand, word * 4, 0));
      if (element_bytes == 4 && !reads_squares(operand)) {
        read_word(words + word, address + place_of(operand, half_across(operand->is_a, word) * 8,
                                                   half_along(operand->is_a, word) * 4));
      }
      if (element_bytes == 4) round_to_tf32(words + word);
    }
  }
}

// Writes 16 rows of a warp's sums, through its own part of shared memory.
INLINE void write_strip(const Output* results, const struct MatmulJob* job, int64_t row, int64_t column,
                        Sum (*sums)[4], SHARED Sum* staging, int lane) {
  SYNC_BLOCK();
#pragma unroll
  for (int j = 0; j < WARP_COLUMNS / 8; ++j) {
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      staging[(lane / 4 + i / 2 * 8) * staging_pitch + j * 8 + lane % 4 * 2 + i % 2] = sums[j][i];
    }
  }
  SYNC_BLOCK();
  const int rows = job->m - row < 16 ? (int)(job->m - row) : 16;
#pragma unroll 1
  for (int x = lane; x < WARP_COLUMNS && column + x < job->n; x += 32) {
#pragma unroll 2
    for (int y = 0; y < rows; ++y) write_result(results, row + y, column + x, staging[y * staging_pitch + x]);
  }
}

// `memory` has room for all the stages, and `address`, a multiple of 128, is its offset in shared memory.
INLINE void multiply_tile(const struct MatmulJob* job, struct MatmulShare share, int thread,
                          GLOBAL const Element* a_matrices, GLOBAL const Element* b_matrices,
                          const Output* results, SHARED Sum* memory, uint32_t address) {
  const int warp = thread >> 5;
  const int row = warp / warps_across * WARP_ROWS;
  const int column = warp % warps_across * WARP_COLUMNS;
  Operand a = make_operand(true, a_matrices, job, share, thread, row, address);
  Operand b = make_operand(false, b_matrices, job, share, thread, column, address);
  uint32_t a_fragments[2][WARP_ROWS / 16][4];
  uint32_t b_fragments[2][WARP_COLUMNS / 16][4];
  Sum sums[WARP_ROWS / 16][WARP_COLUMNS / 8][4] = {{{0}}};

#pragma unroll 1
  for (int i = 0; i < STAGES; ++i) {
    fetch(&a, i * stage_bytes, share.steps - i * DEPTH);
    fetch(&b, i * stage_bytes, share.steps - i * DEPTH);
    close_copy_group();
  }
  AWAIT_COPY_GROUPS(STAGES - 1);
  SYNC_BLOCK();
  int stage = 0;  // In bytes.
  read_fragments(&a, a_fragments[0], WARP_ROWS, stage, 0);
  read_fragments(&b, b_fragments[0], WARP_COLUMNS, stage, 0);

#pragma unroll 1
  for (int64_t steps_left = share.steps; steps_left > 0; steps_left -= DEPTH) {
#pragma unroll
    for (int now = 0; now < instructions; ++now) {
      const int next = (now + 1) % instructions;
      if (next == 0) {
        AWAIT_COPY_GROUPS(STAGES - 2);
        SYNC_BLOCK();
        fetch(&a, stage, steps_left - STAGES * DEPTH);
        fetch(&b, stage, steps_left - STAGES * DEPTH);
        close_copy_group();
        stage = stage == (STAGES - 1) * stage_bytes ? 0 : stage + stage_bytes;
      }
      read_fragments(&a, a_fragments[next % 2], WARP_ROWS, stage, next);
      read_fragments(&b, b_fragments[next % 2], WARP_COLUMNS, stage, next);
#pragma unroll
      for (int i = 0; i < WARP_ROWS / 16; ++i) {
#pragma unroll
        for (int j = 0; j < WARP_COLUMNS / 8; ++j) {
          multiply_add(FORM, sums[i][j], a_fragments[now % 2][i], &b_fragments[now % 2][j / 2][j % 2 * 2]);
        }
      }
    }
  }

#pragma unroll
  for (int i = 0; i < WARP_ROWS / 16; ++i) {
    write_strip(results, job, share.row + row + i * 16, share.column + column, sums[i],
                memory + warp * 16 * staging_pitch, thread & 31);
  }
}
