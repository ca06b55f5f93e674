// The inner loops of the CPU backend's sort. Vectors work out the keys' digits, a batch at a time, so the
// scalar loops that count and move them are the same for every type and order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "kernels/sort/cpu_vectors.hpp"

namespace troika::kernels::sorting {

/// Keys, and their values if they have any.
struct Items {
  char* keys = nullptr;
  char* values = nullptr;
};

class Loops {
 public:
  Loops(int key_bytes, int value_bytes, Order order);

  [[nodiscard]] std::size_t key_bytes() const { return key_bytes_; }
  [[nodiscard]] std::size_t value_bytes() const { return value_bytes_; }
  [[nodiscard]] bool has_floats() const { return order_.is_float; }
  [[nodiscard]] Items after(Items items, std::size_t count) const {
    return {items.keys + count * key_bytes_, items.values + count * value_bytes_};
  }

  [[nodiscard]] Survey survey(const char* keys, std::size_t count) const {
    return vectors_->survey(keys, count, order_);
  }
  /// Adds each key to the bin of its digit.
  void count_digits(const char* keys, std::size_t count, Digit digit, std::size_t* bins) const;
  /// Moves each item to the position for its digit, which it advances.
  void scatter(Items source, Items target, std::size_t count, Digit digit, std::size_t* positions) const;
  /// Sorts keys of up to few_bytes. `target` may be `source`.
  void sort_few(Items source, Items target, std::size_t count) const;
  /// Calls visit(first, count) for each run of keys that agree in all bits from `shift` up. It may reorder
  /// them.
  void for_each_tie(const char* keys, std::size_t count, int shift,
                    const std::function<void(std::size_t, std::size_t)>& visit) const;

  /// For one size of key and of value.
  struct Movers {
    void (*scatter)(Items source, Items target, std::size_t count, const std::uint16_t* digits,
                    std::size_t* positions);
    void (*permute)(Items source, Items target, std::size_t count, const std::uint8_t* places);
  };

 private:
  std::size_t key_bytes_;
  std::size_t value_bytes_;
  Order order_;
  const VectorLoops* vectors_;
  Movers movers_;
};

}  // namespace troika::kernels::sorting
