// --backend with a list of devices.
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

class CommandOnGroup : public DeviceTest {};
TROIKA_ON_EVERY_DEVICE(CommandOnGroup);

TEST_P(CommandOnGroup, SharesFourOperations) {
  const Folder folder;
  put_floats(folder, "a.npy", {2, 2}, {1, 2, 3, 4});
  folder.put("twice.txt", "0 0\n0 2\n");
  const auto run = [&](const std::string& arguments) {
    return run_troika(
        folder, arguments + " --backend " + GetParam() + (device().backend() == Backend::cpu ? "," : ",cpu"));
  };
  const auto result = [&] { return io::read_file(folder.path("c.npy")).array; };
  EXPECT_TRUE(prints(run("reduce a.npy --op sum"), "10\n"));
  ASSERT_TRUE(prints(run("matmul a.npy a.npy -o c.npy"), ""));
  EXPECT_TRUE(same(result(), array_of<float>({2, 2}, {7, 10, 15, 22})));
  ASSERT_TRUE(prints(run("fft a.npy -o c.npy"), ""));
  EXPECT_TRUE(same(result(), array_of<std::complex<float>>({2, 2}, {3, -1, 7, -1})));
  ASSERT_TRUE(prints(run("convolve a.npy --filter twice.txt -o c.npy"), ""));
  EXPECT_TRUE(same(result(), array_of<float>({2, 2}, {2, 4, 6, 8})));
}

TEST(CommandWithList, NamesItsFault) {
  const Folder folder;
  put_floats(folder, "a.npy", {2}, {1, 2});
  EXPECT_TRUE(fails(run_troika(folder, "sort a.npy -b cpu,"), 2, "only matmul, reduce, fft and convolve"));
  EXPECT_TRUE(fails(run_troika(folder, "reduce a.npy --op sum -b cpu,cpu"), 2, "listed twice"));
  EXPECT_TRUE(fails(run_troika(folder, "reduce a.npy --op sum -b cpu,abacus"), 2, "abacus"));
}

}  // namespace
}  // namespace troika::test
