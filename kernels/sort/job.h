// The argument and geometry of the kernels that sort in passes, alike for the host, CUDA and OpenCL.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

enum {
  sort_digit_bits = 8,
  // A GPU's block has a thread for each digit.
  sort_digits = 1 << sort_digit_bits,
  // A tile's status is two bits of state above a count or a position.
  sort_status_bits = 30,
  // How many earlier tiles' statuses a thread reads at once.
  sort_window = 8,
  // Keys that a thread holds in the merge of short rows, on a GPU and on a CPU.
  sort_merge_items = 8,
  sort_cpu_merge_items = 64,
};

// Keys that a thread holds in a pass, given the bytes of a key and of the word that carries its value. A tile
// fills most of NVIDIA's 48 KiB of static shared memory, or of the 32 KiB that OpenCL promises elsewhere.
#define SORT_ITEMS(key_bytes, word_bytes, is_nvidia) \
  (((key_bytes) == 8 || (word_bytes) == 8 ? 16 : (word_bytes) == 4 ? 24 : 32) / ((is_nvidia) ? 1 : 2))

// A block takes one chunk of a row, or several whole rows if they are short.
struct SortJob {
  int64_t rows;
  int64_t length;
  int64_t chunk_length;
  // Where the arrays start in their buffers, in bytes.
  int64_t keys;
  int64_t values;
  int64_t sorted_keys;
  int64_t sorted_values;
  // With looks_back, the table holds a ticket counter for each pass, from `histograms` on a histogram for
  // each row and pass, and from `statuses` on a status for each tile and digit. Otherwise it holds a
  // histogram for each chunk.
  int64_t histograms;
  int64_t statuses;
  uint64_t flip;
  uint32_t chunks;  // Of a row.
  int32_t pass;     // The digit, counted from the lowest.
  int32_t value_bytes;
  int32_t sorted_value_bytes;  // Larger than value_bytes where indices are widened.
  int32_t makes_indices;
  int32_t writes_keys;
  int32_t is_float;
  int32_t looks_back;
  uint32_t minus_one;  // For lanes_alike in block.h.
};
