// The types, batches and precisions of `troika matmul`.
#include <complex>

#include "tests/cli/command.hpp"

namespace troika::test {
namespace {

class CommandMatmul : public testing::Test {
 protected:
  /// Each file holds a vector of one number, and is named for its type.
  CommandMatmul() {
    folder.put("u8.npy", npy_file("|u1", {1}, bytes_of<std::uint8_t>({3})));
    folder.put("i16.npy", npy_file("<i2", {1}, bytes_of<std::int16_t>({3})));
    folder.put("i32.npy", npy_file("<i4", {1}, bytes_of<std::int32_t>({16777217})));
    folder.put("f16.npy", npy_file("<f2", {1}, bytes_of<std::uint16_t>({0x3C01})));  // 1 + 2^-10
    folder.put("f32.npy", npy_file("<f4", {1}, bytes_of<float>({0.1F})));
    folder.put("f64.npy", npy_file("<f8", {1}, bytes_of<double>({0.1})));
    folder.put("c32.npy", npy_file("<c8", {1}, bytes_of<float>({1, 2})));
    folder.put("c64.npy", npy_file("<c16", {1}, bytes_of<double>({0.1, -2})));
  }

  Outcome run(const std::string& arguments) const { return run_troika(folder, "matmul -b cpu " + arguments); }

  io::HostArray product(const std::string& arguments) const {
    EXPECT_TRUE(prints(run(arguments + " -o out.npy"), "")) << arguments;
    return io::read_file(folder.path("out.npy")).array;
  }

  Folder folder;
};

TEST_F(CommandMatmul, RealInputsPromoteAsInNumPy) {
  EXPECT_EQ(product("f16.npy f16.npy").type(), Type::f16);
  EXPECT_EQ(product("u8.npy f16.npy").type(), Type::f16);
  EXPECT_EQ(product("f16.npy i16.npy").type(), Type::f32);
  EXPECT_EQ(product("f16.npy f32.npy").type(), Type::f32);
  EXPECT_EQ(product("i32.npy f32.npy").type(), Type::f64);
  EXPECT_TRUE(same(product("f32.npy f64.npy"), array_of<double>({}, {double{0.1F} * 0.1})));
  EXPECT_TRUE(prints(run("f64.npy u8.npy"), "0.30000000000000004\n"));
}

TEST_F(CommandMatmul, ComplexInputsStayComplex) {
  EXPECT_TRUE(
      same(product("c32.npy f16.npy"), array_of<std::complex<float>>({}, {{1 + 0x1p-10F, 2 + 0x1p-9F}})));
  EXPECT_EQ(product("f64.npy c32.npy").type(), Type::c64);
  EXPECT_EQ(product("c64.npy c64.npy --type f32").type(), Type::c32);
  EXPECT_EQ(product("f32.npy f32.npy --type c64").type(), Type::c64);
  EXPECT_TRUE(prints(run("c64.npy u8.npy"), "0.30000000000000004-6j\n"));
  EXPECT_TRUE(fails(run("f32.npy c32.npy --type bf16"), 2, "'c32.npy' holds complex numbers"));
}

TEST_F(CommandMatmul, IntegersBecomeF64AndAreRoundedOnlyWhenAsked) {
  EXPECT_TRUE(same(product("u8.npy i32.npy"), array_of<double>({}, {3 * 16777217.0})));
  folder.put("odd.npy", npy_file("<i8", {1}, bytes_of<std::int64_t>({9007199254740993})));
  EXPECT_TRUE(
      fails(run("u8.npy odd.npy"), 2, "9007199254740993, which f64 cannot hold exactly; add --type f64"));
  EXPECT_TRUE(prints(run("u8.npy odd.npy --type f64"), "2.7021597764222976e+16\n"));
  EXPECT_TRUE(prints(run("u8.npy i32.npy --type f32"), "50331648\n"));
}

TEST_F(CommandMatmul, HalvesRoundTheirSumsUnlessTheOutputIsF32) {
  EXPECT_TRUE(prints(run("f16.npy f16.npy"), "1.0019531\n"));
  EXPECT_TRUE(
      same(product("f16.npy f16.npy --output-type f32"), array_of<float>({}, {1 + 0x1p-9F + 0x1p-20F})));
  // 0.1 is 205 / 2048 in bf16, and three times that is nearest to 154 / 512.
  EXPECT_TRUE(same(product("f64.npy u8.npy --type bf16"), array_of<float>({}, {154.0F / 512})));
  EXPECT_TRUE(
      same(product("f64.npy u8.npy --type bf16 --output-type f32"), array_of<float>({}, {615.0F / 2048})));
}

TEST_F(CommandMatmul, BatchesBroadcast) {
  put_floats(folder, "a.npy", {2, 1, 1, 2}, {1, 2, 3, 4});
  put_floats(folder, "b.npy", {3, 2, 1}, {1, 0, 0, 1, 10, 1});
  EXPECT_TRUE(same(product("a.npy b.npy"), array_of<float>({2, 3, 1, 1}, {1, 2, 12, 3, 4, 34})));
}

TEST_F(CommandMatmul, APrecisionThatDoesNotApplyGetsANote) {
  const Outcome lacking = run("f32.npy u8.npy --precision tf32");
  EXPECT_TRUE(prints(lacking, "0.3\n"));
  EXPECT_EQ(lacking.err, "troika: cpu:0 has no tf32 precision, so the product is in full f32\n");
  EXPECT_EQ(run("u8.npy u8.npy --precision split").err,
            "troika: --precision split is for f32 and c32, so it does nothing for f64\n");
  EXPECT_EQ(run("f32.npy f32.npy --precision full").err, "");
}

TEST_F(CommandMatmul, BadOptionsAreStatusTwo) {
  EXPECT_TRUE(fails(run("f32.npy f32.npy --type i32"), 2, "f16, bf16, f32, f64, c32, c64"));
  EXPECT_TRUE(fails(run("f32.npy f32.npy --precision half"), 2, "full, tf32, split"));
  EXPECT_TRUE(fails(run("f64.npy f64.npy --output-type f32"), 2, "the product of f64 matrices is f64;"));
}

}  // namespace
}  // namespace troika::test
