// The tables of the FFT kernel for CPUs, gathered on the host.
#pragma once

#include <complex>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "kernels/fft/cpu_job.h"
#include "kernels/fft/tables.hpp"

namespace troika::kernels::fft_lines {

/// The complex values in a line.
[[nodiscard]] constexpr int width_of(Type type) {
  return type == Type::c32 ? line_bytes / 4 : line_bytes / 8;
}

/// Each `add` returns where its table starts.
class Tables {
 public:
  /// The orders start with the natural one, for up to `longest` lines.
  Tables(Type type, std::int64_t longest);

  std::int32_t add(std::span<const std::complex<double>> values);
  std::int32_t add_lines(std::int64_t count,
                         const std::function<std::complex<double>(std::int64_t line, int lane)>& value);
  /// For a length of at most max_lines, with no prime factor above max_prime.
  Stages add_stages(std::int64_t length);

  /// The line where `frequency` lies when scrambled.
  [[nodiscard]] std::int32_t line_of(const Stages& stages, std::int64_t frequency) const {
    return orders_[stages.order + frequency];
  }

  [[nodiscard]] Buffer values(const Device& device) const { return table_of(device, type_, values_); }
  [[nodiscard]] Buffer orders(const Device& device) const { return Buffer{device, orders_}; }

 private:
  [[nodiscard]] std::int32_t end() const { return static_cast<std::int32_t>(2 * values_.size()); }

  Type type_;
  FftValues values_;
  std::vector<std::int32_t> orders_;
};

}  // namespace troika::kernels::fft_lines
