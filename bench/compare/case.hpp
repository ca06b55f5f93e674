// One description of a piece of work, from which both `troika compare` and troika-bench check and time it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "troika/matmul.hpp"
#include "troika/queue.hpp"

namespace troika::compare {

/// Half the distance from 1 to the next f32: the most that one rounding changes a value, relative to it.
inline constexpr double unit_roundoff = 0x1p-24;

/// The conventional cost of one call, whatever an implementation really does.
struct Work {
  double flops = 0;
  double bytes = 0;  ///< Every input read once and the output written once.
};

/// Which half of the Work a case's speed is quoted in.
enum class Rate { flops, bytes };

/// A dense array on the host.
struct Input {
  Type type = Type::f32;
  Shape shape{};
  /// All of an f32 or c32 array, whose elements are pairs of floats.
  std::shared_ptr<const std::vector<float>> values{};
  /// In place of those, elements of any type that repeat to fill the array.
  std::shared_ptr<const std::vector<std::byte>> repeated{};
  bool is_transposed = false;  ///< Whether the operand is this array's transposed view.
};

/// What the reference says of some of the output.
struct Expected {
  std::vector<std::int64_t> positions{};  ///< Ascending. A complex element counts as two values.
  /// The error of an output that holds these values at `positions`.
  std::function<double(std::span<const double>)> error_of{};
};

/// The costly part of a case. It is made once, and serves every device and implementation.
struct Data {
  std::vector<Input> inputs{};
  Expected expected{};
};

/// A case's arrays on one device. Each fills its buffer.
struct Operands {
  std::vector<Array> inputs;
  Array output;
};

struct Case {
  std::string kernel{};  ///< Such as "matmul".
  std::string name{};    ///< Such as "f32-4096".
  Work work{};
  Rate rate = Rate::flops;
  double error_bound = 0;
  Type output_type = Type::f32;
  Shape output_shape{};
  Precision precision = Precision::full;  ///< What a matmul permits.
  std::function<Data()> make_data{};
  /// Queues one call through the public API.
  std::function<void(const Queue&, const Operands&)> run{};
};

}  // namespace troika::compare
