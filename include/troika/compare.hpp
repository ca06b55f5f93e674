// Checks and times kernels, yours and the built-in ones, on every device. Link troika::compare.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "troika/compare_report.hpp"
#include "troika/program.hpp"
#include "troika/queue.hpp"

namespace troika::compare {

/// A copy of a dense row-major array on the host. An immutable value, cheap to copy.
class HostInput {
 public:
  /// One-dimensional. The type is that of the elements, or u8 if they have none.
  explicit HostInput(ConstHostSpan values);
  HostInput(ConstHostSpan values, const Shape& shape);
  /// For bytes or structs that hold elements of `type`.
  HostInput(ConstHostSpan values, Type type, const Shape& shape);

  [[nodiscard]] Type type() const noexcept { return type_; }
  [[nodiscard]] const Shape& shape() const noexcept { return shape_; }
  [[nodiscard]] const std::shared_ptr<const std::vector<std::byte>>& bytes() const noexcept { return bytes_; }

 private:
  Type type_;
  Shape shape_;
  std::shared_ptr<const std::vector<std::byte>> bytes_;
};

/// A case's arrays on one device. The output fills its buffer.
struct Operands {
  std::vector<Array> inputs;
  Array output;
  bool reproducible = false;  ///< Whether the call is to give the same bits on every device.
};

/// A kernel of your own, at one size.
struct CustomCase {
  std::string kernel{};   ///< Its name in the report.
  std::string variant{};  ///< Tells apart cases of one size, as "f32" might. It may be empty.
  std::int64_t size = 0;  ///< Positive. The cases of one kernel and variant make a curve over it.

  ProgramSource program{};  ///< A device whose backend it has no part for is skipped.
  std::vector<HostInput> inputs{};
  Type output_type = Type::f32;
  Shape output_shape{};
  /// Queues one call, which writes all of the output without reading it, and leaves the inputs as they are.
  std::function<void(const Queue&, const Program&, const Operands&)> run{};

  /// The exact value at a row-major index into the output. A complex element counts as two values.
  std::function<double(std::int64_t index)> reference{};
  /// The greatest difference allowed: over the greatest magnitude checked, or as it is for integers.
  double tolerance = 0;
  /// A larger output is sampled. Values that look unwritten or are not finite are checked besides.
  std::int64_t checked_values = 4096;

  Work work{};              ///< Counts of bytes that are left at 0 are taken from the arrays.
  Rate rate = Rate::flops;  ///< Work without flops is quoted in bytes.
};

/// Where a run stands, before each of its steps.
struct Progress {
  std::size_t done = 0;
  std::size_t total = 0;
  std::string_view step;    ///< "ceilings", or a case such as "matmul f32-512".
  std::string_view device;  ///< The id.
  const Report& report;     ///< So far. Keep a copy if the run may be cut short.
};

struct Options {
  std::vector<std::string> devices{};  ///< As open_device takes them. None means every device.
  /// No run of a kernel's calls starts after this long, nor one with transfers after half of it.
  double seconds = 2.5;
  /// Whether to measure the ceilings of a device that has no stored profile, which takes a second or two.
  bool probe = true;
  /// What this throws ends the run.
  std::function<void(const Progress&)> on_progress{};
  /// Whether to run the built-in kernels in their reproducible mode, and hash every output.
  bool reproducible = false;
};

struct Case;

/// Cases to compare.
class Suite {
 public:
  void add(CustomCase custom);
  /// Adds what `troika compare` runs for this argument, such as "fft", "matmul/f32-1024", or "matmul/f32-N"
  /// at each of `sizes`.
  void add_built_in(std::string_view name, std::span<const std::int64_t> sizes = {});

  /// Checks, then times, each case on each device. What one throws becomes its result, and the rest go on.
  /// A device in `options` that does not open is an error, before any work.
  [[nodiscard]] Report run(const Options& options = {}) const;

 private:
  void append(Case subject);

  std::vector<std::shared_ptr<const Case>> cases_;
};

}  // namespace troika::compare
