// The loops of the CPU backend's sort that gain from vectors, for each size of key and instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

namespace troika::kernels::sorting {

/// The arguments of ordered().
struct Order {
  std::uint64_t flip = 0;
  bool is_float = false;
};

/// Some bits of a key's ordered form.
struct Digit {
  int shift = 0;
  int bits = 8;
};

/// The bits that are set in the ordered forms of some of a range's keys, and of all of them.
struct Survey {
  std::uint64_t in_some = 0;
  std::uint64_t in_all = ~std::uint64_t{0};

  [[nodiscard]] std::uint64_t varying() const { return in_some ^ in_all; }
};

/// rank_few takes keys of up to this many bytes in all.
constexpr std::size_t few_bytes = 512;

struct VectorLoops {
  Survey (*survey)(const char* keys, std::size_t count, Order order);
  void (*find_digits)(const char* keys, std::size_t count, Order order, Digit digit, std::uint16_t* digits);
  /// Marks with 1 each key that agrees with the next in all ordered bits from `shift` up, and others with 0.
  void (*mark_ties)(const char* keys, std::size_t count, Order order, int shift, std::uint8_t* marks);
  /// Finds each key's place in the sorted range.
  void (*rank_few)(const char* keys, std::size_t count, Order order, std::uint8_t* places);
};

[[nodiscard]] const VectorLoops& best_vector_loops(int key_bytes);

}  // namespace troika::kernels::sorting
