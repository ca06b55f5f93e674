// A device without f64 says so, and does all that does not need it.
#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "troika/convolve.hpp"
#include "troika/elementwise.hpp"
#include "troika/fft.hpp"
#include "troika/histogram.hpp"
#include "troika/matmul.hpp"
#include "troika/profile.hpp"
#include "troika/random.hpp"
#include "troika/reduce.hpp"

namespace troika::test {
namespace {

class WithoutF64 : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (device().info().has_f64) GTEST_SKIP() << "this device has f64; set TROIKA_OPENCL_F64=off";
  }

  Array square(Type type) const { return Array{device(), type, {2, 2}}; }
};
TROIKA_ON_BACKEND(WithoutF64, Backend::opencl);

TEST_P(WithoutF64, RefusesWhatNeedsIt) {
  const auto says_so = [](const auto& call) { return throws(ErrorCode::unsupported, "f64", call); };
  for (const Type type : {Type::f64, Type::c64}) {
    EXPECT_TRUE(says_so([&] { matmul(queue(), square(type), square(type), square(type)); }));
    EXPECT_TRUE(says_so([&] { return matmul_variants(device(), type); }));
    EXPECT_TRUE(says_so([&] { reduce(queue(), square(type), Array{device(), type, {}}); }));
    EXPECT_TRUE(says_so([&] { fft(queue(), square(type), square(Type::c64)); }));
    EXPECT_TRUE(says_so([&] { return FftPlan{device(), type, {2, 2}}; }));
    EXPECT_TRUE(says_so([&] { spectral_filter(queue(), square(type), square(type), square(type)); }));
  }
  EXPECT_TRUE(says_so([&] { add(queue(), square(Type::i32), 0.5, square(Type::f32)); }));
  EXPECT_TRUE(says_so([&] { histogram(queue(), square(Type::u8), Array{device(), Type::i64, {2}}); }));
  EXPECT_TRUE(says_so([&] { random_normal(queue(), square(Type::f64)); }));
  EXPECT_TRUE(says_so([&] { convolve(queue(), square(Type::f64), Filter::box(3), square(Type::f64)); }));
  EXPECT_TRUE(says_so(
      [&] { reduce(queue(), square(Type::u8), Array{device(), Type::f64, {}}, {.op = ReduceOp::mean}); }));
}

TEST_P(WithoutF64, ComputesInF32) {
  const Array values = queue().upload(std::vector<float>{1, 2, 3, 4}, {2, 2});
  const Array product = square(Type::f32);
  const Array result{device(), Type::f32, {}};
  matmul(queue(), values, values, product);
  reduce(queue(), product, result, {.op = ReduceOp::variance});
  EXPECT_EQ(queue().download<float>(result)[0], 32.25F);
  reduce(queue(), queue().upload(std::vector<std::uint8_t>{1, 2, 255, 254}), result, {.op = ReduceOp::mean});
  EXPECT_EQ(queue().download<float>(result)[0], 128.0F);

  const Array spectrum = square(Type::c32);
  fft(queue(), values, spectrum, {.axes = {0, 1}});
  EXPECT_EQ(queue().download<std::complex<float>>(spectrum),
            (std::vector<std::complex<float>>{10, -2, -4, 0}));

  const Array counts{device(), Type::i64, {2}};
  hypot(queue(), values, 4, product);
  histogram(queue(), product, counts, {.range = {{4, 6}}});
  EXPECT_EQ(queue().download<std::int64_t>(counts), (std::vector<std::int64_t>{2, 2}));

  random_normal(queue(), result);
  EXPECT_EQ(queue().download<float>(result)[0], 0.9911377F);
}

TEST_P(WithoutF64, IsProbedForTheOtherRates) {
  const DeviceProfile profile = probe(device(), {.groups = {"rate"}, .seconds = 0.01});
  EXPECT_TRUE(profile.find("rate.f32"));
  EXPECT_FALSE(profile.find("rate.f64"));
  EXPECT_EQ(profile.omissions.at(0).name, "rate.f64");
}

}  // namespace
}  // namespace troika::test
