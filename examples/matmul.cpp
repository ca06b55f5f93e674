// A first matmul. Usage: troika-example-matmul [cpu|cuda|opencl]
#include <cstdio>
#include <troika/troika.hpp>
#include <vector>

int main(int argc, char** argv) try {
  const troika::Device device = troika::open_device(argc > 1 ? argv[1] : "auto");
  const troika::Queue queue{device};

  const troika::Array a = queue.upload(std::vector<float>{1, 2, 3, 4, 5, 6}, {2, 3});
  const troika::Array c{device, troika::Type::f32, {2, 2}};
  troika::matmul(queue, a, a.transposed(), c, {.alpha = 2});  // The transpose is a view, not a copy.
  const std::vector<float> product = queue.download<float>(c);

  const bool right = product == std::vector<float>{28, 64, 64, 154};
  std::printf("%s: 2 a a^T = [[%g, %g], [%g, %g]]: %s\n", device.info().id.c_str(), product[0], product[1],
              product[2], product[3], right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const troika::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
