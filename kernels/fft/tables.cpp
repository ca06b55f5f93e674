#include "kernels/fft/tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>
#include <type_traits>

namespace troika::kernels {
namespace {

/// Without the checks for infinities that operator* makes.
template <typename Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

template <typename Real>
std::complex<Real> unit_root(std::int64_t k, std::int64_t n) {
  // Whole quarter turns are taken out in integers, so the axes are exact and the angle stays small.
  const std::int64_t quarters = 4 * (k % n) / n;
  const Real angle = std::numbers::pi_v<Real> / 2 * static_cast<Real>(4 * (k % n) % n) / static_cast<Real>(n);
  std::complex<Real> root{std::cos(angle), -std::sin(angle)};
  for (std::int64_t turn = 0; turn < quarters; ++turn) root = {root.imag(), -root.real()};
  return root;
}

int low_bits_of(std::int64_t n) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n))) / 2;
}

template <typename Real>
std::vector<std::complex<Real>> split_table(std::int64_t n) {
  const std::int64_t step = std::int64_t{1} << low_bits_of(n);
  std::vector<std::complex<Real>> table;
  table.reserve(step + n / step + 1);
  for (std::int64_t k = 0; k < step; ++k) table.push_back(unit_root<Real>(k, n));
  for (std::int64_t k = 0; k < n; k += step) table.push_back(unit_root<Real>(k, n));
  return table;
}

template <typename Real>
std::complex<Real> split_root(const std::vector<std::complex<Real>>& table, int low_bits, std::int64_t k) {
  const std::int64_t step = std::int64_t{1} << low_bits;
  return times(table[k & (step - 1)], table[step + (k >> low_bits)]);
}

/// The transform of `Radix` values, 2, 4 or odd, into `to`, `apart` from each other. `roots` are those of
/// Radix, `step` apart.
template <int Radix, typename Real>
void butterfly(const std::array<std::complex<Real>, Radix>& v, const std::complex<Real>* roots,
               std::int64_t step, std::complex<Real>* to, std::int64_t apart) {
  using Complex = std::complex<Real>;
  const auto put_pair = [&](int k, Complex even, Complex odd) {
    to[k * apart] = even + Complex{-odd.imag(), odd.real()};
    to[(Radix - k) * apart] = even - Complex{-odd.imag(), odd.real()};
  };
  Complex sum = v[0];
  for (int r = 1; r < Radix; ++r) sum += v[r];
  to[0] = sum;
  if constexpr (Radix == 2) {
    to[apart] = v[0] - v[1];
  } else if constexpr (Radix == 4) {
    to[2 * apart] = (v[0] + v[2]) - (v[1] + v[3]);
    put_pair(1, v[0] - v[2], v[3] - v[1]);
  } else {
    for (int k = 1; 2 * k < Radix; ++k) {
      Complex even = v[0];
      Complex odd = 0;
      for (int r = 1; 2 * r < Radix; ++r) {
        const Complex root = roots[r * k % Radix * step];
        even += (v[r] + v[Radix - r]) * root.real();
        odd += (v[r] - v[Radix - r]) * root.imag();
      }
      put_pair(k, even, odd);
    }
  }
}

/// A plain Stockham transform of a smooth length.
template <typename Real>
std::vector<std::complex<Real>> transformed(std::vector<std::complex<Real>> values) {
  const std::int64_t n = std::ssize(values);
  const std::vector<std::complex<Real>> table = split_table<Real>(n);
  std::vector<std::complex<Real>> roots(n);
  for (std::int64_t k = 0; k < n; ++k) roots[k] = split_root(table, low_bits_of(n), k);

  std::vector<std::complex<Real>> next(n);
  std::int64_t done = 1;
  const auto run_stages = [&]<int Radix>(std::integral_constant<int, Radix>) {
    for (const std::int64_t columns = n / Radix; n / done % Radix == 0; done *= Radix, values.swap(next)) {
      const std::int64_t step = columns / done;
      for (std::int64_t first = 0; first < columns; first += done) {
        for (std::int64_t k = 0; k < done; ++k) {
          std::array<std::complex<Real>, Radix> v{values[first + k]};
          for (int r = 1; r < Radix; ++r) v[r] = times(values[first + k + r * columns], roots[r * k * step]);
          butterfly<Radix>(v, roots.data(), columns, &next[first * Radix + k], done);
        }
      }
    }
  };
  run_stages(std::integral_constant<int, 7>{});
  run_stages(std::integral_constant<int, 5>{});
  run_stages(std::integral_constant<int, 4>{});
  run_stages(std::integral_constant<int, 3>{});
  run_stages(std::integral_constant<int, 2>{});
  return values;
}

template <typename Real, typename Wider>
std::vector<std::complex<Real>> precise_table(std::int64_t n) {
  const std::size_t low_count = std::size_t{1} << low_bits_of(n);
  std::vector<std::complex<Real>> table;
  for (const std::complex<Wider> root : split_table<Wider>(n)) {
    if (table.size() < low_count) {
      table.emplace_back(root - Wider{1});
    } else {
      const std::complex<Real> rounded{root};
      table.push_back(rounded);
      table.emplace_back(root - std::complex<Wider>{rounded});
    }
  }
  return table;
}

template <typename Real>
FftValues response_to(const FftValues& chirp, std::int64_t padded) {
  const FftValues wrapped = wrapped_conjugate(chirp, padded);
  FftValues response;
  response.reserve(padded);
  for (const std::complex<Real> value : transformed<Real>({wrapped.begin(), wrapped.end()})) {
    response.emplace_back(value / static_cast<Real>(padded));
  }
  return response;
}

}  // namespace

UnitRoots::UnitRoots(Type type, std::int64_t n) : n_{n}, low_bits_{low_bits_of(n)} {
  if (type == Type::c32) {
    narrow_ = split_table<double>(n);
  } else {
    wide_ = split_table<long double>(n);
  }
}

std::complex<double> UnitRoots::operator[](std::int64_t k) const {
  if (2 * k == n_) return {-1, 0};
  if (4 * k == n_) return {0, -1};
  if (4 * k == 3 * n_) return {0, 1};
  return wide_.empty() ? split_root(narrow_, low_bits_, k)
                       : std::complex<double>{split_root(wide_, low_bits_, k)};
}

Buffer table_of(const Device& device, Type type, std::span<const std::complex<double>> values) {
  if (values.empty()) return Buffer{device, size_of(type)};
  if (type == Type::c64) return Buffer{device, values};
  return Buffer{device, std::vector<std::complex<float>>(values.begin(), values.end())};
}

SplitRoots split_roots(const Device& device, Type type, std::int64_t n) {
  if (type == Type::c32) return {table_of(device, type, split_table<double>(n)), low_bits_of(n)};
  const std::vector<std::complex<long double>> table = split_table<long double>(n);
  return {table_of(device, type, FftValues(table.begin(), table.end())), low_bits_of(n)};
}

PreciseRoots precise_roots(const Device& device, Type type, std::int64_t n) {
  return {type == Type::c32 ? Buffer{device, precise_table<float, double>(n)}
                            : Buffer{device, precise_table<double, long double>(n)},
          low_bits_of(n)};
}

FftValues spectrum_of(Type type, const FftValues& values) {
  if (type == Type::c32) return transformed(values);
  const auto wide = transformed<long double>({values.begin(), values.end()});
  return {wide.begin(), wide.end()};
}

FftValues chirp_of(Type type, std::int64_t length) {
  const UnitRoots roots{type, 2 * length};
  FftValues chirp(length);
  // Squares are kept modulo 2 * length, which loses no digit of the angle.
  for (std::int64_t j = 0, square = 0; 2 * j <= length; ++j) {
    chirp[j] = roots[square];
    if (j > 0) chirp[length - j] = length % 2 == 0 ? chirp[j] : -chirp[j];
    square += 2 * j + 1;
    if (square >= 2 * length) square -= 2 * length;
  }
  return chirp;
}

FftValues wrapped_conjugate(const FftValues& chirp, std::int64_t padded) {
  FftValues wrapped(padded);
  for (std::int64_t j = 0; j < std::ssize(chirp); ++j) {
    wrapped[j] = wrapped[j == 0 ? 0 : padded - j] = std::conj(chirp[j]);
  }
  return wrapped;
}

FftValues bluestein_response(Type type, std::int64_t length, std::int64_t padded) {
  const FftValues chirp = chirp_of(type, length);
  return type == Type::c32 ? response_to<double>(chirp, padded) : response_to<long double>(chirp, padded);
}

}  // namespace troika::kernels
