// Seeded test data, the same on every machine.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "troika/type.hpp"

namespace troika::reference {

/// Values spread evenly over [low, high).
[[nodiscard]] std::vector<float> random_floats(std::int64_t count, std::uint64_t seed, float low = -1,
                                               float high = 1);

/// Values whose parts are spread evenly over [-1, 1).
[[nodiscard]] std::vector<std::complex<float>> random_complex(std::int64_t count, std::uint64_t seed);

/// Values spread evenly over [low, high], which use all the bits of `type`, or of its parts, and no more.
[[nodiscard]] std::vector<double> random_values(Type type, std::int64_t count, std::uint64_t seed,
                                                double low = -1, double high = 1);

}  // namespace troika::reference
