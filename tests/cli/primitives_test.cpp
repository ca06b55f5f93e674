// troika scan, sort and random.
#include <cmath>

#include "reference/philox.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

class CommandPrimitives : public testing::Test {
 protected:
  CommandPrimitives() {
    put_floats(folder, "a.npy", {2, 3}, {3, 1, 3, -0.5, NAN, 2});
    folder.put("i.npy", npy_file("<i4", {2}, bytes_of<int>({INT32_MAX, 1})));
    folder.put("b.npy", npy_file("|u1", {2, 2}, bytes_of<std::uint8_t>({200, 100, 7, 255})));
    folder.put("h.npy", npy_file("<f2", {2}, bytes_of<std::uint16_t>({0x7BFF, 0x7800})));  // 65504 and 32768
    folder.put("c.npy", npy_file("<c8", {1}, bytes_of<float>({1, 2})));
  }

  Outcome run(const std::string& arguments) const {
    return run_troika(folder, arguments, "TROIKA_BACKEND=cpu");
  }

  /// What the command writes.
  io::HostArray result_of(const std::string& arguments) const {
    EXPECT_TRUE(prints(run(arguments + " -o y.npy"), ""));
    return io::read_file(folder.path("y.npy")).array;
  }

  template <typename T>
  testing::AssertionResult draws(const std::string& arguments, const reference::Draw& draw,
                                 int offset = 0) const {
    std::vector<T> values(6);
    for (int i = 0; i < 6; ++i) values[i] = static_cast<T>(reference::drawn(draw, offset + i));
    return same(result_of("random --shape 2x3 " + arguments), array_of<T>({2, 3}, values));
  }

  Folder folder;
};

class CompilingOnOpenCl : public DeviceTest {};
TROIKA_ON_BACKEND(CompilingOnOpenCl, Backend::opencl);

TEST_P(CompilingOnOpenCl, PrintsNothing) {
  const Folder folder;
  put_floats(folder, "x.npy", {2}, {1, 2});
  const Outcome outcome =
      run_troika(folder, "scan x.npy -b " + GetParam(), "POCL_KERNEL_CACHE=0 TROIKA_CACHE_MIB=0");
  EXPECT_TRUE(prints(outcome, "1\n3\n"));
  EXPECT_EQ(outcome.err, "");
}

TEST_F(CommandPrimitives, ScanFollowsCumsum) {
  EXPECT_TRUE(prints(run("scan a.npy"), "3\n4\n7\n6.5\nnan\nnan\n"));
  EXPECT_TRUE(prints(run("scan a.npy --exclusive --axis -1"), "0 3 4\n0 -0.5 nan\n"));
  EXPECT_TRUE(same(result_of("scan b.npy --axis 0"), array_of<std::uint64_t>({2, 2}, {200, 100, 207, 355})));
  EXPECT_TRUE(prints(run("scan i.npy"), "2147483647\n2147483648\n"));
  EXPECT_TRUE(prints(run("scan i.npy --type i32"), "2147483647\n-2147483648\n"));
  EXPECT_TRUE(prints(run("scan h.npy"), "65504\n98272\n"));
}

TEST_F(CommandPrimitives, SortIsStableAndKeepsTheType) {
  EXPECT_TRUE(prints(run("sort a.npy"), "1 3 3\n-0.5 2 nan\n"));
  EXPECT_TRUE(same(result_of("sort a.npy --descending --indices"),
                   array_of<std::int64_t>({2, 3}, {0, 2, 1, 2, 0, 1})));
  EXPECT_TRUE(same(result_of("sort b.npy --axis 0"), array_of<std::uint8_t>({2, 2}, {7, 100, 200, 255})));
  EXPECT_TRUE(same(result_of("sort i.npy --type f64"), array_of<double>({2}, {1, INT32_MAX})));
  EXPECT_TRUE(prints(run("sort h.npy"), "32768\n65504\n"));
}

TEST_F(CommandPrimitives, EmptyArraysStayEmpty) {
  put_floats(folder, "e.npy", {0}, {});
  for (const char* arguments : {"scan e.npy", "sort e.npy", "random --shape 0"}) {
    EXPECT_TRUE(prints(run(std::string{arguments} + " -b auto -o y.npy"), ""));
    EXPECT_EQ(io::read_file(folder.path("y.npy")).array.shape(), Shape{0});
  }
}

TEST_F(CommandPrimitives, RandomTakesEveryOption) {
  using enum Distribution;
  EXPECT_TRUE(draws<float>("--seed 18446744073709551615", {uniform, Type::f32, UINT64_MAX}));
  EXPECT_TRUE(
      draws<double>("--type f64 --low -2.5 --high 4 --offset 7", {uniform, Type::f64, 0, -2.5, 4}, 7));
  EXPECT_TRUE(draws<float>("--normal --seed 3", {normal, Type::f32, 3}));
  EXPECT_TRUE(draws<float>("--normal --mean 5 --deviation 0.5", {normal, Type::f32, 0, 5, 0.5}));
  EXPECT_TRUE(draws<std::uint16_t>("--type u16 --seed 3", {bits, Type::u16, 3}));
  EXPECT_TRUE(draws<int>("--type i32 --low -1 --high 7", {integers, Type::i32, 0, -1, 7}));
}

TEST_F(CommandPrimitives, BadUsageIsStatusTwo) {
  for (const auto& [arguments, words] : {std::pair{"scan c.npy", "complex"},
                                         {"sort c.npy --type f32", "complex"},
                                         {"scan a.npy --axis 2", "no axis 2"},
                                         {"sort a.npy --axis -3", "no axis -3"},
                                         {"sort a.npy --type f16", "--type must be one of"},
                                         {"random", "--shape is required"},
                                         {"random --shape 3x", "whole number"},
                                         {"random --shape 3x-1", "negative"},
                                         {"random --shape 5000", "name a file"},
                                         {"random --shape 3 --seed -1", "--seed"},
                                         {"random --shape 3 --mean 1", "--normal"},
                                         {"random --shape 3 --normal --type i32", "f32 or f64"},
                                         {"random --shape 3 --type u8 --low 1", "needs --high"},
                                         {"random --shape 3 --type u8 --high 257", "0 to 255"},
                                         {"random --shape 3 --low 1", "below high"}}) {
    EXPECT_TRUE(fails(run(arguments), 2, words)) << arguments;
  }
}

using PrimitivesOnDevice = DeviceTest;
TROIKA_ON_EVERY_DEVICE(PrimitivesOnDevice);

TEST_P(PrimitivesOnDevice, FeedEachOther) {
  const Folder folder;
  const auto run = [&](const std::string& arguments) {
    return run_troika(folder, arguments + " -b " + GetParam());
  };
  ASSERT_TRUE(prints(run("random --shape 4 --type i32 --high 100 -o x.npy"), ""));
  ASSERT_TRUE(prints(run("sort x.npy -o y.npy"), ""));
  EXPECT_TRUE(prints(run("scan y.npy"), "3\n39\n99\n187\n"));
}

}  // namespace
}  // namespace troika::test
