#include "reference/histogram.hpp"

#include <algorithm>

namespace troika::reference {

Numbers equal_edges(Type type, double low, double high, std::int64_t bins) {
  if (low == high) return equal_edges(type, low - 0.5, high + 0.5, bins);
  const double step = (high - low) / static_cast<double>(bins);
  Numbers edges(bins + 1);
  for (std::int64_t i = 0; i <= bins; ++i) {
    const double edge = i == bins ? high : low + step * static_cast<double>(i);
    edges[i] = is_integer(type) || type == Type::f64 ? edge : nearest(Type::f32, edge);
  }
  return edges;
}

Numbers histogram(std::span<const long double> values, std::span<const long double> edges) {
  Numbers counts(edges.size() - 1);
  for (const long double value : values) {
    if (value >= edges.front() && value <= edges.back()) {
      ++counts[std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin() - 1];
    }
  }
  return counts;
}

}  // namespace troika::reference
