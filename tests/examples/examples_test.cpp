// Each example checks its own result, and says so.
#include <algorithm>
#include <cmath>
#include <sstream>

#include "reference/convolve.hpp"
#include "reference/histogram.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

Outcome run_example(const std::string& name, const std::string& device) {
  return run_program("troika-example-" + name, Folder{}, device);
}

class Example : public DeviceTest {
 protected:
  [[nodiscard]] testing::AssertionResult says(const std::string& name, const std::string& words) const {
    const std::string& id = device().info().id;
    return prints(run_example(name, id), id + ": " + words + ": right\n");
  }
};
TROIKA_ON_EVERY_DEVICE(Example);

TEST_P(Example, Matmul) { EXPECT_TRUE(says("matmul", "2 a a^T = [[28, 64], [64, 154]]")); }
TEST_P(Example, NBody) { EXPECT_TRUE(says("nbody", "1000 of 1000 bodies in place")); }
TEST_P(Example, Pipeline) { EXPECT_TRUE(says("pipeline", "12 of 12 frames blurred")); }
TEST_P(Example, PlainC) { EXPECT_TRUE(says("c", "the sum of 2 a a^T is 310")); }
TEST_P(Example, Sort) { EXPECT_TRUE(says("sort", "32000000 integers in order, with the median 2148030757")); }
TEST_P(Example, PhaseCorrelation) {
  EXPECT_TRUE(says("phase-correlation", "the camera moved by (37, -112)"));
}
TEST_P(Example, PowerIteration) {
  EXPECT_TRUE(says("power-iteration", "the greatest eigenvalue is 1.015e+05"));
}
TEST_P(Example, Rotate) { EXPECT_TRUE(says("rotate", "turned by 30 degrees to within 1.5 levels")); }
TEST_P(Example, Group) {
  EXPECT_TRUE(prints(run_example("group", device().info().id),
                     device().info().id + " did 100%, and the product is: right\n"));
}
TEST_P(Example, EdgesOfAStep) {
  EXPECT_TRUE(says("edges", "19200 plain pixels, and edges from weak to strong 200 200 200 200"));
}

/// What the example counts, in extended precision.
reference::Numbers edge_counts(const io::HostArray& photo) {
  const Shape shape{photo.shape()[0], photo.shape()[1]};
  reference::Numbers grey(shape.size());
  for (std::size_t i = 0; i < photo.bytes().size(); ++i)
    grey[i / 3] += static_cast<int>(photo.bytes()[i]) / 3.0L;
  const auto filtered = [&](const reference::Numbers& image, const Filter& filter) {
    reference::Numbers result;
    for (const reference::Sum& sum : reference::convolve(image, shape, filter, {}))
      result.push_back(sum.value);
    return result;
  };
  const reference::Numbers blurred = filtered(grey, Filter::gaussian(2));
  reference::Numbers strength = filtered(blurred, Filter::sobel_x());
  std::ranges::transform(strength, filtered(blurred, Filter::sobel_y()), strength.begin(),
                         [](long double x, long double y) { return std::hypot(x, y); });
  return reference::histogram(
      strength,
      reference::equal_edges(Type::f64, 0, static_cast<double>(std::ranges::max(strength)) * (1 + 1e-15), 5));
}

TEST_P(Example, EdgesOfAPhotograph) {
  TROIKA_SKIP_WITHOUT_DATA();
  const Folder folder;
  const io::HostArray photo = io::read_file(data_folder() + "photos/coffee.png").array;
  folder.put("coffee.ppm", "P6 600 400 255\n" + bytes_of(photo));
  const Outcome outcome = run_program("troika-example-edges", folder, device().info().id + " coffee.ppm");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  std::vector<double> counts;
  std::istringstream words{outcome.out};
  for (std::string word; words >> word;) {
    if (std::isdigit(word[0]) != 0) counts.push_back(std::stod(word));
  }
  const reference::Numbers expected = edge_counts(photo);
  ASSERT_EQ(counts.size(), expected.size()) << outcome.out;
  // A pixel or two may lie within rounding of a bin's edge.
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
    EXPECT_NEAR(counts[bin], static_cast<double>(expected[bin]), 2);
}

TEST_P(Example, Compare) {
  const Folder folder;
  const Outcome outcome = run_program("troika-example-compare", folder, "page.html " + device().info().id);
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_NE(outcome.out.find("horner 1000000\n  " + device().info().id), std::string::npos) << outcome.out;
  EXPECT_NE(folder.get("page.html").find("Roofline of " + device().info().id), std::string::npos);
}

class CudaExample : public Example {};
TROIKA_ON_BACKEND(CudaExample, Backend::cuda);

TEST_P(CudaExample, LendsItsStream) { EXPECT_TRUE(says("cuda-stream", "4096 of 4096 bins as expected")); }

TEST(Examples, NameADeviceThatIsNotThere) {
  for (const char* name : {"matmul", "nbody", "pipeline", "sort", "c", "edges", "phase-correlation",
                           "power-iteration", "rotate"}) {
    const Outcome outcome = run_example(name, "abacus");
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_NE(outcome.err.find("abacus"), std::string::npos) << outcome.err;
  }
}

}  // namespace
}  // namespace troika::test
