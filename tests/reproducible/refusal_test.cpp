// A device that lacks the arithmetic refuses the reproducible mode in every operation, and does the rest.
#include <functional>
#include <map>

#include "tests/support/devices.hpp"
#include "tests/support/errors.hpp"
#include "troika/reproducible.hpp"
#include "troika/troika.hpp"

namespace troika::test {
namespace {

class LesserDevice : public DeviceTest {
 protected:
  void SetUp() override {
    DeviceTest::SetUp();
    if (IsSkipped() || HasFailure()) return;
    if (can_reproduce(device().info())) {
      GTEST_SKIP() << "this device lacks nothing; set TROIKA_OPENCL_FMA=off or TROIKA_OPENCL_DENORMALS=off";
    }
  }
};
TROIKA_ON_BACKEND(LesserDevice, Backend::opencl);

TEST_P(LesserDevice, RefusesEveryOperationAndNamesWhatItLacks) {
  const DeviceInfo& info = device().info();
  const char* lack = !info.has_fma ? "fused multiply-add" : !info.has_denormals ? "denormal" : "division";
  // Whether a call is refused must not depend on the size of its arrays.
  for (const int rows : {0, 4}) {
    const Array x{device(), Type::f32, {rows, 4}};
    const Array y{device(), Type::f32, {rows, 4}};
    const Array square{device(), Type::f32, {4, 4}};
    const Array z{device(), Type::c32, {rows, 4}};
    const Array response{device(), Type::c32, {4}};
    const Array one{device(), Type::f32, {}};
    const std::map<std::string, std::function<void()>> calls{
        {"matmul", [&] { matmul(queue(), x, square, y, {.reproducible = true}); }},
        {"reduce", [&] { reduce(queue(), x, one, {.reproducible = true}); }},
        {"dot", [&] { dot(queue(), x, x, one, {.reproducible = true}); }},
        {"convolve", [&] { convolve(queue(), x, Filter::box(3), y, {.reproducible = true}); }},
        {"scan", [&] { scan(queue(), x, y, {.reproducible = true}); }},
        {"fft", [&] { fft(queue(), z, z, {.reproducible = true}); }},
        {"FftPlan",
         [&] { static_cast<void>(FftPlan{device(), Type::c32, z.shape(), {.reproducible = true}}); }},
        {"spectral_filter", [&] { spectral_filter(queue(), z, response, z, {.reproducible = true}); }}};
    for (const auto& [name, call] : calls) {
      EXPECT_TRUE(throws(ErrorCode::unsupported, lack, call)) << name << " of " << rows << " rows";
    }
  }
}

TEST_P(LesserDevice, ComputesWithoutTheOption) {
  const Array values = queue().upload(std::vector<float>{1, 2, 3, 4}, {4});
  scan(queue(), values, values);
  EXPECT_EQ(queue().download<float>(values), (std::vector<float>{1, 3, 6, 10}));
}

}  // namespace
}  // namespace troika::test
