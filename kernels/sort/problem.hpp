#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "troika/queue.hpp"

namespace troika::kernels {

/// A sort of each of `rows` rows of `length` keys; there is at least one of each. Every array is contiguous.
/// An output is its own input, or apart from all the other arrays.
struct SortProblem {
  std::int64_t rows = 1;
  std::int64_t length = 1;
  Array keys;
  /// Whether `keys` are staged in scratch, and so may be overwritten.
  bool keys_are_a_copy = false;
  /// For ordered() in order.h.
  std::uint64_t flip = 0;
  /// Absent if only indices are wanted.
  std::optional<Array> sorted_keys{};
  std::optional<Array> values{};
  /// Without `values`, these are the indices, of 4 or 8 bytes.
  std::optional<Array> sorted_values{};
  /// Arrays of the caller's that hold nothing during the sort, and serve as workspace before any scratch.
  std::vector<Array> vacant{};

  [[nodiscard]] bool is_float() const { return !is_integer(keys.type()); }
  [[nodiscard]] bool makes_indices() const { return sorted_values && !values; }
  [[nodiscard]] int key_bytes() const { return static_cast<int>(size_of(keys.type())); }
  /// Of what moves with a key from pass to pass. Indices are widened only in the end.
  [[nodiscard]] int value_bytes() const {
    if (makes_indices()) return length <= std::int64_t{1} << 32 ? 4 : 8;
    return values ? static_cast<int>(size_of(values->type())) : 0;
  }
};

void sort_cuda(const Queue& queue, const SortProblem& problem);
void sort_opencl_gpu(const Queue& queue, const SortProblem& problem);
void sort_opencl_cpu(const Queue& queue, const SortProblem& problem);
void sort_cpu(const Queue& queue, const SortProblem& problem);

}  // namespace troika::kernels
