// One sort, held against the reference byte for byte.
#pragma once

#include <optional>
#include <vector>

#include "tests/support/devices.hpp"
#include "tests/support/placed.hpp"
#include "troika/sort.hpp"

namespace troika::test::sorting {

using Bytes = std::vector<std::byte>;

inline constexpr std::array key_types{Type::u32, Type::i32, Type::f32, Type::u64, Type::i64, Type::f64};

/// How keys are drawn.
enum class Draw {
  any_bits,
  few,       ///< From 37 random keys.
  extremes,  ///< From both zeros, NaNs, infinities, subnormals and the integers' limits.
  uniform,   ///< Floats in [0, 1), or integers below 2^20.
  skewed,    ///< Random bits, shifted right by a random amount.
  two_ends,  ///< Only the highest and the lowest 10 bits vary.
  equal,
  rising,
};
inline constexpr std::array draws{Draw::any_bits, Draw::few,      Draw::extremes, Draw::uniform,
                                  Draw::skewed,   Draw::two_ends, Draw::equal,    Draw::rising};

/// What is sorted, and by which function.
struct Kind {
  Type keys = Type::u32;
  std::optional<Type> values{};
  std::optional<Type> indices{};
};

struct Case {
  Kind kind;
  Shape shape;
  SortOptions options{};
  Draw draw = Draw::any_bits;
  bool in_place = false;
  Arrangement inputs{};
  Arrangement outputs{};
};

class Trial {
 public:
  Trial(const Queue& queue, const Case& test);

  /// Poisons the outputs, and draws new inputs.
  void draw(std::uint64_t seed);
  void run(const Queue& queue) const;
  /// The outputs are right, and nothing else has changed.
  [[nodiscard]] testing::AssertionResult judge() const;

 private:
  Queue queue_;
  Case case_;
  Placed keys_;
  std::optional<Placed> values_;
  std::optional<Placed> sorted_keys_;
  std::optional<Placed> sorted_values_;
  Bytes key_bytes_;
  Bytes value_bytes_;
};

class SortTest : public DeviceTest {
 protected:
  /// On an imitated GPU, long rows are left out for the kinds whose programs repeat what others test.
  void expect_sorts(const Case& test) const;
};

}  // namespace troika::test::sorting
