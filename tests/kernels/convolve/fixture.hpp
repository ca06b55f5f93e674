// What the tests of convolve share.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "tests/support/devices.hpp"
#include "tests/support/placed.hpp"
#include "troika/convolve.hpp"

namespace troika::test::convolution {

inline constexpr std::array borders{Border::reflect, Border::constant, Border::nearest, Border::mirror,
                                    Border::wrap};

/// The types of an image and of its output.
struct Kind {
  Type image = Type::f32;
  Type output = image;

  bool operator==(const Kind&) const = default;
};

inline constexpr Kind floats{Type::f32};
inline constexpr Kind bytes{Type::u8};

/// Random weights of both signs that add up to about 1, so that few integer results saturate.
[[nodiscard]] Filter dense(const Shape& shape, std::uint64_t seed = 1);
/// The same, but a column times a row.
[[nodiscard]] Filter separable(const Shape& shape, std::uint64_t seed = 1);

/// With a border value that every image can hold, or in a correlation one that no integer image can.
[[nodiscard]] ConvolveOptions with(Border border, bool correlate = false);
/// Each border in turn, and each direction.
[[nodiscard]] ConvolveOptions in_turn(std::size_t turn);

/// An image to filter. Integers span their type, and floating values lie between -1 and 1.
struct Case {
  Shape shape;
  Filter filter;
  ConvolveOptions options{};
  Arrangement image{};
  Arrangement output{};
  std::function<void(Numbers&)> edit{};  ///< Changes the image before it is rounded to its type.
  /// Whether the pixels repeat down and across, with prime periods, so that every pixel of a large image is
  /// checked at the cost of a small one.
  bool repeats = false;
  ConvolveMethod method = ConvolveMethod::direct;  ///< In place of that in `options`.
  /// Only ConvolveMethod::fft is allowed the FFT's error, and only that of the pixels below this magnitude.
  long double ordinary = INFINITY;
};

/// Of an image with these values.
[[nodiscard]] Case image_of(const Numbers& values, const Shape& shape, const Filter& filter,
                            const ConvolveOptions& options = {});

/// One case on a device, with what the reference expects of it. It can be run and judged many times.
class Trial {
 public:
  Trial(const Queue& queue, const Kind& kind, const Case& test);

  /// Poisons the output, filters, and judges. A failure, or an exception, names the case.
  [[nodiscard]] testing::AssertionResult check() const;

  // The steps of check, for tests that put something else between them.
  [[nodiscard]] const Placed& image() const { return image_; }
  [[nodiscard]] const Placed& output() const { return output_; }
  void run(const Queue& queue) const;
  [[nodiscard]] testing::AssertionResult judge() const;

  /// Fills the image anew.
  void take_values(std::uint64_t seed);

 private:
  [[nodiscard]] double roundoffs() const;
  void allow_for_fft(const Numbers& pixels);
  [[nodiscard]] testing::AssertionResult failure(const std::string& what) const;

  Queue queue_;
  Case case_;
  Placed image_;
  Placed output_;
  std::vector<reference::Sum> expected_;
};

class ConvolveTest : public DeviceTest {
 protected:
  [[nodiscard]] bool has(const Kind& kind) const;
  /// All that the device has.
  [[nodiscard]] std::vector<Kind> kinds() const;

  /// Checks each case under each instruction set. Only a kind's first few failures are spelt out.
  void expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const;

  /// Both the device and the reference give exactly this.
  void expect_result(const Kind& kind, const Case& test, const Numbers& expected) const;
};

}  // namespace troika::test::convolution
