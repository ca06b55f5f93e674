#include <clocale>
#include <complex>
#include <locale>

#include "tests/runtime/support/child.hpp"
#include "tests/runtime/support/fixture.hpp"
#include "troika/convolve.hpp"
#include "troika/fft.hpp"

namespace troika::test {
namespace {

class DecimalComma : public RuntimeTest {};
TROIKA_ON_EVERY_DEVICE(DecimalComma);

TEST_P(DecimalComma, ChangesNoKernelAndNoMessage) {
  std::locale german;
  try {
    german = std::locale{"de_DE.UTF-8"};
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
  }
  if (!in_child()) {
    const ScopedVariable empty_cache{"TROIKA_CACHE_DIR", folder().string()};
    return Child{}.expect_success();
  }
  std::locale::global(german);
  ASSERT_STREQ(std::localeconv()->decimal_point, ",");

  using Values = std::vector<std::complex<float>>;
  const Queue own{open_device(GetParam())};
  const Array signal = own.upload(Values{0.5F, 1.5F});
  fft(own, signal, signal);
  EXPECT_EQ(own.download<std::complex<float>>(signal), (Values{2, -1}));

  const Array image = own.upload(std::vector{3.0F}, {1, 1});
  convolve(own, image, Filter{{0.5, 1.5, 0.25}, {1, 3}}, image,
           {.border = Border::constant, .border_value = 2.5});
  EXPECT_EQ(own.download<float>(image)[0], 6.375F);

  EXPECT_TRUE(refuses("(12345,)", [&] { return image.reshaped({12345}); }));
}

}  // namespace
}  // namespace troika::test
