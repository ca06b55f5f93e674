// How both versions for CPUs reduce. A block takes one chunk and folds it: it cuts the chunk into fold_ways
// equal parts, combines them element by element in a balanced tree, and repeats that on the result until one
// value is left. The chunks' values are then reduced in the same way.
//
// The order of operations so depends on the count alone, not on threads, vector width or alignment, and no
// element goes through more than log2(count) roundings, rounded up. Reading the parts side by side also keeps
// more memory requests in flight than one stream would.
#pragma once

#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

inline constexpr int fold_ways = 8;
/// What the first fold leaves of a chunk fits in the first-level cache.
inline constexpr int chunk_elements = 32768;

/// `kernel` takes (input, input offset, count, output, output offset), and block i writes output i.
void reduce_in_chunks(const Queue& queue, const ReduceProblem& problem, const Kernel& kernel);

}  // namespace troika::kernels
