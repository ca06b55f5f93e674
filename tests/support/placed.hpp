// Guarded arrays of any type, in any view.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "reference/numbers.hpp"
#include "reference/strided.hpp"
#include "troika/queue.hpp"

namespace troika::test {

using reference::Numbers;

/// How an array lies in memory. Distances count elements.
struct Arrangement {
  std::int64_t offset = 0;                    ///< Of the lowest element, past an aligned address.
  std::array<std::int64_t, max_rank> gaps{};  ///< For each axis, what is added to its stride.
  int rotation = 0;      ///< The axis that is outermost in memory. The rest follow in turn.
  unsigned flipped = 0;  ///< A bit for each axis, as is the next.
  unsigned broadcast = 0;
};

/// An array whose buffer has guard zones. Every byte but those of given elements is 0xFF, which is NaN in
/// every floating type. The host lays the buffer out, so no kernel runs but the one under test.
class Placed {
 public:
  Placed(const Queue& queue, Type type, const Shape& shape, const Arrangement& arrangement = {});
  Placed(const Queue& queue, Type type, const Shape& shape, std::span<const long double> values,
         const Arrangement& arrangement = {});

  [[nodiscard]] const Array& array() const { return array_; }
  operator const Array&() const { return array_; }

  void poison() const;
  /// Takes row-major values, and returns what the view then holds: they are rounded, and a broadcast view
  /// keeps only some.
  Numbers write(std::span<const long double> values) const;

  struct Contents {
    std::vector<std::byte> bytes;  ///< Of the elements, in row-major order.
    bool has_intact_guards = false;
  };
  [[nodiscard]] Contents contents() const;
  /// The elements. Fails the test if any byte around them has changed.
  [[nodiscard]] Numbers read() const;

 private:
  Queue queue_;
  reference::Placement placement_;
  Array array_;
};

/// Its type, shape, strides and offset.
[[nodiscard]] std::string to_string(const Placed& placed);

/// Empty if the output holds what is allowed and has intact guards. Otherwise, what is wrong.
[[nodiscard]] std::string faults_of(const Placed& output, std::span<const reference::Sum> expected,
                                    const reference::Allowance& allowance);

}  // namespace troika::test
