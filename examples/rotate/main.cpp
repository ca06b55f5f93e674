// Rotates an image through a texture, with a kernel of your own on each backend: rotate.cu, rotate.cl and
// `turn` below. Usage: troika-example-rotate [cpu|cuda|opencl]
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <numbers>
#include <troika/troika.hpp>
#include <vector>

#include "rotate_source.hpp"

using namespace troika;

namespace {

/// The CPU's version is called once a block, and loops over that block's pixels.
void turn(const Block& block, Sampler image, float* turned, int side, float cosine, float sine) {
  const float centre = 0.5F * static_cast<float>(side);
  const std::int64_t top = block.index.y * block.size.y;
  const std::int64_t left = block.index.x * block.size.x;
  for (std::int64_t row = top; row < std::min<std::int64_t>(top + block.size.y, side); ++row) {
    for (std::int64_t column = left; column < std::min<std::int64_t>(left + block.size.x, side); ++column) {
      const float x = static_cast<float>(column) + 0.5F - centre;
      const float y = static_cast<float>(row) + 0.5F - centre;
      turned[row * side + column] = image(centre + cosine * x - sine * y, centre + sine * x + cosine * y)[0];
    }
  }
}

constexpr int side = 300;

/// A pixel of soft stripes that are turned by `angle`, or -1 beyond `radius` from the centre.
double stripes(int pixel, double angle, double radius) {
  const auto [row, column] = std::div(pixel, side);
  const double x = column + 0.5 - side / 2.0;
  const double y = row + 0.5 - side / 2.0;
  if (std::hypot(x, y) > radius) return -1;
  return 127.5 + 127.5 * std::sin((std::cos(angle) * x - std::sin(angle) * y) / 8);
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr float angle = std::numbers::pi_v<float> / 6;
  constexpr int tile = 16;
  std::vector<std::uint8_t> pixels(side * side);
  for (int i = 0; i < side * side; ++i)
    pixels[i] = static_cast<std::uint8_t>(std::lround(stripes(i, 0, side)));

  const Device device = open_device(argc > 1 ? argv[1] : "auto");
  const Queue queue{device};
  const Program program{device, {.cuda = rotate_cu, .opencl = rotate_cl, .cpu = {{"turn", turn}}}};
  const Array image = queue.upload(pixels, {side, side});
  const Texture texture{device, image.type(), image.shape(), {.sampling = Sampling::linear}};
  copy(queue, image, texture);

  const Array turned{device, Type::f32, image.shape()};
  const int tiles = (side + tile - 1) / tile;
  queue.launch(program.kernel("turn"), {.grid = {tiles, tiles}, .block = {tile, tile}}, texture,
               turned.buffer(), side, std::cos(angle), std::sin(angle));
  multiply(queue, turned, 255, image);  // Samples lie in [0, 1]. This rounds them back to levels.
  queue.download(image, pixels);

  // Each of two roundings costs up to half a level, and the interpolation a little more.
  double worst = 0;
  for (int i = 0; i < side * side; ++i) {
    if (const double exact = stripes(i, angle, side / 2.0 - 1); exact >= 0)
      worst = std::max(worst, std::abs(pixels[i] - exact));
  }
  std::printf("%s: turned by 30 degrees to within 1.5 levels: %s\n", device.info().id.c_str(),
              worst < 1.5 ? "right" : "WRONG");
  return worst < 1.5 ? 0 : 1;
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
