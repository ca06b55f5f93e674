// The order of keys, as every version computes it. Keys stay as they are in memory, so each keeps its bits.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// An unsigned word that compares as `key` is to be sorted. An integer's `flip` inverts its sign bit if it has
// one, and all bits for a descending order. A float's is its sign bit for a descending order, else 0. Floats
// lie at their magnitude's distance from the middle of the range, so the zeros meet, and NaNs at its end.
#ifndef __OPENCL_VERSION__
template <typename Key>
#endif
PORTABLE_FUNCTION Key ordered(Key key, Key flip, bool is_float) {
  if (!is_float) return key ^ flip;
  const Key sign = (Key)1 << (8 * sizeof(Key) - 1);
  const Key infinity = (Key)(sizeof(Key) == 4 ? 0x7F800000UL : 0x7FF0000000000000UL);
  const Key magnitude = key & ~sign;
  const Key negative = (Key)0 - ((key ^ flip) >> (8 * sizeof(Key) - 1));
  return (sign + ((magnitude ^ negative) - negative)) | ((Key)0 - (Key)(magnitude > infinity));
}
