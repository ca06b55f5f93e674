#include "kernels/fft/tables.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "kernels/fft/factors.hpp"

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

/// A plain Stockham transform of a smooth length.
template <typename Real>
std::vector<std::complex<Real>> transformed(std::vector<std::complex<Real>> values) {
  const std::int64_t n = std::ssize(values);
  const std::vector<std::complex<Real>> table = split_table<Real>(n);
  std::vector<std::complex<Real>> roots(n);
  for (std::int64_t k = 0; k < n; ++k) roots[k] = split_root(table, low_bits_of(n), k);

  std::vector<std::complex<Real>> next(n);
  std::int64_t done = 1;
  for (const int radix : radices_of(n, std::array{7, 5, 3, 2})) {
    const std::int64_t columns = n / radix;
    for (std::int64_t k = 0; k < done * radix; ++k) {
      // Output k of a transform of done * radix points is a polynomial in its root.
      const std::complex<Real> root = roots[k * (columns / done)];
      for (std::int64_t c = k % done, to = k; c < columns; c += done, to += done * radix) {
        std::complex<Real> sum = values[c + (radix - 1) * columns];
        for (int r = radix - 2; r >= 0; --r) sum = times(sum, root) + values[c + r * columns];
        next[to] = sum;
      }
    }
    values.swap(next);
    done *= radix;
  }
  return values;
}

template <typename Real>
std::vector<std::complex<Real>> chirp_as(Type type, std::int64_t length) {
  const UnitRoots roots{type, 2 * length};
  std::vector<std::complex<Real>> chirp(length);
  // Squares are kept modulo 2 * length, which loses no digit of the angle.
  for (std::int64_t j = 0, square = 0; 2 * j <= length; ++j) {
    chirp[j] = std::complex<Real>{roots[square]};
    if (j > 0) chirp[length - j] = length % 2 == 0 ? chirp[j] : -chirp[j];
    square += 2 * j + 1;
    if (square >= 2 * length) square -= 2 * length;
  }
  return chirp;
}

template <typename Real>
FftValues response_to(const FftValues& chirp, std::int64_t padded) {
  std::vector<std::complex<Real>> wrapped(padded);
  for (std::int64_t j = 0; j < std::ssize(chirp); ++j) {
    wrapped[j] = wrapped[j == 0 ? 0 : padded - j] = std::conj(chirp[j]);
  }
  FftValues response;
  response.reserve(padded);
  for (const std::complex<Real> value : transformed(std::move(wrapped))) {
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

FftValues spectrum_of(Type type, const FftValues& values) {
  if (type == Type::c32) return transformed(values);
  const auto wide = transformed<long double>({values.begin(), values.end()});
  return {wide.begin(), wide.end()};
}

FftValues chirp_of(Type type, std::int64_t length) { return chirp_as<double>(type, length); }

Buffer chirp_table(const Device& device, Type type, std::int64_t length) {
  return type == Type::c32 ? Buffer{device, chirp_as<float>(type, length)}
                           : Buffer{device, chirp_as<double>(type, length)};
}

FftValues bluestein_response(Type type, std::int64_t length, std::int64_t padded) {
  const FftValues chirp = chirp_of(type, length);
  return type == Type::c32 ? response_to<double>(chirp, padded) : response_to<long double>(chirp, padded);
}

}  // namespace troika::kernels
