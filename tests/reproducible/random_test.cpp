// Random numbers need no option to be reproducible. tests/kernels/random checks the rest.
#include "troika/random.hpp"

#include "reference/philox.hpp"
#include "tests/reproducible/fixture.hpp"

namespace troika::test {
namespace {

class ReproducibleRandom : public ReproducibleTest {
 protected:
  template <typename Real>
  void expect_bits(Distribution distribution, double first, double second) const {
    constexpr std::uint64_t seed = 3;
    std::vector<Real> expected(1001);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      expected[i] =
          static_cast<Real>(reference::drawn({distribution, type_of<Real>, seed, first, second}, i));
    }
    const Placed output{queue(), type_of<Real>, {expected.size()}};
    const auto fill = [&](const Queue& on) {
      if (distribution == Distribution::normal) return random_normal(on, output, {seed, 0, first, second});
      random_uniform(on, output, {seed, 0, first, second});
    };
    for_each_setting([&](const Queue& on) {
      output.poison();
      fill(on);
      EXPECT_TRUE(has_bits(output, expected));
    });
    std::vector<Placed::Contents> results;
    const Placed::Contents right = output.contents();
    for_each_host_mode([&] {
      output.poison();
      fill(queue());
      results.push_back(output.contents());
    });
    for (const Placed::Contents& result : results) EXPECT_TRUE(result.bytes == right.bytes);
  }
};
TROIKA_ON_EVERY_DEVICE(ReproducibleRandom);

TEST_P(ReproducibleRandom, HasTheSameBitsInEveryHostMode) {
  for (const Distribution distribution : {Distribution::uniform, Distribution::normal}) {
    expect_bits<float>(distribution, -0.1, 3.3);
    expect_bits<float>(distribution, 1e-40, 3e-39);
    if (!device().info().has_f64) continue;
    expect_bits<double>(distribution, -0.1, 3.3);
    expect_bits<double>(distribution, 1e-310, 3e-309);
  }
}

}  // namespace
}  // namespace troika::test
