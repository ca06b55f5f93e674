// From a curve of latency against size to the caches that explain it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace troika::probing {

struct Latency {
  std::size_t bytes;
  double seconds;
};

/// The least that one level is slower than the one before. Misses in a TLB cost less.
constexpr double distinct = 1.6;

/// The plateaus of a curve whose sizes double, smallest first. Each has its largest size and its median time.
/// A size alone between two plateaus lies partly in each, and belongs to neither.
[[nodiscard]] inline std::vector<Latency> plateaus_of(std::span<const Latency> measured) {
  constexpr double flat = 1.35;  // The most that a plateau rises from one size to the next.

  // Disturbances only add time, and no size is really slower than a larger one.
  std::vector<Latency> curve(measured.begin(), measured.end());
  for (std::size_t i = curve.size(); i > 1; --i)
    curve[i - 2].seconds = std::min(curve[i - 2].seconds, curve[i - 1].seconds);

  std::vector<Latency> plateaus;
  for (std::size_t first = 0, last = 0; first < curve.size(); first = ++last) {
    const auto goes_on = [&](const Latency& next) {
      return next.seconds <= flat * curve[last].seconds && next.seconds < distinct * curve[first].seconds;
    };
    while (last + 1 < curve.size() && goes_on(curve[last + 1])) ++last;
    if (last == first) continue;
    const Latency plateau{curve[last].bytes, curve[(first + last) / 2].seconds};
    if (plateaus.empty() || plateau.seconds >= distinct * plateaus.back().seconds) {
      plateaus.push_back(plateau);
    } else {
      plateaus.back().bytes = plateau.bytes;
    }
  }
  return plateaus;
}

/// Those plateaus of a curve that end well before its largest size, which is in main memory, and are faster.
[[nodiscard]] inline std::vector<Latency> caches_of(std::span<const Latency> curve) {
  std::vector<Latency> caches = plateaus_of(curve);
  std::erase_if(caches, [&](const Latency& cache) {
    return 4 * cache.bytes > curve.back().bytes || distinct * cache.seconds > curve.back().seconds;
  });
  return caches;
}

}  // namespace troika::probing
