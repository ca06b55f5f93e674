#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "cli/output.hpp"
#include "cli/spectrum.hpp"

namespace troika::cli {

void print_peaks(const Spectra& spectra, double rate) {
  constexpr std::size_t most_peaks = 10;
  constexpr std::int64_t most_columns = 8;
  const std::int64_t channels = spectra.bins.shape()[0];
  const double bin_hz = rate / static_cast<double>(spectra.length);
  note(fmt::format("{} channel(s) of {} sample(s) at {} Hz, so bins are {:.4g} Hz apart", channels,
                   spectra.length, rate, bin_hz));

  std::vector<Peak> peaks = find_peaks(spectra, most_peaks);
  if (peaks.empty()) print("silence: the signal is constant\n");
  // To a tenth of a bin or finer.
  const auto decimals = static_cast<int>(std::clamp(1 - std::floor(std::log10(bin_hz)), 0.0, 17.0));
  const std::size_t width = fmt::formatted_size("{:.{}f}", spectra.is_real ? rate / 2 : -rate / 2, decimals);
  for (Peak& peak : peaks) {
    // A channel without the tone shows 0 rather than its noise.
    std::ranges::replace_if(peak.amplitudes, [&](double part) { return part < 1e-3 * peak.amplitude; }, 0);
    print(fmt::format("{:{}.{}f} Hz  ", peak.cycles * bin_hz, width, decimals));
    print(channels <= most_columns ? fmt::format("amplitude {:.3g}\n", fmt::join(peak.amplitudes, " "))
                                   : fmt::format("rms amplitude {:.3g}\n", peak.amplitude));
  }
}

}  // namespace troika::cli
