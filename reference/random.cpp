#include "reference/random.hpp"

#include "reference/formats.hpp"

namespace troika::reference {
namespace {

/// Knuth's 64-bit linear congruential generator. Its high bits are good enough for data, and it fills a
/// gigabyte several times faster than std::mt19937 with a distribution, whose values vary between libraries.
class Uniform {
 public:
  explicit Uniform(std::uint64_t seed) : state_{(seed + 1) * 0x9E3779B97F4A7C15} {}

  float operator()(float low, float high) {
    return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
  }

  /// In [0, 1).
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t next() { return state_ = state_ * 6364136223846793005 + 1442695040888963407; }

  std::uint64_t state_;
};

}  // namespace

std::vector<float> random_floats(std::int64_t count, std::uint64_t seed, float low, float high) {
  Uniform uniform{seed};
  std::vector<float> values(count);
  for (float& value : values) value = uniform(low, high);
  return values;
}

std::vector<std::complex<float>> random_complex(std::int64_t count, std::uint64_t seed) {
  Uniform uniform{seed};
  std::vector<std::complex<float>> values(count);
  for (std::complex<float>& value : values) value = {uniform(-1, 1), uniform(-1, 1)};
  return values;
}

std::vector<double> random_values(Type type, std::int64_t count, std::uint64_t seed, double low,
                                  double high) {
  Uniform uniform{seed};
  std::vector<double> values(count);
  for (double& value : values) value = round_to(type, low + (high - low) * uniform.fraction());
  return values;
}

}  // namespace troika::reference
