// That `reproducible` reaches every operation: a device that lacks the arithmetic then refuses.
#include "troika/reproducible.hpp"

#include <complex>

#include "tests/c/support.hpp"

namespace troika::test {
namespace {

class CLesserDevice : public CDeviceTest {
 protected:
  template <typename Options, typename Function, typename... Args>
  void expect_refused(troika_status (*init)(Options*, size_t), Function function, Args... arguments) {
    Options options = defaults(init);
    EXPECT_EQ(options.reproducible, 0);
    options.reproducible = 1;
    EXPECT_TRUE(
        returned(function(c_queue, arguments..., &options), TROIKA_ERROR_UNSUPPORTED, "reproducible"));
  }
};
TROIKA_ON_BACKEND(CLesserDevice, Backend::opencl);

TEST_P(CLesserDevice, RefusesEveryOperation) {
  if (can_reproduce(device().info())) GTEST_SKIP() << "this device lacks nothing; set TROIKA_OPENCL_FMA=off";
  const troika_array* x = upload(Floats(4), {2, 2});
  const troika_array* y = upload(Floats(4), {2, 2});
  const troika_array* one = upload(Floats(1), {});
  const troika_array* z = upload(std::vector<std::complex<float>>(4), {4});
  const troika_array* response = upload(std::vector<std::complex<float>>(4), {4});
  expect_refused(troika_matmul_options_init, troika_matmul, x, x, y);
  expect_refused(troika_reduce_options_init, troika_reduce, x, one);
  expect_refused(troika_dot_options_init, troika_dot, x, x, one);
  expect_refused(troika_scan_options_init, troika_scan, x, y);
  expect_refused(troika_fft_options_init, troika_fft, z, z);
  expect_refused(troika_spectral_filter_options_init, troika_spectral_filter, z, response, z);
  expect_refused(troika_convolve_options_init, troika_convolve, x,
                 make(troika_filter_release, troika_filter_box, 3), y);
}

}  // namespace
}  // namespace troika::test
