// The border rules, once for all backends.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#endif

// The values of troika::Border.
enum { border_reflect, border_constant, border_nearest, border_mirror, border_wrap };

// The index within [0, size) that stands for `index`, however far outside it is; -1 for the constant.
PORTABLE_FUNCTION int64_t border_index(int64_t index, int64_t size, int border) {
  if (index >= 0 && index < size) return index;
  if (border == border_constant) return -1;
  if (border == border_nearest || size == 1) return index < 0 ? 0 : size - 1;
  const int64_t period = border == border_wrap ? size : border == border_reflect ? 2 * size : 2 * size - 2;
  // One period's step nearly always does it, and spares a GPU the 64-bit division.
  int64_t phase = index < 0 ? index + period : index >= period ? index - period : index;
  if (phase < 0 || phase >= period) phase = (phase % period + period) % period;
  return phase < size ? phase : period - phase - (border == border_reflect ? 1 : 0);
}
