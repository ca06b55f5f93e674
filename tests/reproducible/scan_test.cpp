// A scan keeps its order with or without the option, and tests/kernels/scan holds every shape and view to it.
#include "reference/scan.hpp"

#include "tests/reproducible/fixture.hpp"

namespace troika::test {
namespace {

struct Case {
  Shape shape;
  ScanOptions options{};
  Arrangement input{};
};

const std::vector<Case> cases{
    {.shape = {70'001}, .options = {.reproducible = true}, .input = {.offset = 1}},
    {.shape = {37, 300}, .options = {.exclusive = true, .axis = 1, .reproducible = true}},
    {.shape = {300, 37}, .options = {.axis = 0, .reproducible = true}},
};

template <typename Real>
std::vector<Real> stated(const Case& test, const Numbers& values) {
  const Numbers sums = reference::scan_in_order(type_of<Real>, test.shape, values, test.options);
  return {sums.begin(), sums.end()};
}

class ReproducibleScan : public ReproducibleTest {
 protected:
  template <typename Real>
  void expect_stated(const Case& test, Values kind) const {
    const Numbers values = as_numbers(make_values<Real>(test.shape.size(), 1, kind));
    const std::vector<Real> expected = stated<Real>(test, values);
    const Placed input{queue(), type_of<Real>, test.shape, values, test.input};
    const Placed output{queue(), type_of<Real>, test.shape};
    for_each_setting([&](const Queue& queue) {
      output.poison();
      scan(queue, input, output, test.options);
      EXPECT_TRUE(has_bits(output, expected));
    });

    std::vector<Placed> outputs;
    for_each_host_mode([&] {
      scan(queue(), input, outputs.emplace_back(queue(), type_of<Real>, test.shape), test.options);
      queue().finish();
    });
    for (const Placed& in_odd_mode : outputs) EXPECT_TRUE(has_bits(in_odd_mode, expected));
  }
};

template <typename Real>
std::uint64_t hash_of_sums() {
  const std::vector<Real> sums =
      stated<Real>(cases[0], as_numbers(make_values<Real>(cases[0].shape.size(), 1)));
  return hash_of(std::as_bytes(std::span{sums}));
}

TEST(ReproducibleScanOrder, NeverChanges) {
  EXPECT_EQ(hash_of_sums<float>(), 0x1652CBCD685A8AB1U);
  EXPECT_EQ(hash_of_sums<double>(), 0xF47942F0FA330EB2U);
}

TEST_P(ReproducibleScan, HasTheStatedBitsInEverySettingAndMode) {
  for (const Case& test : cases) {
    for (const Values kind : {Values::plain, Values::tiny, Values::special}) {
      expect_stated<float>(test, kind);
      if (device().info().has_f64 && !is_imitated_gpu()) expect_stated<double>(test, kind);
    }
  }
}

TROIKA_ON_EVERY_DEVICE(ReproducibleScan);

}  // namespace
}  // namespace troika::test
