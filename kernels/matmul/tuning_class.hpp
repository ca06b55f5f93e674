// The classes of products that are tuned, for matmul and for its tuner. Users' files hold their names, so a
// name never changes its meaning.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "troika/matmul.hpp"

namespace troika::kernels {

inline constexpr std::string_view matmul_operation = "matmul";

/// Each stands for the products whose work is nearest, by ratio, to that of a cube with this side.
inline constexpr std::array<std::int64_t, 5> matmul_class_sides{256, 512, 1024, 2048, 4096};

/// One of matmul_class_sides, or 0 for a product that is small, far from square or too long for 32-bit
/// indices.
[[nodiscard]] constexpr std::int64_t matmul_class_side(std::int64_t m, std::int64_t n, std::int64_t k) {
  const auto [shortest, longest] = std::minmax({m, n, k});
  if (longest >= std::int64_t{1} << 30 || longest > 2 * shortest) return 0;
  const double work = static_cast<double>(m) * static_cast<double>(n) * static_cast<double>(k);
  std::int64_t nearest = 0;
  for (const std::int64_t side : matmul_class_sides) {
    const auto cube = static_cast<double>(side * side * side);
    if (8 * work * work >= cube * cube) nearest = side;
  }
  return nearest;
}

/// Such as "f32-full-1024".
[[nodiscard]] inline std::string matmul_class(Type type, Precision precision, std::int64_t side) {
  std::string name{name_of(type)};
  return name.append("-").append(name_of(precision)).append("-").append(std::to_string(side));
}

}  // namespace troika::kernels
