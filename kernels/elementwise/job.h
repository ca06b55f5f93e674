// What the host tells the kernels of every backend.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/walk/walk.h"
#endif

// In the order of troika::ElementwiseOp.
// clang-format off
#define FOR_EACH_OPERATION(X) \
  X(add) X(subtract) X(multiply) X(divide) X(fma) X(minimum) X(maximum) X(abs) \
  X(sqrt) X(exp) X(log) X(tanh) X(hypot) \
  X(equal) X(not_equal) X(less) X(less_equal) X(greater) X(greater_equal) X(where) \
  X(conjugate) X(unit_phase)
// clang-format on

#define NUMBER_OPERATION(name) op_##name,
enum { FOR_EACH_OPERATION(NUMBER_OPERATION) operation_count };

struct ElementwiseJob {
  struct Walk walk;  // Through the output, and then the inputs.
  int32_t op;
  int32_t is_unsigned;  // Whether 64-bit integers are in the order of u64.
};
