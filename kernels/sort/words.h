// Elements whose size is known only when a kernel runs.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/sort/dialect.h"
#include "kernels/sort/job.h"
#endif

// The arrays of a job, from the first element that a block deals with.
struct Arrays {
  GLOBAL const char* keys;
  GLOBAL const char* values;
  GLOBAL char* sorted_keys;
  GLOBAL char* sorted_values;
};

INLINE struct Arrays arrays_from(const struct SortJob* job, struct Arrays buffers, int64_t first,
                                 int key_bytes) {
  buffers.keys += job->keys + first * key_bytes;
  buffers.values += job->values + first * job->value_bytes;
  buffers.sorted_keys += job->sorted_keys + first * key_bytes;
  buffers.sorted_values += job->sorted_values + first * job->sorted_value_bytes;
  return buffers;
}

// A word has 1, 2, 4 or 8 bytes.
INLINE uint64_t load_word(GLOBAL const char* words, int64_t index, int bytes) {
  if (bytes == 4) return ((GLOBAL const uint32_t*)words)[index];
  if (bytes == 8) return ((GLOBAL const uint64_t*)words)[index];
  return bytes == 2 ? ((GLOBAL const unsigned short*)words)[index] : (unsigned char)words[index];
}

INLINE void store_word(GLOBAL char* words, int64_t index, int bytes, uint64_t word) {
  if (bytes == 4) {
    ((GLOBAL uint32_t*)words)[index] = (uint32_t)word;
  } else if (bytes == 8) {
    ((GLOBAL uint64_t*)words)[index] = word;
  } else if (bytes == 2) {
    ((GLOBAL unsigned short*)words)[index] = (unsigned short)word;
  } else {
    words[index] = (char)word;
  }
}

// An element is one word, or two of 8 bytes.
INLINE void copy_element(GLOBAL const char* source, int64_t from, GLOBAL char* target, int64_t to,
                         int bytes) {
  if (bytes <= 8) {
    store_word(target, to, bytes, load_word(source, from, bytes));
  } else {
    for (int part = 0; part < 2; ++part) {
      store_word(target, 2 * to + part, 8, load_word(source, 2 * from + part, 8));
    }
  }
}
