// A steady tone that lies `offset` bins past bin k puts c * offset / (offset - j) into bin k + j, on top of
// the nearly level skirts of other tones. A peak of that shape is placed between the bins, and given its
// whole amplitude. Any other peak is taken as its bin stands, and only if nothing near it is higher: a voice
// or a burst has many local maxima to one pitch.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include "cli/spectrum.hpp"

namespace troika::cli {
namespace {

constexpr int fitted_bins = 2;  ///< On each side.
constexpr double worst_fit =
    0.01;  ///< The power that a steady tone may leave unexplained, as a part of its own.
constexpr double quarter_tone = 0.03;  ///< What is near, as a part of the frequency.
constexpr double weakest_tone = 1e-3;  ///< As a part of the highest bin.
constexpr double weakest_other = 1e-2;

class PeakFinder {
 public:
  explicit PeakFinder(const Spectra& spectra)
      : spectra_{spectra}, channels_{spectra.bins.shape()[0]}, levels_(spectra.bins.shape()[1]) {
    for (std::int64_t channel = 0; channel < channels_; ++channel) {
      for (std::int64_t bin = 0; bin < bins(); ++bin) {
        levels_[bin] = std::hypot(levels_[bin], std::abs(complex_at(spectra.bins, channel * bins() + bin)));
      }
    }
    const double epsilon = spectra.bins.type() == Type::c32 ? std::numeric_limits<float>::epsilon()
                                                            : std::numeric_limits<double>::epsilon();
    rounding_ = 2 * epsilon * levels_[0];
    levels_[0] = 0;
    highest_ = std::ranges::max(levels_);
    // A complex tone's skirt runs on through bin 0, where a gap would make a peak of the bin beside it.
    if (!spectra.is_real && bins() > 2) levels_[0] = 0.499 * levels_[1] + 0.499 * levels_.back();
  }

  [[nodiscard]] std::int64_t bins() const { return std::ssize(levels_); }

  [[nodiscard]] std::optional<Peak> peak_at(std::int64_t bin) const {
    if (levels_[bin] <= std::max(rounding_, weakest_tone * highest_) || !is_highest(bin, 1)) return {};
    const std::int64_t cycles = 2 * bin <= spectra_.length ? bin : bin - spectra_.length;
    const std::optional<double> offset = tone_offset(bin);
    const auto near = static_cast<std::int64_t>(quarter_tone * static_cast<double>(std::abs(cycles)));
    if (!offset && (levels_[bin] < weakest_other * highest_ || !is_highest(bin, near))) return {};

    // A real signal has the other half of its amplitude at the negative frequency.
    const double sides = spectra_.is_real && 2 * bin != spectra_.length ? 2 : 1;
    Peak peak{.cycles = static_cast<double>(cycles) + offset.value_or(0)};
    for (std::int64_t channel = 0; channel < channels_; ++channel) {
      const double amplitude = offset ? tone_amplitude(channel, bin, *offset) : std::abs(at(channel, bin));
      peak.amplitudes.push_back(sides * amplitude);
      peak.amplitude = std::hypot(peak.amplitude, sides * amplitude / std::sqrt(channels_));
    }
    return peak;
  }

 private:
  [[nodiscard]] std::int64_t wrapped(std::int64_t bin) const {
    return (bin % spectra_.length + spectra_.length) % spectra_.length;
  }

  /// Of any bin, stored or not, without the constant offset.
  [[nodiscard]] std::complex<double> at(std::int64_t channel, std::int64_t bin) const {
    bin = wrapped(bin);
    if (bin == 0) return 0;
    if (bin < bins()) return complex_at(spectra_.bins, channel * bins() + bin);
    return std::conj(complex_at(spectra_.bins, channel * bins() + spectra_.length - bin));
  }

  /// Within `reach` bins. Of equals, the first is. Searching outward makes the cost for all bins n log n.
  [[nodiscard]] bool is_highest(std::int64_t bin, std::int64_t reach) const {
    const auto level = [&](std::int64_t other) {
      return wrapped(other) < bins() ? levels_[wrapped(other)] : 0;
    };
    for (std::int64_t step = 1; step <= reach; ++step) {
      if (level(bin - step) >= levels_[bin] || level(bin + step) > levels_[bin]) return false;
    }
    return true;
  }

  /// A second difference, in which the slowly changing skirts of other tones cancel.
  [[nodiscard]] std::complex<double> curvature(std::int64_t channel, std::int64_t bin) const {
    return 2.0 * at(channel, bin) - at(channel, bin - 1) - at(channel, bin + 1);
  }

  /// Nothing unless the peak has a steady tone's shape. Values are divided by the peak's, to stay in range.
  [[nodiscard]] std::optional<double> tone_offset(std::int64_t bin) const {
    double product = 0;
    double power = 0;
    for (std::int64_t channel = 0; channel < channels_; ++channel) {
      const std::complex<double> curve = curvature(channel, bin) / levels_[bin];
      product += std::real((at(channel, bin - 1) - at(channel, bin + 1)) / levels_[bin] * std::conj(curve));
      power += std::norm(curve);
    }
    const double offset = product / power;
    double misfit = 0;
    double own = 0;
    for (std::int64_t channel = 0; channel < channels_; ++channel) {
      const std::complex<double> tone = tone_in_bin(channel, bin, offset);
      const std::complex<double> skirts = at(channel, bin) - tone;
      own += std::norm(tone / levels_[bin]);
      for (int j = -fitted_bins; j <= fitted_bins; ++j) {
        if (j == 0) continue;
        misfit += std::norm((at(channel, bin + j) - skirts - tone * offset / (offset - j)) / levels_[bin]);
      }
    }
    return std::abs(offset) < 1 && misfit < worst_fit * own ? std::optional{offset} : std::nullopt;
  }

  [[nodiscard]] std::complex<double> tone_in_bin(std::int64_t channel, std::int64_t bin,
                                                 double offset) const {
    return curvature(channel, bin) / 2.0 * (1 - offset * offset);
  }

  [[nodiscard]] double tone_amplitude(std::int64_t channel, std::int64_t bin, double offset) const {
    const double angle = std::numbers::pi * offset;
    return std::abs(tone_in_bin(channel, bin, offset)) * (angle == 0 ? 1 : angle / std::sin(angle));
  }

  const Spectra& spectra_;
  std::int64_t channels_;
  std::vector<double> levels_;  ///< Of all channels together. Phases play no part, so none cancels another.
  double highest_ = 0;
  double rounding_ = 0;  ///< What the constant offset may leave in any bin.
};

}  // namespace

std::vector<Peak> find_peaks(const Spectra& spectra, std::size_t most) {
  const PeakFinder finder{spectra};
  std::vector<Peak> peaks;
  for (std::int64_t bin = 1; bin < finder.bins(); ++bin) {
    std::optional<Peak> peak = finder.peak_at(bin);
    if (!peak) continue;
    peaks.insert(std::ranges::upper_bound(peaks, peak->amplitude, std::greater{}, &Peak::amplitude),
                 std::move(*peak));
    if (peaks.size() > most) peaks.pop_back();
  }
  return peaks;
}

}  // namespace troika::cli
