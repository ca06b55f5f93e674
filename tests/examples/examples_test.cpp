// Each example checks its own result, and says so.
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
  for (const char* name : {"matmul", "nbody", "pipeline", "sort", "c"}) {
    const Outcome outcome = run_example(name, "abacus");
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_NE(outcome.err.find("abacus"), std::string::npos) << outcome.err;
  }
}

}  // namespace
}  // namespace troika::test
