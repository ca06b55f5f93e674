#include "kernels/fft/factors.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace troika::kernels {
namespace {

int sum_of(const std::vector<int>& radices) { return std::reduce(radices.begin(), radices.end()); }

/// Tries every way to complete `chosen` with `stages` more of `butterflies`, whose product is `left`.
void complete(std::int64_t left, int stages, std::span<const int> butterflies, std::vector<int>& chosen,
              std::vector<int>& best) {
  if (stages == 0) {
    if (left == 1 && (best.empty() || sum_of(chosen) < sum_of(best))) best = chosen;
    return;
  }
  for (; !butterflies.empty(); butterflies = butterflies.subspan(1)) {
    const int radix = butterflies.front();
    std::int64_t reach = 1;
    for (int i = 0; i < stages && reach < left; ++i) reach *= radix;
    if (reach < left) return;
    if (left % radix != 0) continue;
    chosen.push_back(radix);
    complete(left / radix, stages - 1, butterflies, chosen, best);
    chosen.pop_back();
  }
}

}  // namespace

bool is_smooth(std::int64_t length) {
  // A plan asks this thousands of times, and only division by a constant is cheap.
  length >>= std::countr_zero(static_cast<std::uint64_t>(length));
  while (length % 3 == 0) length /= 3;
  while (length % 5 == 0) length /= 5;
  while (length % 7 == 0) length /= 7;
  return length == 1;
}

bool is_smooth_to(std::int64_t length, int largest) {
  length >>= std::countr_zero(static_cast<std::uint64_t>(length));
  for (int factor = 3; factor <= largest; factor += 2) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

std::vector<std::int64_t> smooth_lengths_from(std::int64_t least) {
  const auto most = static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(least)));
  std::vector<std::int64_t> lengths{1};
  for (const int prime : {3, 5, 7}) {
    const std::int64_t limit = most / prime;
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      if (lengths[i] <= limit) lengths.push_back(lengths[i] * prime);
    }
  }
  // The range is less than an octave, so each odd length has at most one multiple by a power of two in it.
  for (std::int64_t& length : lengths) {
    while (length < least) length *= 2;
  }
  std::erase_if(lengths, [&](std::int64_t length) { return length > most; });
  std::ranges::sort(lengths);
  return lengths;
}

std::vector<std::int64_t> divisors_of(std::int64_t length) {
  std::vector<std::int64_t> divisors{1};
  for (std::int64_t prime = 2; length > 1; ++prime) {
    if (prime > length / prime) prime = length;
    const std::size_t known = divisors.size();
    for (; length % prime == 0; length /= prime) {
      for (std::size_t i = 0; i < known; ++i) divisors.push_back(divisors[divisors.size() - known] * prime);
    }
  }
  std::ranges::sort(divisors);
  return divisors;
}

std::vector<int> radices_of(std::int64_t length, std::span<const int> butterflies) {
  std::vector<int> chosen;
  std::vector<int> best;
  for (int stages = 1; length > 1 && best.empty(); ++stages)
    complete(length, stages, butterflies, chosen, best);
  return best;
}

}  // namespace troika::kernels
