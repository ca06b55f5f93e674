// Counts a photograph's edge pixels by their strength: blur, Sobel magnitude, threshold and histogram.
// Usage: troika-example-edges [cpu|cuda|opencl [PHOTO]], where PHOTO is a binary PGM or PPM of 8 bits.
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <troika/troika.hpp>
#include <vector>

using namespace troika;

namespace {

struct Photo {
  Shape shape;  ///< (rows, columns, channels)
  std::vector<std::uint8_t> pixels;
};

Photo read_photo(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  std::string magic;
  std::uint16_t columns = 0;
  std::uint16_t rows = 0;
  int white = 0;
  (file >> magic >> columns >> rows >> white).ignore();
  Photo photo{{rows, columns, magic == "P6" ? 3 : 1}, {}};
  photo.pixels.resize(photo.shape.size());
  file.read(reinterpret_cast<char*>(photo.pixels.data()), photo.shape.size());
  if (!file || (magic != "P5" && magic != "P6") || white != 255) {
    throw std::runtime_error{path + " is not a whole binary PGM or PPM of 8 bits, without comments"};
  }
  return photo;
}

/// Black on the left and white on the right.
Photo one_edge() {
  Photo photo{{100, 200, 1}, {}};
  for (int i = 0; i < photo.shape.size(); ++i) photo.pixels.push_back(i % 200 < 100 ? 0 : 255);
  return photo;
}

}  // namespace

int main(int argc, char** argv) try {
  const Photo photo = argc > 2 ? read_photo(argv[2]) : one_edge();
  const Device device = open_device(argc > 1 ? argv[1] : "auto");
  const Queue queue{device};
  const Array image = queue.upload(photo.pixels, photo.shape);

  const Shape shape = reduce_shape(image.shape(), -1);
  const Array grey{device, Type::f32, shape};
  const Array blurred{device, Type::f32, shape};
  reduce(queue, image, grey, {.op = ReduceOp::mean, .axis = -1});
  convolve(queue, grey, Filter::gaussian(2), blurred);

  const Array across{device, Type::f32, shape};
  const Array strength{device, Type::f32, shape};
  convolve(queue, blurred, Filter::sobel_x(), across);
  convolve(queue, blurred, Filter::sobel_y(), strength);
  hypot(queue, across, strength, strength);

  // The greatest strength stays on the device, so dividing by it needs no wait.
  const Array greatest{device, Type::f32, {}};
  reduce(queue, strength, greatest, {.op = ReduceOp::max});
  divide(queue, strength, greatest, strength);

  const Array is_edge{device, Type::u8, shape};
  greater(queue, strength, 0.2, is_edge);
  where(queue, is_edge, strength, 0, strength);

  const Array bins{device, Type::i64, {5}};
  histogram(queue, strength, bins, {.range = {{0, 1}}});
  const std::vector<std::int64_t> counts = queue.download<std::int64_t>(bins);  // The first wait.

  const bool is_right = std::accumulate(counts.begin(), counts.end(), std::int64_t{0}) == shape.size();
  std::printf("%s: %ld plain pixels, and edges from weak to strong %ld %ld %ld %ld: %s\n",
              device.info().id.c_str(), counts[0], counts[1], counts[2], counts[3], counts[4],
              is_right ? "right" : "WRONG");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
