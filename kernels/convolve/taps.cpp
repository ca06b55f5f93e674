#include "kernels/convolve/taps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/convolve/filter_state.hpp"

namespace troika::kernels {
namespace {

/// The row's weights and then the column's, or none if two passes would not serve.
std::vector<double> separable_taps(const detail::FilterState& filter, Type type, bool correlate) {
  if (!filter.factors || filter.shape[0] == 1 || filter.shape[1] == 1) return {};
  auto [column, row] = balanced(*filter.factors);
  const double limit =
      type == Type::f64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
  if (std::ranges::any_of(column, [&](double weight) { return std::abs(weight) > limit; })) return {};
  if (!correlate) {
    std::ranges::reverse(row);
    std::ranges::reverse(column);
  }
  row.insert(row.end(), column.begin(), column.end());
  return row;
}

long double gain_of(std::span<const double> weights) {
  long double total = 0;
  for (const double weight : weights) total += std::abs(weight);
  return total;
}

Taps make_taps(const Checks& check, const Device& device, const Filter& filter, Type type, bool correlate,
               const std::string& key) {
  std::vector<double> taps = separable_taps(detail::FilterState::of(filter), type, correlate);
  const bool separable = !taps.empty();
  if (!separable) {
    taps.assign(filter.weights().begin(), filter.weights().end());
    if (!correlate) std::ranges::reverse(taps);
  }
  std::vector<float> rounded;
  if (type == Type::f32) {
    for (const double tap : taps) rounded.push_back(check.real_f32("a weight", tap));
    std::ranges::copy(rounded, taps.begin());
  }
  const Buffer buffer = type == Type::f32 ? Buffer{device, rounded} : Buffer{device, taps};
  // SciPy anchors a filter at side / 2, which flipping moves if the side is even.
  const auto before = [&](std::int64_t side) { return correlate ? side / 2 : (side - 1) / 2; };
  const Shape& shape = filter.shape();
  const std::span all{taps};
  const long double gain =
      separable ? gain_of(all.first(shape[1])) * gain_of(all.last(shape[0])) : gain_of(all);
  return {std::move(taps),  buffer,    shape[0], shape[1], before(shape[0]),
          before(shape[1]), separable, gain,     key};
}

}  // namespace

std::shared_ptr<const Taps> taps_of(const Checks& check, const Device& device, const Filter& filter,
                                    Type type, bool correlate) {
  const std::string key =
      fmt::format("{} {} {}", detail::FilterState::of(filter).serial, name_of(type), correlate);
  return device.cached<Taps>(key, [&] { return make_taps(check, device, filter, type, correlate, key); });
}

}  // namespace troika::kernels
