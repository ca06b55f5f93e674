#include "reference/reduce.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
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

template <typename Term>
auto pairwise(std::int64_t first, std::int64_t count, const Term& term) -> decltype(term(0)) {
  if (count == 1) return term(first);
  const auto half = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(count - 1)));
  return pairwise(first, half, term) + pairwise(first + half, count - half, term);
}

template <typename Real>
long double reduce_line_in_order(Line<long double> line, ReduceOp op, int ddof) {
  const auto sum = [&](const auto& term) {
    return pairwise(0, line.count, [&](std::int64_t i) -> Real { return term(static_cast<Real>(line[i])); });
  };
  const auto count = static_cast<Real>(line.count);
  switch (op) {
    case ReduceOp::sum: return sum([](Real x) { return x; });
    case ReduceOp::mean: return sum([](Real x) { return x; }) / count;
    case ReduceOp::min:
    case ReduceOp::max: return line[find_extreme(line, op == ReduceOp::min)] + 0;  // Either zero gives +0.
    case ReduceOp::argmin:
    case ReduceOp::argmax: return find_extreme(line, op == ReduceOp::argmin);
    case ReduceOp::variance: {
      const auto first = static_cast<Real>(line[0]);
      const Real centre = first + sum([&](Real x) { return x - first; }) / count;
      const Real gaps = sum([&](Real x) { return x - centre; });
      const Real squares = sum([&](Real x) { return (x - centre) * (x - centre); });
      const Real excess = gaps * (gaps / count);
      const auto divisor = static_cast<Real>(std::max<std::int64_t>(line.count - ddof, 0));
      return (squares > excess ? squares - excess : squares) / divisor;
    }
    case ReduceOp::norm: {
      constexpr int limit = std::numeric_limits<Real>::max_exponent - 2;
      const int exponent = std::clamp(std::ilogb(sum([](Real x) { return std::abs(x); })), -limit, limit);
      const Real scale = std::ldexp(Real{1}, -exponent);
      return std::sqrt(sum([&](Real x) { return (x * scale) * (x * scale); })) / scale;
    }
  }
  return NAN;
}

/// Of the line that starts at `first`, which for complex numbers is odd if the imaginary part is wanted.
template <typename Real>
long double dot_line_in_order(const long double* a, const long double* b, std::int64_t first,
                              std::int64_t count, std::int64_t stride, bool is_complex, bool conjugate) {
  const auto sum = [&](std::int64_t of_a, std::int64_t of_b) {
    return pairwise(0, count, [&](std::int64_t i) {
      return static_cast<Real>(a[of_a + i * stride]) * static_cast<Real>(b[of_b + i * stride]);
    });
  };
  if (!is_complex) return sum(first, first);
  const Real by_real = sum(first & ~1, first);
  const Real by_imaginary = sum(first | 1, first ^ 1);
  return (first % 2 == 0) == conjugate ? by_real + by_imaginary : by_real - by_imaginary;
}

/// Collects result(first, count, stride), in the result's row-major order. A complex array has one line for
/// each part, the imaginary one starting at an odd index.
template <typename Result>
auto for_each_line(Type type, const Shape& shape, std::optional<int> axis, const Result& result) {
  std::int64_t outer = 1;
  std::int64_t inner = is_complex(type) ? 2 : 1;
  const std::int64_t count = axis ? shape[*axis] : shape.size();
  if (axis) {
    const int reduced = *axis < 0 ? *axis + shape.rank() : *axis;
    for (int before = 0; before < reduced; ++before) outer *= shape[before];
    for (int after = reduced + 1; after < shape.rank(); ++after) inner *= shape[after];
  }
  std::vector<decltype(result(0, 0, 0))> sums;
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

Numbers reduce_in_order(Type type, const Shape& shape, std::span<const long double> values,
                        const ReduceOptions& options) {
  const auto of_line =
      real_type(type) == Type::f32 ? reduce_line_in_order<float> : reduce_line_in_order<double>;
  return for_each_line(type, shape, options.axis,
                       [&](std::int64_t first, std::int64_t count, std::int64_t stride) {
                         return of_line({values.data() + first, count, stride}, options.op, options.ddof);
                       });
}

Numbers dot_in_order(Type type, const Shape& shape, std::span<const long double> a,
                     std::span<const long double> b, const DotOptions& options) {
  const auto of_line = real_type(type) == Type::f32 ? dot_line_in_order<float> : dot_line_in_order<double>;
  return for_each_line(
      type, shape, options.axis, [&](std::int64_t first, std::int64_t count, std::int64_t stride) {
        return of_line(a.data(), b.data(), first, count, stride, is_complex(type), options.conjugate);
      });
}

}  // namespace troika::reference
