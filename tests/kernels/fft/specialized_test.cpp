// The GPU kernels that are compiled for one pass, which by default only large passes get. No other test has
// these shapes, so the device has no plan for them yet.
#include "tests/kernels/fft/fixture.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "tests/support/large.hpp"

namespace troika::test::fourier {
namespace {

using enum Job;

class FftSpecialized : public FftTest {
 protected:
  void SetUp() override {
    FftTest::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    if (device().info().kind != DeviceKind::gpu) GTEST_SKIP() << "only a GPU's kernels are specialised";
    try {
      static_cast<void>(FftPlan{device(), Type::c32, {43, 420}});
    } catch (const Error& error) {
      if (error.code() != ErrorCode::unavailable) throw;
      GTEST_SKIP() << error.what();
    }
  }

  /// Each pass is a program to compile, so most runs take few.
  [[nodiscard]] bool is_thorough() const { return !why_not_large(device(), 0); }
  [[nodiscard]] bool is_slow_to_compile() const { return !is_thorough() && is_imitated_gpu(); }

 private:
  ScopedVariable always_{"TROIKA_FFT_SPECIALIZE", "always"};
};
TROIKA_ON_EVERY_DEVICE(FftSpecialized);

TEST_P(FftSpecialized, DoesEverySortOfPass) {
  expect_right({{Type::c32, forward}}, {{{43, 420}}});
  expect_right({{Type::f32, inverse}}, {{{43, 2 * 59}}});
  if (is_slow_to_compile()) return;
  std::vector<Case> cases = sample_cases();
  for (Case& test : cases) {
    std::vector<std::int64_t> extents{1};
    extents.insert(extents.end(), test.shape.begin(), test.shape.end());
    test.shape = Shape{extents};
    for (int& axis : test.axes) ++axis;
  }
  expect_right_in_turn(kinds({forward, inverse, filter}), cases, is_thorough() ? 5 : 1);
}

TEST_P(FftSpecialized, HasButterfliesForPrimesUpTo31) {
  expect_right({{Type::c32, forward}}, {{{47, 11 * 13}}});
  if (is_slow_to_compile()) return;
  const std::vector<Case> cases{
      {{47, 11 * 13}}, {{47, 17 * 19}}, {{47, 23 * 3}}, {{47, 29 * 31}}, {{47, 22 * 26}}};
  expect_right(kinds({forward}, {Type::c32, Type::c64}), cases);
}

TEST_P(FftSpecialized, HasThemInEverySortOfPass) {
  if (is_slow_to_compile()) GTEST_SKIP() << "these take too long to compile on a CPU";
  expect_right_in_turn(kinds({forward, inverse, filter}),
                       {{{47, 13}},
                        {{47, 2 * 31}},
                        {{47, 11 * 11 * 7}},
                        {{47, 4 * 19}},
                        {{15 * 17, 47}, {0}},
                        {{23 * 8, 5}, {0}},
                        {{3, 11 * 13 * 17 * 19}},
                        {{3, 29 * 1024}},
                        {{47, 11 * 37}}},
                       is_thorough() ? 12 : 2);
}

}  // namespace
}  // namespace troika::test::fourier
