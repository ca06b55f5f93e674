// One description of a piece of work, from which both `troika compare` and troika-bench check and time it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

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

/// A dense array on the host. Complex elements are pairs of floats.
struct Input {
  Type type = Type::f32;
  Shape shape{};
  std::shared_ptr<const std::vector<float>> values{};
};

/// What the reference says of some of the output.
struct Expected {
  std::vector<std::int64_t> positions{};  ///< Ascending, and counted in floats.
  /// The error of an output that holds these values at `positions`.
  std::function<double(std::span<const float>)> error_of{};
};

/// The costly part of a case. It is made once, and serves every device and implementation.
struct Data {
  std::vector<Input> inputs{};
  Expected expected{};
};

/// A case's arrays on one device, all dense.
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
  std::function<Data()> make_data{};
  /// Queues one call through the public API.
  std::function<void(const Queue&, const Operands&)> run{};
};

}  // namespace troika::compare
