// What the tests of fft and spectral_filter share.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reference/fft.hpp"
#include "tests/support/devices.hpp"
#include "tests/support/placed.hpp"
#include "troika/fft.hpp"

namespace troika::test::fourier {

enum class Job { forward, inverse, filter };

/// What is computed, and of what.
struct Kind {
  Type type = Type::c32;  ///< The signal's.
  Job job = Job::forward;

  [[nodiscard]] Type spectrum_type() const;
  [[nodiscard]] Type input_type() const { return job == Job::inverse ? spectrum_type() : type; }
  [[nodiscard]] Type output_type() const { return job == Job::forward ? spectrum_type() : type; }
};

[[nodiscard]] std::string to_string(const Kind& kind);

/// Random values between -1 and 1. So the spectrum of a real signal has imaginary parts that must be ignored.
struct Case {
  Shape shape{};  ///< The signal's.
  std::vector<int> axes{};
  Arrangement input{};
  Arrangement output{};
  FftNorm norm = FftNorm::backward;
  /// A filter's response has the spectrum's shape, and is broadcast along the axes that this says.
  Arrangement response{};
  bool has_real_response = false;
  std::function<void(Numbers&)> edit{};  ///< Changes the input before it is rounded to its type.
};

/// One case on a device, with what the reference expects of it. It can be run and judged many times.
class Trial {
 public:
  Trial(const Queue& queue, const Kind& kind, const Case& test);

  /// Runs it into a poisoned output, which must leave the inputs alone, and then in place. A failure, or an
  /// exception, names the case.
  [[nodiscard]] testing::AssertionResult check() const;
  /// Runs it on these arrays, which may overlap, in place of its own.
  [[nodiscard]] testing::AssertionResult check_on(const Array& input, const Array& output,
                                                  const std::optional<Array>& response = {}) const;

  // The steps of check, for tests that put something else between them.
  [[nodiscard]] const Placed& input() const { return input_; }
  [[nodiscard]] const Placed& output() const { return output_; }
  [[nodiscard]] FftOptions options() const;
  void run(const Queue& queue) const { run(queue, input_, output_); }
  [[nodiscard]] testing::AssertionResult judge() const { return judge(output_, ""); }

  /// Fills the inputs anew.
  void take_values(std::uint64_t seed);

 private:
  void run(const Queue& queue, const Array& input, const Array& output,
           const std::optional<Array>& response = {}) const;
  [[nodiscard]] testing::AssertionResult check_in_place() const;
  [[nodiscard]] testing::AssertionResult judge(const Placed& output, const std::string& how) const;
  [[nodiscard]] testing::AssertionResult judge(const Numbers& result, const std::string& how) const;
  [[nodiscard]] testing::AssertionResult failure(const std::string& what) const;

  Queue queue_;
  Kind kind_;
  Case case_;
  Placed input_;
  std::optional<Placed> response_;
  Placed output_;
  Numbers values_;
  Numbers weights_;  ///< The response's values.
  Numbers expected_;
};

class FftTest : public DeviceTest {
 protected:
  /// Each of these jobs in each of these types, but for those that the device lacks.
  [[nodiscard]] std::vector<Kind> kinds(const std::vector<Job>& jobs = {Job::forward, Job::inverse},
                                        const std::vector<Type>& types = {Type::c32, Type::f32, Type::c64,
                                                                          Type::f64}) const;

  /// Checks each case in each kind. Only a kind's first few failures are spelt out.
  void expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const;
  /// Checks each case in `count` of the kinds, which take turns: for cases that are many or slow.
  void expect_right_in_turn(const std::vector<Kind>& kinds, const std::vector<Case>& cases,
                            std::size_t count = 1) const;

  /// The device's transform of these values.
  [[nodiscard]] Numbers transformed(Type type, const Numbers& input, const Shape& shape,
                                    const FftOptions& options = {}) const;
};

/// Cases of one to four axes, of which up to three are transformed, in views of every sort.
[[nodiscard]] std::vector<Case> random_cases(int count, unsigned seed);

/// Cases that between them need every sort of pass: short, long and prime lengths, odd and even, alone, in
/// batches and with lanes.
[[nodiscard]] std::vector<Case> sample_cases();

}  // namespace troika::test::fourier
