// Finds a matrix's greatest eigenvalue. Usage: troika-example-power-iteration [cpu|cuda|opencl]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numbers>
#include <troika/troika.hpp>
#include <vector>

using namespace troika;

int main(int argc, char** argv) try {
  // The eigenvalues of the matrix of min(i, j), counted from 1, have a closed form.
  constexpr int n = 500;
  const double known = 0.25 / std::pow(std::sin(std::numbers::pi / (4 * n + 2)), 2);
  std::vector<float> entries(n * n);
  for (int i = 0; i < n * n; ++i) entries[i] = static_cast<float>(std::min(i / n, i % n) + 1);

  const Device device = open_device(argc > 1 ? argv[1] : "auto");
  const Queue queue{device};
  const Array matrix = queue.upload(entries, {n, n});
  const Array direction{device, Type::f32, {n}};
  const Array product{device, Type::f32, {n}};
  const Array length{device, Type::f32, {}};

  fill(queue, 1, direction);
  for (int step = 0; step < 20; ++step) {  // The length stays on the device, so no step waits.
    matmul(queue, matrix, direction, product);
    reduce(queue, product, length, {.op = ReduceOp::norm});
    divide(queue, product, length, direction);
  }

  const double found = queue.download<float>(length)[0];
  const bool is_right = std::abs(found - known) < 1e-5 * known;
  std::printf("%s: the greatest eigenvalue is %.4g: %s\n", device.info().id.c_str(), found,
              is_right ? "right" : "WRONG");
  return is_right ? 0 : 1;
} catch (const Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
