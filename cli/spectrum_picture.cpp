#include <algorithm>
#include <cmath>

#include "cli/spectrum.hpp"

namespace troika::cli {

io::HostArray spectrum_picture(const io::HostArray& spectrum, const std::vector<int>& axes,
                               std::int64_t channels) {
  // From white to black. It shows all of an 8-bit photograph, and none of f32's rounding.
  constexpr double range = 1e6;
  const std::int64_t rows = spectrum.shape()[0];
  const std::int64_t columns = spectrum.shape()[1];
  const std::int64_t stride = io::channels_of(spectrum.shape());
  std::vector<double> magnitudes(rows * columns);
  for (std::int64_t i = 0; i < rows * columns; ++i) {
    for (std::int64_t channel = 0; channel < channels; ++channel) {
      magnitudes[i] = std::hypot(magnitudes[i], std::abs(complex_at(spectrum, i * stride + channel)));
    }
  }
  const double highest = std::ranges::max(magnitudes);

  // As numpy.fft.fftshift.
  const std::int64_t down = std::ranges::count(axes, 0) * (rows / 2);
  const std::int64_t right = std::ranges::count(axes, 1) * (columns / 2);
  io::HostArray picture{Type::u8, {rows, columns}};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      const double part = highest > 0 ? magnitudes[row * columns + column] / highest : 0;
      picture.values<std::uint8_t>()[(row + down) % rows * columns + (column + right) % columns] =
          static_cast<std::uint8_t>(std::lround(255 * std::log1p(range * part) / std::log1p(range)));
    }
  }
  return picture;
}

}  // namespace troika::cli
