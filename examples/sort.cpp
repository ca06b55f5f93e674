// Draws 32 million integers, sorts them and checks the order. Usage: troika-example-sort [cpu|cuda|opencl]
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <numeric>
#include <troika/troika.hpp>
#include <vector>

int main(int argc, char** argv) try {
  constexpr int count = 32'000'000;
  const troika::Device device = troika::open_device(argc > 1 ? argv[1] : "auto");
  const troika::Queue queue{device};

  const troika::Array keys{device, troika::Type::u32, {count}};
  const troika::Array sum{device, troika::Type::u64, {}};
  troika::random_bits(queue, keys, {.seed = 2024});  // The same keys on every device.
  troika::reduce(queue, keys, sum);
  troika::sort(queue, keys, keys);
  const std::vector<std::uint32_t> sorted = queue.download<std::uint32_t>(keys);  // The first wait.

  // A key that was lost or repeated would change the sum.
  const bool right = std::is_sorted(sorted.begin(), sorted.end()) &&
                     std::accumulate(sorted.begin(), sorted.end(), std::uint64_t{0}) ==
                         queue.download<std::uint64_t>(sum)[0];
  std::printf("%s: %d integers in order, with the median %u: %s\n", device.info().id.c_str(), count,
              sorted[count / 2], right ? "right" : "WRONG");
  return right ? 0 : 1;
} catch (const troika::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
