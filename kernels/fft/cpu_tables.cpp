#include "kernels/fft/cpu_tables.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "kernels/common/arithmetic.hpp"
#include "kernels/fft/factors.hpp"

namespace troika::kernels::fft_lines {
namespace {

/// Those of cpu_stages.h.
constexpr std::array butterflies{61, 59, 53, 47, 43, 41, 37, 31, 29, 23, 19, 17,
                                 13, 12, 11, 10, 9,  8,  7,  6,  5,  4,  3,  2};
static_assert(butterflies[0] == max_prime);

}  // namespace

Tables::Tables(Type type, std::int64_t longest) : type_{type}, orders_(round_up(longest, width_of(type))) {
  std::iota(orders_.begin(), orders_.end(), 0);
}

std::int32_t Tables::add(std::span<const std::complex<double>> values) {
  const std::int32_t start = end();
  values_.insert(values_.end(), values.begin(), values.end());
  return start;
}

std::int32_t Tables::add_lines(std::int64_t count,
                               const std::function<std::complex<double>(std::int64_t, int)>& value) {
  const int width = width_of(type_);
  values_.resize(round_up(std::ssize(values_), width));
  const std::int32_t start = end();
  values_.resize(values_.size() + count * width);
  double* reals = reinterpret_cast<double*>(values_.data()) + start;
  for (std::int64_t line = 0; line < count; ++line, reals += 2 * width) {
    for (int lane = 0; lane < width; ++lane) {
      const std::complex<double> z = value(line, lane);
      reals[lane] = z.real();
      reals[width + lane] = z.imag();
    }
  }
  return start;
}

Stages Tables::add_stages(std::int64_t length) {
  // The largest come last, where their lines are too close together to compete for a set of the cache.
  std::vector<int> radices = radices_of(length, butterflies);
  std::ranges::reverse(radices);
  const auto lines = static_cast<std::int32_t>(length);
  Stages stages{.length = lines, .count = 0, .order = static_cast<std::int32_t>(orders_.size()), .stage = {}};

  const UnitRoots roots{type_, length};
  const auto add_powers = [&](int radix, std::int64_t power) {
    for (int i = 1; i < radix; ++i) values_.push_back(roots[i * power]);
  };
  // Span s holds the frequencies that leave residues[s] when divided by the number of spans.
  std::vector<std::int32_t> residues{0};
  for (const int radix : radices) {
    const auto spans = static_cast<std::int32_t>(residues.size());
    Stage& stage = stages.stage[stages.count++];
    stage.radix = static_cast<std::int16_t>(radix);
    stage.stride = static_cast<std::int16_t>(lines / spans / radix);
    stage.spans = static_cast<std::int16_t>(spans);
    stage.twiddles = end();
    for (const std::int32_t residue : residues) add_powers(radix, residue * stage.stride);
    stage.back = end();
    for (std::int32_t j = 0; j < stage.stride; ++j) add_powers(radix, j * spans);
    for (int k = 1; !is_smooth(radix) && k <= radix / 2; k += 2) {
      for (int j = 1; j <= radix / 2; ++j) {
        for (const int power : {j * k, j * (k + 1)}) {
          values_.push_back(roots[power % radix * (length / radix)]);
        }
      }
    }

    std::vector<std::int32_t> finer;
    finer.reserve(spans * radix);
    for (const std::int32_t residue : residues) {
      for (int k = 0; k < radix; ++k) finer.push_back(residue + k * spans);
    }
    residues = std::move(finer);
  }

  // Up to a whole square of lines, the order goes on with lines that hold nothing.
  orders_.resize(orders_.size() + round_up(length, width_of(type_)));
  std::iota(orders_.begin() + stages.order, orders_.end(), 0);
  for (std::int32_t line = 0; line < lines; ++line) orders_[stages.order + residues[line]] = line;
  return stages;
}

}  // namespace troika::kernels::fft_lines
