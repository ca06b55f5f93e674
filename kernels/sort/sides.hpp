// A radix sort moves its data back and forth between two sides. This finds the memory for them.
#pragma once

#include <cstdint>

#include "kernels/sort/problem.hpp"

namespace troika::kernels {

/// Where some rows start.
struct Place {
  Buffer buffer;
  std::int64_t offset = 0;  ///< In bytes.
  /// The bytes of an element, if the place is one of the problem's arrays and so has room for every row.
  int element_bytes = 0;
};

/// A side that has no keys or no values repeats its other place, since a kernel's arguments cannot be null.
struct Side {
  Place keys;
  Place values;
};

[[nodiscard]] Side input_side(const SortProblem& problem);
[[nodiscard]] Side output_side(const SortProblem& problem);

struct Sides {
  /// Apart from the inputs and the outputs.
  Side spare;
  /// The output side, unless indices are made: then it is workspace too, and in part lies in those indices.
  Side home;
};

/// With workspace for `rows` rows at a time.
[[nodiscard]] Sides sides_for(const Queue& queue, const SortProblem& problem, std::int64_t rows);

}  // namespace troika::kernels
