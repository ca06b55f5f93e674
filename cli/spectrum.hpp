// What the command makes of a spectrum on the host: a list of its peaks, or a picture.
#pragma once

#include <complex>
#include <cstdint>
#include <vector>

#include "io/host_array.hpp"

namespace troika::cli {

/// Element `index` of an array of c32 or c64.
[[nodiscard]] inline std::complex<double> complex_at(const io::HostArray& array, std::int64_t index) {
  if (array.type() == Type::c32) return array.values<std::complex<float>>()[index];
  return array.values<std::complex<double>>()[index];
}

/// The transforms of signals of one length, each divided by that length.
struct Spectra {
  io::HostArray bins;   ///< (channels, bins), finite.
  std::int64_t length;  ///< Of a signal.
  bool is_real;         ///< Whether only the first length / 2 + 1 bins are there.
};

struct Peak {
  double cycles = 0;                 ///< In the whole signal. Only a complex signal has negative ones.
  double amplitude = 0;              ///< The root mean square of the channels'.
  std::vector<double> amplitudes{};  ///< Of each channel's sinusoid.
};

/// Up to `most` distinct peaks, strongest first. A constant offset is none, nor is rounding noise.
[[nodiscard]] std::vector<Peak> find_peaks(const Spectra& spectra, std::size_t most);

/// Prints the strongest frequencies of signals with `rate` samples a second.
void print_peaks(const Spectra& spectra, double rate);

/// The log magnitude of a finite spectrum of (rows, columns[, channels]) as a grey image, with frequency 0 at
/// the centre of each of `axes`. The first `channels` are combined.
[[nodiscard]] io::HostArray spectrum_picture(const io::HostArray& spectrum, const std::vector<int>& axes,
                                             std::int64_t channels);

}  // namespace troika::cli
