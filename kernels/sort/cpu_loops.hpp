// The inner loops of the CPU backend's sort, for each size of key and value.
#pragma once

#include <cstddef>
#include <cstdint>

namespace troika::kernels::sorting {

/// Keys, and their values if they have any.
struct Items {
  char* keys = nullptr;
  char* values = nullptr;
};

/// The arguments of ordered().
struct Order {
  std::uint64_t flip = 0;
  bool is_float = false;
};

/// Bits of a float's ordered form, or of an integer as it is: its flip only changes the order of the bins.
struct Digit {
  Order order;
  int shift = 0;
  int bits = 8;
};

/// The bits that are set in some of a range's keys, and in all of them.
struct Survey {
  std::uint64_t in_some = 0;
  std::uint64_t in_all = ~std::uint64_t{0};

  [[nodiscard]] std::uint64_t varying() const { return in_some ^ in_all; }
};

/// sort_few takes up to this many keys.
constexpr std::size_t few_keys = 32;

struct Loops {
  std::size_t key_bytes;
  std::size_t value_bytes;
  /// Of floats' ordered forms, or of integers as they are.
  Survey (*survey)(const char* keys, std::size_t count, Order order);
  /// Adds each key to the bin of its digit.
  void (*count_digits)(const char* keys, std::size_t count, Digit digit, std::size_t* bins);
  /// Moves each item to the position for its digit, which it advances. A target that `is_cold` is fetched
  /// ahead of the stores.
  void (*scatter)(Items source, Items target, std::size_t count, Digit digit, std::size_t* positions,
                  bool is_cold);
  /// The first index from `first` on whose key agrees with the next in all bits from `shift` up, else
  /// `count`; and in `end` the index after the last that agrees with it.
  std::size_t (*find_run)(const char* keys, std::size_t first, std::size_t count, Order order, int shift,
                          std::size_t& end);
  /// `target` may be `source`.
  void (*sort_few)(Items source, Items target, std::size_t count, Order order);

  [[nodiscard]] Items after(Items items, std::size_t count) const {
    return {items.keys + count * key_bytes, items.values + count * value_bytes};
  }
};

[[nodiscard]] Loops loops_for(int key_bytes, int value_bytes);

}  // namespace troika::kernels::sorting
