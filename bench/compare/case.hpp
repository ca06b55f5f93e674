// One description of a piece of work, from which both `troika compare` and troika-bench check and time it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "troika/compare.hpp"
#include "troika/convolve.hpp"
#include "troika/matmul.hpp"
#include "troika/queue.hpp"
#include "troika/reduce.hpp"
#include "troika/scan.hpp"
#include "troika/sort.hpp"
#include "troika/work.hpp"

namespace troika::compare {

/// Half the distance from 1 to the next f32: the most that one rounding changes a value, relative to it.
inline constexpr double unit_roundoff = 0x1p-24;

/// An operation's options, reproducible if the call is to be.
template <typename Options>
[[nodiscard]] Options in_mode_of(const Operands& operands, Options options) {
  options.reproducible = operands.reproducible;
  return options;
}

/// One element that breaks an input's pattern.
struct Spike {
  std::int64_t position = 0;
  long double value = 0;
};

/// A dense array on the host.
struct Input {
  Type type = Type::f32;
  Shape shape{};
  /// All of an f32 or c32 array, whose elements are pairs of floats.
  std::shared_ptr<const std::vector<float>> values{};
  /// In place of those, elements of any type that repeat to fill the array.
  std::shared_ptr<const std::vector<std::byte>> repeated{};
  std::optional<Spike> spike{};
  /// The view of this array that is the operand. Null for the array itself.
  std::function<Array(const Array&)> view{};
};

/// What the reference says of some of the output.
struct Expected {
  std::vector<std::int64_t> positions{};  ///< Ascending. A complex element counts as two values.
  /// The error of an output that holds these values at `positions`.
  std::function<double(std::span<const double>)> error_of{};
  /// In place of both, where a correct output may look unwritten: the error of one that has these bytes.
  std::function<double(std::span<const std::byte>)> error_of_whole{};
};

/// The costly part of a case. It is made once, and serves every device and implementation.
struct Data {
  std::vector<Input> inputs{};
  Expected expected{};
  /// Of random numbers: what a peer is held to, since it draws other values.
  std::optional<Expected> of_other_generators{};
};

struct ReduceCase {
  ReduceOp op = ReduceOp::sum;
  bool is_dot = false;  ///< Whether the terms of the sum are products of two inputs.
  Type type = Type::f32;
  Shape shape{};
  std::optional<int> axis{};  ///< Not negative.
  std::int64_t offset = 0;    ///< Elements before an input in its buffer.
};

/// The border is `nearest`, and the output is dense and has the image's type.
struct ConvolveCase {
  Type type = Type::f32;
  std::int64_t height = 1;
  std::int64_t width = 1;
  std::int64_t channels = 1;
  Shape filter{1, 1};
  bool is_separable = false;  ///< A square Gaussian, in place of random weights.
  std::int64_t offset = 0;    ///< Rows above the image and columns to its left, in a larger one.
  ConvolveMethod method = ConvolveMethod::automatic;
};

/// The output has the input's type, so integers wrap.
struct ScanCase {
  Type type = Type::f32;  ///< Of 32 or 64 bits.
  Shape shape{};
  ScanOptions options{};
};

/// Along the last axis, out of place.
struct SortCase {
  Type type = Type::u32;
  Shape shape{};
  bool descending = false;
  bool gives_indices = false;
};

struct RandomCase {
  Distribution distribution = Distribution::uniform;
  Type type = Type::f32;
  std::int64_t count = 1;
};

struct HistogramCase {
  Type type = Type::u8;
  std::int64_t count = 1;
  std::int64_t bins = 256;
  bool is_constant = false;  ///< Whether all values are equal, so that every count goes to one bin.
};

struct SparseCase {
  enum class Job { product, triangle, solve };
  static constexpr int iterations = 100;

  Job job = Job::product;
  Type type = Type::f64;
  std::int64_t vectors = 1;
  /// It runs that many iterations. Without one, a solve takes choose_solver's, and goes on until it
  /// converges.
  std::optional<SolverChoice> solver{};
};

struct Case {
  std::string kernel{};  ///< Such as "matmul".
  std::string name{};    ///< Such as "f32-4096".
  std::string series{};  ///< With `size`, as in a Comparison.
  std::int64_t size = 0;
  Work work{};
  Rate rate = Rate::flops;
  double error_bound = 0;
  Type output_type = Type::f32;
  Shape output_shape{};
  Precision precision = Precision::full;  ///< What a matmul permits.
  std::optional<ReduceCase> reduction{};
  std::optional<ConvolveCase> convolution{};
  std::optional<ScanCase> scanning{};
  std::optional<SortCase> sorting{};
  std::optional<RandomCase> drawing{};
  std::optional<HistogramCase> counting{};
  std::optional<SparseCase> sparse{};
  std::function<Data()> make_data{};
  /// Queues one call through the public API.
  std::function<void(const Queue&, const Operands&)> run{};
};

}  // namespace troika::compare
