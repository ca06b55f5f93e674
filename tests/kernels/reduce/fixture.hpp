// What the tests of reduce and dot share.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/devices.hpp"
#include "tests/support/placed.hpp"
#include "troika/reduce.hpp"

namespace troika::test::reduction {

using Op = std::optional<ReduceOp>;
inline constexpr Op dot_product{};

/// What is computed, and of what.
struct Kind {
  Type type = Type::f32;
  Op op = ReduceOp::sum;
  bool into_f32 = false;  ///< In place of the usual type of result.

  [[nodiscard]] Type result_type() const;
  /// Whether the result is one of the values, or its index.
  [[nodiscard]] bool selects() const;
  bool operator==(const Kind&) const = default;
};

[[nodiscard]] std::string to_string(const Kind& kind);

/// An array to reduce. Integers span their type. Floating values are between 1 and 2 and of one sign, so that
/// errors cannot cancel and 0 is neither the least nor the greatest.
struct Case {
  Shape shape{};
  std::optional<int> axis{};
  Arrangement input{};
  Arrangement other{};  ///< Of a dot product's `b`.
  Arrangement output{};
  bool keeps_axes = false;
  int ddof = 0;
  bool conjugate = false;
  std::function<void(Numbers&)> edit{};  ///< Changes the input before it is rounded to its type.
};

/// Of these values alone.
[[nodiscard]] Case row_of(const Numbers& values);

/// One case on a device, with what the reference expects of it. It can be run and judged many times.
class Trial {
 public:
  Trial(const Queue& queue, const Kind& kind, const Case& test);

  /// Poisons the output, reduces, and judges. A failure, or an exception, names the case.
  [[nodiscard]] testing::AssertionResult check() const;

  // The steps of check, for tests that put something else between them.
  [[nodiscard]] const Placed& output() const { return output_; }
  void run(const Queue& queue) const;
  [[nodiscard]] testing::AssertionResult judge() const;

  /// Fills the inputs anew.
  void take_values(std::uint64_t seed);

 private:
  [[nodiscard]] testing::AssertionResult failure(const std::string& what) const;

  Queue queue_;
  Kind kind_;
  Case case_;
  Placed input_;
  std::optional<Placed> other_;
  Placed output_;
  std::vector<reference::Sum> expected_;
};

/// The error allowed in a result of `count` values, over its reference::Sum's magnitude.
[[nodiscard]] reference::Allowance allowance_of(const Kind& kind, std::int64_t count);

class ReduceTest : public DeviceTest {
 protected:
  /// Whether the device can compute it, and the tests can afford to.
  [[nodiscard]] bool has(const Kind& kind) const;
  /// All that it has of these types. Without TROIKA_TEST_LARGE an OpenCL GPU, which compiles a program for
  /// each, has every operation in f32 but only a few in other types. An imitated one has just one of those.
  [[nodiscard]] std::vector<Kind> kinds(const std::vector<Type>& types) const;
  /// The same, of f32, f64, f16, bf16, u8, i32, i64, c32 and c64.
  [[nodiscard]] std::vector<Kind> kinds() const;

  /// Checks each case under each instruction set. Only a kind's first few failures are spelt out.
  void expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const;

  /// Both the device and the reference give exactly this.
  void expect_result(const Kind& kind, const Case& test, const Numbers& expected) const;

  /// The result of an array that is already on the device. A dot product takes it twice.
  [[nodiscard]] Numbers reduced(const Array& input, Op op, std::optional<int> axis = {}) const;
};

}  // namespace troika::test::reduction
