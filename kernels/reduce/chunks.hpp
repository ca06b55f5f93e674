// How both versions for CPUs reduce. A block takes one chunk and sees it as rows of fold_columns values. A
// fold combines each fold_rows neighbouring rows into one, in a balanced tree, and is repeated until one row
// is left; a last tree combines its columns. The chunks' values are then reduced in the same way.
//
// The order of operations so depends on the count alone, not on threads, vector width or alignment, and no
// element goes through more than log2(count) roundings, rounded up. Memory is read as one rising stream,
// which the hardware's prefetchers serve faster than several side by side.
#pragma once

#include "kernels/reduce/problem.hpp"

namespace troika::kernels {

inline constexpr int fold_columns = 16;
inline constexpr int fold_rows = 16;
/// What the first fold leaves of a chunk fits in the first-level cache.
inline constexpr int chunk_elements = 65536;
/// In elements. The hardware's prefetchers alone keep too few lines in flight to fill a core's share of the
/// memory.
inline constexpr int prefetch_distance = 2048;

/// `kernel` takes (input, input offset, count, output, output offset), and block i writes output i.
void reduce_in_chunks(const Queue& queue, const ReduceProblem& problem, const Kernel& kernel);

}  // namespace troika::kernels
