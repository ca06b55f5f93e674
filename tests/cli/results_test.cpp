// What the command makes of its files and options. None of it depends on the device, so it runs on the CPU.
#include <clocale>
#include <cmath>
#include <limits>

#include "reference/convolve.hpp"
#include "tests/cli/command.hpp"

namespace troika::test {
namespace {

class CommandResult : public testing::Test {
 protected:
  Outcome run(const std::string& arguments, const std::string& before = "") const {
    return run_troika(folder, arguments + " --backend cpu", before);
  }
  io::HostArray read(const std::string& name) const { return io::read_file(folder.path(name)).array; }

  Folder folder;
};

TEST_F(CommandResult, RowSumsAreTheSameInEveryLayoutOfNpy) {
  const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }";
  const std::string rows = bytes_of<float>({1, 2, 3, 4, 5, 6});
  put_floats(folder, "ones.npy", {3}, {1, 1, 1});
  for (const std::string& file :
       {npy_file("{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }",
                 bytes_of<float>({1, 4, 2, 5, 3, 6})),
        npy_file(header, rows, 2), npy_file(header + std::string(320 - header.size(), ' '), rows),
        npy_file("<i8", {2, 3}, bytes_of<std::int64_t>({1, 2, 3, 4, 5, 6})),
        npy_file("<f2", {2, 3}, bytes_of<std::uint16_t>({0x3C00, 0x4000, 0x4200, 0x4400, 0x4500, 0x4600}))}) {
    folder.put("a.npy", file);
    EXPECT_TRUE(prints(run("matmul a.npy ones.npy"), "6\n15\n"));
  }
}

TEST_F(CommandResult, PrintedNumbersReadBackExactly) {
  using Limits = std::numeric_limits<float>;
  put_floats(folder, "one.npy", {1, 1}, {1});
  put_floats(folder, "x.npy", {1, 8},
             {0.1F, 1 / 3.0F, 1e6F, 16777218.0F, Limits::max(), Limits::min(), -INFINITY, -NAN});
  EXPECT_TRUE(prints(run("matmul one.npy x.npy"),
                     "0.1 0.33333334 1000000 16777218 3.4028235e+38 1.1754944e-38 -inf nan\n"));
}

TEST_F(CommandResult, ReducePrintsOrWritesOneNumber) {
  put_floats(folder, "x.npy", {2, 2}, {3, -1.5, 8, 2});
  EXPECT_TRUE(prints(run("reduce x.npy --op min"), "-1.5\n"));
  EXPECT_TRUE(prints(run("reduce x.npy --op max"), "8\n"));
  ASSERT_TRUE(prints(run("reduce x.npy --op sum -o Sum.NPY"), ""));
  EXPECT_TRUE(same(read("Sum.NPY"), array_of<float>({}, {11.5})));
}

TEST_F(CommandResult, ReduceHasEveryOperationAndAxis) {
  folder.put("x.npy", npy_file("<i2", {2, 3}, bytes_of<std::int16_t>({2, -3, 6, 8, 4, -1})));
  EXPECT_TRUE(prints(run("reduce x.npy --op mean --axis 0"), "5\n0.5\n2.5\n"));
  EXPECT_TRUE(prints(run("reduce x.npy --op var --axis 0"), "9\n12.25\n12.25\n"));
  EXPECT_TRUE(prints(run("reduce x.npy --op var --axis 0 --ddof 1"), "18\n24.5\n24.5\n"));
  EXPECT_TRUE(prints(run("reduce x.npy --op norm --axis -1"), "7\n9\n"));
  EXPECT_TRUE(prints(run("reduce x.npy --op argmax"), "3\n"));
  ASSERT_TRUE(prints(run("reduce x.npy --op argmin --axis 1 -o y.npy"), ""));
  EXPECT_TRUE(same(read("y.npy"), array_of<std::int64_t>({2}, {1, 2})));
  ASSERT_TRUE(prints(run("reduce x.npy --op min --axis 1 -o y.npy"), ""));
  EXPECT_TRUE(same(read("y.npy"), array_of<std::int16_t>({2}, {-3, -1})));
}

TEST_F(CommandResult, ReduceLosesNoDigits) {
  folder.put("i64.npy", npy_file("<i8", {2}, bytes_of<std::int64_t>({INT64_MIN + 3, -2})));
  folder.put("u64.npy", npy_file("<u8", {2}, bytes_of<std::uint64_t>({UINT64_MAX - 3, 2})));
  folder.put("f64.npy", npy_file("<f8", {2}, bytes_of<double>({0.1, 0.2})));
  folder.put("f16.npy", npy_file("<f2", {2}, bytes_of<std::uint16_t>({0x7BFF, 0x7BFF})));
  EXPECT_TRUE(prints(run("reduce i64.npy --op sum"), "-9223372036854775807\n"));
  EXPECT_TRUE(prints(run("reduce u64.npy --op sum"), "18446744073709551614\n"));
  EXPECT_TRUE(prints(run("reduce f64.npy --op sum"), "0.30000000000000004\n"));
  EXPECT_TRUE(prints(run("reduce f16.npy --op sum"), "131008\n"));
  EXPECT_TRUE(fails(run("reduce i64.npy u64.npy --op dot"), 2, "--type f64"));
}

TEST_F(CommandResult, DotWidensItsInputsToOneType) {
  folder.put("u8.npy", npy_file("|u1", {2}, bytes_of<std::uint8_t>({255, 1})));
  folder.put("i64.npy", npy_file("<i8", {2}, bytes_of<std::int64_t>({-1, 9007199254741248})));
  folder.put("c32.npy", npy_file("<c8", {2}, bytes_of<float>({0, 1, 2, 3})));
  put_floats(folder, "x.npy", {2, 2}, {1, 2, 3, 4});
  EXPECT_TRUE(prints(run("reduce u8.npy i64.npy --op dot"), "9007199254740993\n"));
  EXPECT_TRUE(prints(run("reduce c32.npy u8.npy --op dot"), "2+258j\n"));
  EXPECT_TRUE(prints(run("reduce c32.npy u8.npy --op dot --conjugate"), "2-258j\n"));
  EXPECT_TRUE(prints(run("reduce x.npy x.npy --op dot --axis 0"), "10\n20\n"));
}

TEST_F(CommandResult, EverySubcommandTakesTablesAndSounds) {
  folder.put("a.CSV", "x;y\r\n1,5;2\r\n3;4\r\n");
  folder.put("v.txt", "1\n10\n");
  folder.put("a.wav", wav_file({.channels = 2}, bytes_of<std::int16_t>({16384, -32768, 8192, 0})));
  const Outcome product = run("matmul a.CSV v.txt -o y.npy");
  EXPECT_EQ(product.err,
            "troika: in 'a.CSV', line 1 ('x;y') is taken for a heading, with 2 row(s) of 2 below it\n");
  EXPECT_TRUE(same(read("y.npy"), array_of<double>({2}, {21.5, 43})));
  EXPECT_TRUE(prints(run("reduce a.wav --op sum --axis 0"), "0.75\n-1\n"));
  EXPECT_TRUE(prints(run("convolve a.wav --filter v.txt --border constant"), "5.25 -10\n2.5 0\n"));
}

TEST_F(CommandResult, EmptyArraysWork) {
  put_floats(folder, "a.npy", {2, 0}, {});
  put_floats(folder, "b.npy", {0, 3}, {});
  EXPECT_TRUE(prints(run("matmul a.npy b.npy"), "0 0 0\n0 0 0\n"));
  EXPECT_TRUE(prints(run("reduce a.npy --op sum"), "0\n"));
  EXPECT_TRUE(prints(run("convolve a.npy --filter sharpen"), ""));
  EXPECT_TRUE(fails(run("reduce a.npy --op min"), 2, "empty"));
}

TEST_F(CommandResult, PrecisionIsLoweredOnlyWhenAsked) {
  folder.put("f64.npy", npy_file("<f8", {1}, bytes_of<double>({1.000000001})));
  folder.put("c64.npy", npy_file("<c16", {1}, bytes_of<double>({1, -2.000000001})));
  folder.put("odd.npy", npy_file("<i4", {2}, bytes_of<std::int32_t>({0, -16777217})));
  folder.put("wide.npy", npy_file("<i8", {2}, bytes_of<std::int64_t>({INT64_MIN, 9007199254740993})));
  EXPECT_TRUE(prints(run("fft f64.npy"), "1.000000001+0j\n"));
  EXPECT_TRUE(prints(run("fft f64.npy --type f32"), "1+0j\n"));
  EXPECT_TRUE(prints(run("fft c64.npy"), "1-2.000000001j\n"));
  EXPECT_TRUE(prints(run("fft c64.npy --type f32"), "1-2j\n"));
  EXPECT_TRUE(prints(run("fft odd.npy"), "-16777217+0j\n16777217+0j\n"));
  EXPECT_TRUE(fails(run("fft wide.npy"), 2, "9007199254740993"));
  EXPECT_TRUE(prints(run("reduce odd.npy --op min"), "-16777217\n"));
  EXPECT_TRUE(prints(run("reduce odd.npy --op min --type f32"), "-16777216\n"));
}

TEST_F(CommandResult, FftTakesAxesAndInverts) {
  folder.put("x.npy", npy_file("<c8", {2, 1, 2}, bytes_of<float>({1, 1, 2, 3, 4, 9, 8, 5})));
  EXPECT_TRUE(prints(run("fft x.npy"), "3+4j -1-2j\n\n12+14j -4+4j\n"));
  EXPECT_TRUE(prints(run("fft x.npy --axes 0"), "5+10j 10+8j\n\n-3-8j -6-2j\n"));
  EXPECT_TRUE(
      prints(run("fft x.npy --axes -1,0 --inverse"), "3.75+4.5j -1.25+0.5j\n\n-2.25-2.5j 0.75-1.5j\n"));
}

TEST_F(CommandResult, EachNamedFilterAndBorderGivesUnroundedFloats) {
  const Shape shape{6, 7, 3};
  const io::HostArray image = random_array(Type::u8, shape);
  io::write_file(folder.path("a.png"), image);
  const std::vector<float> levels(image.values<std::uint8_t>().begin(), image.values<std::uint8_t>().end());
  const auto check = [&](const std::string& options, const Filter& filter, Border border) {
    ASSERT_TRUE(prints(run("convolve a.png -o b.npy --filter " + options), ""));
    const io::HostArray result = read("b.npy");
    ASSERT_EQ(result.type(), Type::f32);
    ASSERT_EQ(result.shape(), shape);
    for (std::int64_t i = 0; i < shape.size(); ++i) {
      const reference::Sum sum = reference::convolve_element(levels, shape, filter, {.border = border}, i);
      ASSERT_LT(sum.error_of(result.values<float>()[i]), 1e-5) << options << " at " << i;
    }
  };
  check("gaussian:0.8", Filter::gaussian(0.8), Border::reflect);
  check("box:4 --border nearest", Filter::box(4), Border::nearest);
  check("sobel-x --border mirror", Filter::sobel_x(), Border::mirror);
  check("sobel-y --border wrap", Filter::sobel_y(), Border::wrap);
  check("laplacian", Filter::laplacian(), Border::reflect);
  check("sharpen --border constant", Filter::sharpen(), Border::constant);
}

TEST_F(CommandResult, OnlyAnImageFileHasAlpha) {
  const io::HostArray pixel = array_of<std::uint8_t>({1, 1, 2}, {10, 20});
  io::write_file(folder.path("a.png"), pixel);
  io::write_file(folder.path("a.npy"), pixel);
  put_floats(folder, "twice.npy", {1, 1}, {2});
  EXPECT_TRUE(prints(run("convolve a.png --filter twice.npy"), "20 20\n"));
  EXPECT_TRUE(prints(run("convolve a.npy --filter twice.npy"), "20 40\n"));
}

TEST_F(CommandResult, ConvolveKeepsItsInputsPrecisionAndTakesBatchesAndTextWeights) {
  folder.put("w.txt", "1 2\n");
  folder.put("f64.npy", npy_file("<f8", {2, 1, 1, 1}, bytes_of<double>({1 + 0x1p-40, 5})));
  ASSERT_TRUE(
      prints(run("convolve f64.npy --filter w.txt --border constant --border-value 0.1 -o y.npy"), ""));
  EXPECT_TRUE(same(read("y.npy"), array_of<double>({2, 1, 1, 1}, {2 + 0x1p-39 + 0.1, 10.1})));

  folder.put("i32.npy", npy_file("<i4", {1, 1}, bytes_of<std::int32_t>({-16777217})));
  folder.put("i64.npy", npy_file("<i8", {1, 1}, bytes_of<std::int64_t>({9007199254740993})));
  EXPECT_TRUE(prints(run("convolve i32.npy --filter w.txt"), "-50331651\n"));
  EXPECT_TRUE(prints(run("convolve i32.npy --filter w.txt --type f32"), "-50331648\n"));
  EXPECT_TRUE(fails(run("convolve i64.npy --filter w.txt"), 2, "--type f64"));

  io::write_file(folder.path("a.png"), array_of<std::uint8_t>({1, 2, 2}, {10, 7, 100, 9}));
  for (const std::string type : {"f32", "f64"}) {
    ASSERT_TRUE(prints(run("convolve a.png --filter w.txt -o b.png --type " + type), ""));
    EXPECT_TRUE(same(read("b.png"), array_of<std::uint8_t>({1, 2, 2}, {120, 7, 255, 9}))) << type;
  }
}

TEST_F(CommandResult, ConvolveTakesAMethod) {
  folder.put("w.txt", "0 1 0\n");
  folder.put("x.npy", npy_file("<f4", {1, 4}, bytes_of<float>({0x1p40F, 0, 0, 1})));
  const auto last_by = [&](const std::string& method) {
    const std::string printed = run("convolve x.npy --filter w.txt --method " + method).out;
    return std::stod(printed.substr(printed.rfind(' ')));
  };
  EXPECT_EQ(last_by("direct"), 1);
  EXPECT_EQ(last_by("automatic"), 1);
  // It is lost in the rounding of the large pixel.
  EXPECT_NE(last_by("fft"), 1);
  EXPECT_NEAR(last_by("fft"), 1, 0x1p20);
}

TEST_F(CommandResult, ConvolveWritesJpeg) {
  const io::HostArray flat = array_of({8, 8}, std::vector<std::uint8_t>(64, 200));
  io::write_file(folder.path("a.png"), flat);
  ASSERT_TRUE(prints(run("convolve a.png --filter box:3 -o b.JPG"), ""));
  EXPECT_EQ(io::read_file(folder.path("b.JPG")).format, io::Format::jpeg);
  EXPECT_TRUE(same(read("b.JPG"), flat));
}

TEST_F(CommandResult, TheIdentityFilterKeepsGreyAndAlpha) {
  TROIKA_SKIP_WITHOUT_DATA();
  const std::string path = data_folder() + "png/basn4a08.png";
  ASSERT_TRUE(prints(run("convolve " + shell_word(path) + " --filter box:1 -o b.png"), ""));
  EXPECT_TRUE(same(read("b.png"), io::read_file(path).array));
}

TEST_F(CommandResult, ADecimalCommaLocaleChangesNothing) {
  const locale_t german = ::newlocale(LC_ALL_MASK, "de_DE.UTF-8", nullptr);
  if (german == nullptr) GTEST_SKIP() << "the locale de_DE.UTF-8 is not installed";
  ::freelocale(german);
  put_floats(folder, "x.npy", {1, 1}, {1000.5});
  put_floats(folder, "w.npy", {1, 2}, {1, 1});
  EXPECT_TRUE(
      prints(run("convolve x.npy --filter w.npy --border constant --border-value 0.25", "LC_ALL=de_DE.UTF-8"),
             "1000.75\n"));
  folder.put("x.csv", "0.5\n1.5\n");
  EXPECT_TRUE(prints(run("fft x.csv", "LC_ALL=de_DE.UTF-8"), "2+0j\n-1+0j\n"));
  ASSERT_TRUE(prints(run("fft x.csv --inverse -o y.csv", "LC_ALL=de_DE.UTF-8"), ""));
  EXPECT_EQ(folder.get("y.csv"), "1+0j\n-0.5+0j\n");
  EXPECT_TRUE(prints(run("fft x.csv --rate 2000.5", "LC_ALL=de_DE.UTF-8"), "1000 Hz  amplitude 0.5\n"));
}

}  // namespace
}  // namespace troika::test
