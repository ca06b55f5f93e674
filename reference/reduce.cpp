#include "reference/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace troika::reference {
namespace {

/// The values that give one value of a result.
template <typename T>
struct Line {
  const T* first;
  std::int64_t count;
  std::int64_t stride;

  long double operator[](std::int64_t index) const { return first[index * stride]; }
};

/// term(begin) + ... + term(end - 1), by halves, so that even a long sum keeps more bits than a double has.
template <typename Term>
Sum add(std::int64_t begin, std::int64_t end, const Term& term) {
  if (end - begin <= 32) {
    Sum sum;
    for (std::int64_t i = begin; i < end; ++i) sum.add(term(i));
    return sum;
  }
  const Sum left = add(begin, (begin + end) / 2, term);
  const Sum right = add((begin + end) / 2, end, term);
  return {left.value + right.value, left.magnitude + right.magnitude};
}

std::uint64_t bits_of(long double integer) {
  const auto magnitude = static_cast<std::uint64_t>(std::abs(integer));
  return integer < 0 ? -magnitude : magnitude;
}

/// The same modulo 2^64, with a sign if `type` has one.
template <typename Term>
Sum add_wrapping(Type type, std::int64_t count, const Term& term) {
  std::uint64_t sum = 0;
  for (std::int64_t i = 0; i < count; ++i) sum += term(i);
  if (lowest_of(type) == 0) return {static_cast<long double>(sum)};
  return {static_cast<long double>(static_cast<std::int64_t>(sum))};
}

/// The index of the first NaN, or else of the first extreme.
template <typename T>
std::int64_t find_extreme(Line<T> x, bool is_least) {
  std::int64_t best = 0;
  for (std::int64_t i = 0; i < x.count; ++i) {
    if (std::isnan(x[i])) return i;
    if (is_least ? x[i] < x[best] : x[i] > x[best]) best = i;
  }
  return best;
}

template <typename T>
Sum reduce_line(Type type, Line<T> x, ReduceOp op, int ddof) {
  const auto sum = [&] { return add(0, x.count, [&](std::int64_t i) { return x[i]; }); };
  const auto squares_about = [&](long double centre) {
    return add(0, x.count, [&](std::int64_t i) { return (x[i] - centre) * (x[i] - centre); }).value;
  };
  const auto count = static_cast<long double>(x.count);
  switch (op) {
    case ReduceOp::sum:
      if (!is_integer(type)) return sum();
      return add_wrapping(type, x.count, [&](std::int64_t i) { return bits_of(x[i]); });
    case ReduceOp::min:
    case ReduceOp::max: return {x[find_extreme(x, op == ReduceOp::min)]};
    case ReduceOp::argmin:
    case ReduceOp::argmax: return {static_cast<long double>(find_extreme(x, op == ReduceOp::argmin))};
    case ReduceOp::mean: {
      const Sum total = sum();
      return {total.value / count, total.magnitude / count};
    }
    case ReduceOp::variance: {
      const long double variance = squares_about(sum().value / count) / std::max(count - ddof, 0.0L);
      return {variance, variance};
    }
    case ReduceOp::norm: {
      const long double norm = std::sqrt(squares_about(0));
      return {norm, norm};
    }
  }
  return {NAN};
}

/// Collects result(first, count, stride), in the result's row-major order. A complex array has one line for
/// each part, the imaginary one starting at an odd index.
template <typename Result>
std::vector<Sum> for_each_line(Type type, const Shape& shape, std::optional<int> axis, const Result& result) {
  std::int64_t outer = 1;
  std::int64_t inner = is_complex(type) ? 2 : 1;
  const std::int64_t count = axis ? shape[*axis] : shape.size();
  if (axis) {
    const int reduced = *axis < 0 ? *axis + shape.rank() : *axis;
    for (int before = 0; before < reduced; ++before) outer *= shape[before];
    for (int after = reduced + 1; after < shape.rank(); ++after) inner *= shape[after];
  }
  std::vector<Sum> sums;
  sums.reserve(outer * inner);
  for (std::int64_t i = 0; i < outer * inner; ++i) {
    sums.push_back(result(count == 0 ? 0 : i / inner * count * inner + i % inner, count, inner));
  }
  return sums;
}

}  // namespace

std::vector<Sum> reduce(Type type, const Shape& shape, std::span<const long double> values,
                        const ReduceOptions& options) {
  return for_each_line(type, shape, options.axis,
                       [&](std::int64_t first, std::int64_t count, std::int64_t stride) {
                         return reduce_line(type, Line<long double>{values.data() + first, count, stride},
                                            options.op, options.ddof);
                       });
}

Sum reduce(std::span<const float> values, ReduceOp op) {
  return reduce_line(Type::f32, Line<float>{values.data(), std::ssize(values), 1}, op, 0);
}

std::vector<Sum> dot(Type type, const Shape& shape, std::span<const long double> a,
                     std::span<const long double> b, const DotOptions& options) {
  return for_each_line(
      type, shape, options.axis, [&](std::int64_t first, std::int64_t count, std::int64_t stride) {
        const auto at = [&](std::int64_t i) { return first + i * stride; };
        if (is_integer(type)) {
          return add_wrapping(type, count,
                              [&](std::int64_t i) { return bits_of(a[at(i)]) * bits_of(b[at(i)]); });
        }
        if (!is_complex(type)) return add(0, count, [&](std::int64_t i) { return a[at(i)] * b[at(i)]; });
        // Each part has two terms an element: the real part of `a` times this part of `b`, and the imaginary
        // part of `a` times the other.
        const int sign = (first % 2 == 0) == options.conjugate ? 1 : -1;
        return add(0, 2 * count, [&](std::int64_t term) {
          const std::int64_t i = at(term / 2);
          return term % 2 == 0 ? a[i & ~1] * b[i] : sign * a[i | 1] * b[i ^ 1];
        });
      });
}

}  // namespace troika::reference
