#include "reference/ordered_fft.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include "reference/fft.hpp"

namespace troika::reference {
namespace {

// 113 significant bits.
#ifdef __SIZEOF_FLOAT128__
__extension__ using Quad = __float128;
#else
using Quad = long double;
static_assert(std::numeric_limits<Quad>::digits >= 106);
#endif

template <typename Real>
using Line = std::vector<std::complex<Real>>;

/// All n roots. Tests ask for the same few again and again.
const std::vector<std::complex<double>>& roots_of(std::int64_t n) {
  thread_local std::map<std::int64_t, std::vector<std::complex<double>>> known;
  std::vector<std::complex<double>>& roots = known[n];
  for (std::int64_t k = std::ssize(roots); k < n; ++k) {
    roots.push_back(2 * k <= n ? rounded_root(k, n) : std::conj(roots[n - k]));
  }
  return roots;
}

template <typename Real>
std::complex<Real> times(std::complex<Real> z, std::complex<Real> w) {
  return {std::fma(-z.imag(), w.imag(), z.real() * w.real()),
          std::fma(z.imag(), w.real(), z.real() * w.imag())};
}

template <typename Real>
std::complex<Real> fused(std::complex<Real> z, Real factor, std::complex<Real> sum) {
  return {std::fma(z.real(), factor, sum.real()), std::fma(z.imag(), factor, sum.imag())};
}

/// The sum makes every zero positive. No other value depends on the sign of a zero on the way.
template <typename Real>
std::complex<Real> scaled(std::complex<Real> z, double scale) {
  return {z.real() * static_cast<Real>(scale) + 0, z.imag() * static_cast<Real>(scale) + 0};
}

/// The transform of the first p values, for a prime p up to 7. `roots` are those of p.
template <typename Real>
std::array<std::complex<Real>, 7> butterfly(const std::array<std::complex<Real>, 7>& t, int p,
                                            const std::vector<std::complex<double>>& roots) {
  if (p == 2) return {t[0] + t[1], t[0] - t[1]};
  std::array<std::complex<Real>, 7> y{t[0]};
  for (int r = 1; 2 * r < p; ++r) y[0] += t[r] + t[p - r];
  for (int q = 1; 2 * q < p; ++q) {
    std::complex<Real> even = t[0];
    std::complex<Real> odd = 0;
    for (int r = 1; 2 * r < p; ++r) {
      const std::complex<Real> w{roots[r * q % p]};
      even = fused(t[r] + t[p - r], w.real(), even);
      odd = fused(t[r] - t[p - r], w.imag(), odd);
    }
    const std::complex<Real> i_odd{-odd.imag(), odd.real()};
    y[q] = even + i_odd;
    y[p - q] = even - i_odd;
  }
  return y;
}

/// A stage for each prime factor, the least first. None is above 7.
template <typename Real>
Line<Real> by_stages(Line<Real> x) {
  const std::int64_t n = std::ssize(x);
  Line<Real> next(n);
  std::int64_t done = 1;
  for (const int p : {2, 3, 5, 7}) {
    for (; n / done % p == 0; done *= p, x.swap(next)) {
      const std::vector<std::complex<double>>& twiddles = roots_of(p * done);
      const std::vector<std::complex<double>>& roots = roots_of(p);
      for (std::int64_t j = 0; j < n / p; ++j) {
        const std::int64_t k = j % done;
        std::array<std::complex<Real>, 7> t{x[j]};
        for (int r = 1; r < p; ++r) t[r] = times(x[j + r * (n / p)], std::complex<Real>{twiddles[r * k]});
        t = butterfly(t, p, roots);
        for (int q = 0; q < p; ++q) next[(j - k) * p + k + q * done] = t[q];
      }
    }
  }
  return x;
}

/// Bluestein's convolution.
template <typename Real>
Line<Real> by_convolution(Line<Real> x) {
  const std::int64_t n = std::ssize(x);
  const auto m = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(2 * n - 2));
  const std::vector<std::complex<double>>& roots = roots_of(2 * n);
  const auto chirp = [&](std::int64_t j) { return std::complex<Real>{roots[j * j % (2 * n)]}; };
  Line<Real> a(m);
  Line<Real> b(m);
  for (std::int64_t j = 0; j < n; ++j) {
    a[j] = times(x[j], chirp(j));
    b[j] = b[(m - j) % m] = std::conj(chirp(j));
  }
  a = by_stages(a);
  b = by_stages(b);
  for (std::int64_t k = 0; k < m; ++k)
    a[k] = std::conj(times(a[k], scaled(b[k], 1 / static_cast<double>(m))));
  a = by_stages(a);
  for (std::int64_t k = 0; k < n; ++k) x[k] = times(std::conj(a[k]), chirp(k));
  return x;
}

template <typename Real>
Line<Real> transformed(Line<Real> x, bool inverse, FftNorm norm) {
  std::int64_t rest = std::ssize(x);
  for (const int p : {2, 3, 5, 7}) {
    while (rest % p == 0) rest /= p;
  }
  const auto n = static_cast<double>(x.size());
  const bool is_divided = norm == (inverse ? FftNorm::backward : FftNorm::forward);
  const double scale = norm == FftNorm::ortho ? 1 / std::sqrt(n) : is_divided ? 1 / n : 1;
  for (std::complex<Real>& z : x) z = inverse ? std::conj(z) : z;
  x = rest == 1 ? by_stages(x) : by_convolution(x);
  for (std::complex<Real>& z : x) z = scaled(inverse ? std::conj(z) : z, scale);
  return x;
}

/// Transforms one axis, from shape `from` to shape `to`. If `from_half`, its lines are half spectra.
template <typename Real>
Line<Real> along_axis(const Line<Real>& data, const Shape& from, const Shape& to, int axis, bool from_half,
                      bool inverse, FftNorm norm) {
  const std::int64_t given = from[axis];
  const std::int64_t kept = to[axis];
  const std::int64_t n = std::max(given, kept);
  const std::int64_t stride = Strides::row_major(from)[axis];
  Line<Real> result(to.size());
  Line<Real> line(n);
  for (std::int64_t index = 0; index < from.size() / given; ++index) {
    for (std::int64_t j = 0; j < n; ++j) {
      line[j] =
          j < given ? data[(index / stride * given + j) * stride + index % stride] : std::conj(line[n - j]);
      if (from_half && (j == 0 || 2 * j == n)) line[j].imag(0);
    }
    line = transformed(line, inverse, norm);
    for (std::int64_t k = 0; k < kept; ++k)
      result[(index / stride * kept + k) * stride + index % stride] = line[k];
  }
  return result;
}

/// A real signal's halved axis goes first, and then the others from the last. If `is_reversed`, so is that.
template <typename Real>
Line<Real> along_axes(Line<Real> data, Type type, const Shape& shape, const FftOptions& options,
                      bool is_reversed) {
  std::vector<int> axes = options.axes.empty() ? std::vector{-1} : options.axes;
  for (int& axis : axes) axis = (axis + shape.rank()) % shape.rank();
  const int halved = is_complex(type) ? -1 : axes.back();
  std::ranges::sort(axes, std::greater{}, [&](int axis) { return axis == halved ? shape.rank() : axis; });
  if (is_reversed) std::ranges::reverse(axes);

  const Shape spectrum = spectrum_shape(type, shape, options.axes);
  for (const int axis : axes) {
    if (shape[axis] == 1 && axis != halved) continue;
    const bool from_half = axis == halved && options.inverse;
    const bool to_half = axis == halved && !options.inverse;
    data = along_axis(data, to_half ? shape : spectrum, from_half ? shape : spectrum, axis, from_half,
                      options.inverse, options.norm);
  }
  return data;
}

template <typename Real>
Line<Real> to_line(const std::vector<Real>& parts, bool are_pairs) {
  if (!are_pairs) return {parts.begin(), parts.end()};
  Line<Real> line(parts.size() / 2);
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = {parts[2 * i], parts[2 * i + 1]};
  return line;
}

template <typename Real>
std::vector<Real> to_parts(const Line<Real>& line, bool as_pairs) {
  std::vector<Real> parts;
  for (const std::complex<Real> z : line) {
    parts.push_back(z.real());
    if (as_pairs) parts.push_back(z.imag());
  }
  return parts;
}

}  // namespace

std::complex<double> rounded_root(std::int64_t k, std::int64_t n) {
  const Quad pi = Quad{0x1.921fb54442d18p+1} + Quad{0x1.1a62633145c07p-53} - Quad{0x1.f1976b7ed8fbcp-109};
  // Taylor's series, from the nearest quarter turn.
  const std::int64_t quarters = (4 * k + n / 2) / n;
  const Quad angle = pi * static_cast<Quad>(quarters * n - 4 * k) / static_cast<Quad>(2 * n);
  std::array<Quad, 4> sums{};  // Of the terms with each power of i.
  Quad term = 1;
  for (int power = 0; power < 30; ++power) {
    sums[power % 4] += term;
    term *= angle / (power + 1);
  }
  std::complex<double> root{static_cast<double>(sums[0] - sums[2]), static_cast<double>(sums[1] - sums[3])};
  for (std::int64_t turn = 0; turn < quarters; ++turn) root = {root.imag(), -root.real()};
  return root;
}

template <typename Real>
std::vector<Real> fft_in_order(Type type, const std::vector<Real>& input, const Shape& shape,
                               const FftOptions& options) {
  const bool to_real = options.inverse && !is_complex(type);
  const Line<Real> data = to_line(input, is_complex(type) || options.inverse);
  return to_parts(along_axes(data, type, shape, options, to_real), !to_real);
}

template <typename Real>
std::vector<Real> filter_in_order(Type type, const std::vector<Real>& input, const Shape& shape,
                                  const std::vector<Real>& response, const std::vector<int>& axes) {
  Line<Real> data = along_axes(to_line(input, is_complex(type)), type, shape, {.axes = axes}, false);
  const Line<Real> gains = to_line(response, response.size() > data.size());
  for (std::size_t k = 0; k < data.size(); ++k) data[k] = scaled(times(data[k], gains[k]), 1);
  return to_parts(along_axes(data, type, shape, {.inverse = true, .axes = axes}, true), is_complex(type));
}

template std::vector<float> fft_in_order(Type, const std::vector<float>&, const Shape&, const FftOptions&);
template std::vector<double> fft_in_order(Type, const std::vector<double>&, const Shape&, const FftOptions&);
template std::vector<float> filter_in_order(Type, const std::vector<float>&, const Shape&,
                                            const std::vector<float>&, const std::vector<int>&);
template std::vector<double> filter_in_order(Type, const std::vector<double>&, const Shape&,
                                             const std::vector<double>&, const std::vector<int>&);

}  // namespace troika::reference
