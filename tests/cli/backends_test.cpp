// Each subcommand on every device. A GPU's driver takes long to start, so each run checks much.
#include <algorithm>
#include <cmath>

#include "reference/convolve.hpp"
#include "reference/fft.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

class CommandOnDevice : public DeviceTest {
 protected:
  Outcome run(const std::string& arguments) const {
    return run_troika(folder, arguments + " -b " + GetParam());
  }
  io::HostArray read(const std::string& name) const { return io::read_file(folder.path(name)).array; }

  Folder folder;
};

TEST_P(CommandOnDevice, MatmulReplacesAnOldOutput) {
  put_floats(folder, "a.npy", {2, 2}, {1, 2, 3, 4});
  folder.put("c.npy", "old");
  ASSERT_TRUE(prints(run("matmul a.npy a.npy -o c.npy"), ""));
  EXPECT_TRUE(same(read("c.npy"), array_of<float>({2, 2}, {7, 10, 15, 22})));
  EXPECT_EQ(folder.names(), "a.npy c.npy");
}

TEST_P(CommandOnDevice, ReduceRoundsF64WhenAsked) {
  folder.put("x.npy", npy_file("<f8", {3}, bytes_of<double>({0.5, 1 + 1e-12, 4})));
  EXPECT_TRUE(prints(run("reduce x.npy --op sum --type f32"), "5.5\n"));
}

TEST_P(CommandOnDevice, ReduceAddsAnImagesLevelsAsIntegers) {
  io::write_file(folder.path("a.png"), array_of<std::uint8_t>({2, 2}, {255, 1, 254, 3}));
  EXPECT_TRUE(prints(run("reduce a.png --op sum --axis 0"), "509\n4\n"));
}

TEST_P(CommandOnDevice, FftTransformsBothAxesOfAnImage) {
  const io::HostArray image = random_array(Type::u8, {8, 16, 3});
  io::write_file(folder.path("a.png"), image);
  ASSERT_TRUE(prints(run("fft a.png -o a.npy"), ""));
  const io::HostArray result = read("a.npy");
  ASSERT_EQ(result.type(), Type::c32);
  ASSERT_EQ(result.shape(), image.shape());
  const auto levels = image.values<std::uint8_t>();
  const std::vector<std::complex<float>> input(levels.begin(), levels.end());
  EXPECT_LT(reference::relative_error(result.values<std::complex<float>>(),
                                      reference::fft(input, image.shape(), {.axes = {0, 1}})),
            1e-6);
}

/// Every `step`th sample is the reference's, rounded and saturated, but for alpha, which is the input's.
template <typename Level>
void expect_filtered(const io::HostArray& input, const io::HostArray& output, const Filter& filter,
                     const ConvolveOptions& options, std::int64_t step) {
  ASSERT_EQ(output.type(), input.type());
  ASSERT_EQ(output.shape(), input.shape());
  const Shape& shape = input.shape();
  const std::vector<float> image(input.values<Level>().begin(), input.values<Level>().end());
  for (std::int64_t i = 0; i < shape.size(); i += step) {
    const reference::Sum sum = reference::convolve_element(image, shape, filter, options, i);
    const bool is_alpha = shape[2] == 4 && i % 4 == 3;
    const long double exact = is_alpha ? image[i] : std::clamp<long double>(sum.value, 0, Level(-1));
    ASSERT_LE(std::abs(output.values<Level>()[i] - exact), 0.5 + 1e-5 * sum.magnitude) << "at " << i;
  }
}

TEST_P(CommandOnDevice, ConvolveKeepsSixteenBitsAndAlphaAndTakesEveryOption) {
  const io::HostArray image = random_array(Type::u16, {9, 13, 4});
  io::write_file(folder.path("a.png"), image);
  const std::vector<double> weights{0.7, -0.9, 0.1, 0.3, 1.1, -0.2};
  folder.put("w.npy", npy_file("<f8", {2, 3}, bytes_of(weights)));
  ASSERT_TRUE(prints(
      run("convolve a.png --filter w.npy --correlate --border constant --border-value -900.5 -o b.png"), ""));
  expect_filtered<std::uint16_t>(image, read("b.png"), Filter{weights, {2, 3}},
                                 {.border = Border::constant, .border_value = -900.5, .correlate = true}, 1);
}

TEST_P(CommandOnDevice, ConvolveBlursAPhotograph) {
  TROIKA_SKIP_WITHOUT_DATA();
  const io::HostArray photo = io::read_file(data_folder() + "photos/coffee.png").array;
  ASSERT_TRUE(prints(
      run("convolve " + shell_word(data_folder() + "photos/coffee.png") + " --filter gaussian:2 -o b.png"),
      ""));
  // The reference is slow. This step shares no factor with a row's length, so it visits every column and
  // channel.
  expect_filtered<std::uint8_t>(photo, read("b.png"), Filter::gaussian(2), {}, 13);
}

TROIKA_ON_EVERY_DEVICE(CommandOnDevice);

}  // namespace
}  // namespace troika::test
