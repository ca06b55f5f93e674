// Seeded shapes and arrangements for property tests.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "tests/support/placed.hpp"

namespace troika::test {

class RandomViews {
 public:
  explicit RandomViews(std::uint64_t seed) : random_{seed} {}

  int below(int limit) { return static_cast<int>(random_() % limit); }

  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }

  /// Of at most `most` elements, with extents around those at which kernels change their ways.
  Shape shape(int rank, std::int64_t most) {
    std::vector<std::int64_t> extents(rank, 1);
    for (int axis = 0, first = below(8); axis < rank; ++axis) {
      const std::int64_t extent =
          std::min<std::int64_t>(one_of({1, 2, 3, 4, 5, 8, 15, 16, 33, 64, 130, 256, 260, 777, 1024}), most);
      extents[(first + axis) % rank] = extent;
      most /= extent;
    }
    return Shape{extents};
  }

  /// Dense and aligned at times, and otherwise with any of a view's awkwardnesses.
  Arrangement arrangement(int rank, bool may_broadcast) {
    Arrangement result;
    if (rank == 0 || below(3) == 0) return result;
    result.offset = one_of({0, 0, 1, 2, 4});
    for (int axis = 0; axis < rank; ++axis) result.gaps[axis] = one_of({0, 0, 0, 1, 4});
    result.rotation = below(2) * below(rank);
    result.flipped = below(2) * below(1 << rank);
    result.broadcast = may_broadcast && below(3) == 0 ? below(1 << rank) : 0;
    return result;
  }

 private:
  std::mt19937_64 random_;
};

}  // namespace troika::test
