#include "reference/scan.hpp"

#include <bit>

#include "reference/formats.hpp"

namespace troika::reference {
namespace {

/// The indices of the values that are added up together.
struct Line {
  std::int64_t first;
  std::int64_t step;
  std::int64_t length;

  std::int64_t operator[](std::int64_t position) const { return first + position * step; }
};

template <typename Visit>
void for_each_line(const Shape& shape, std::optional<int> axis, const Visit& visit) {
  if (shape.size() == 0) return;
  const std::int64_t length = axis ? shape[*axis] : shape.size();
  const std::int64_t step = axis ? Strides::row_major(shape)[*axis] : 1;
  for (std::int64_t slab = 0; slab < shape.size(); slab += length * step) {
    for (std::int64_t column = 0; column < step; ++column) visit(Line{slab + column, step, length});
  }
}

/// The integer of `type` that has the lowest of these bits.
long double wrapped(Type type, std::uint64_t bits) {
  const std::size_t unused = 64 - 8 * size_of(type);
  if (type == Type::u8 || type == Type::u16 || type == Type::u32 || type == Type::u64) {
    return bits << unused >> unused;
  }
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

template <typename Real>
Real pairwise(std::span<const long double> values, const Line& line, std::int64_t first, std::int64_t count) {
  if (count == 1) return static_cast<Real>(values[line[first]]);
  return pairwise<Real>(values, line, first, count / 2) +
         pairwise<Real>(values, line, first + count / 2, count / 2);
}

template <typename Real>
void scan_line(std::span<const long double> values, const Line& line, bool exclusive, Numbers& results) {
  std::vector<Real> sum(line.length + 1);
  sum[0] = exclusive ? Real{0} : -Real{0};
  for (std::int64_t n = 1; n <= line.length; ++n) {
    const std::int64_t b = n & -n;
    sum[n] = sum[n - b] + pairwise<Real>(values, line, n - b, b);
    results[line[n - 1]] = sum[exclusive ? n - 1 : n];
  }
}

}  // namespace

std::vector<Sum> scan(Type result, const Shape& shape, std::span<const long double> values,
                      const ScanOptions& options) {
  std::vector<Sum> sums(values.size());
  for_each_line(shape, options.axis, [&](const Line& line) {
    Sum sum;
    std::uint64_t bits = 0;
    for (std::int64_t position = 0; position < line.length; ++position) {
      const long double value = values[line[position]];
      const Sum before = sum;
      if (is_integer(result)) {
        bits += value < 0 ? -static_cast<std::uint64_t>(-value) : static_cast<std::uint64_t>(value);
        sum.value = wrapped(result, bits);
      } else {
        sum.add(value);
      }
      sums[line[position]] = options.exclusive ? before : sum;
    }
  });
  return sums;
}

Numbers scan_in_order(Type type, const Shape& shape, std::span<const long double> values,
                      const ScanOptions& options) {
  Numbers results(values.size());
  for_each_line(shape, options.axis, [&](const Line& line) {
    (type == Type::f32 ? scan_line<float> : scan_line<double>)(values, line, options.exclusive, results);
  });
  return results;
}

// A value in a block of 2^k goes through k additions there, one that takes the block in, and one for each of
// at most k smaller blocks after it. The first block needs no taking in, and the others are smaller.
double scan_error_bound(Type type, std::int64_t length) {
  if (is_integer(type)) return 0;
  return 2.0 * static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length))) * roundoff_of(type);
}

}  // namespace troika::reference
