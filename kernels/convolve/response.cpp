#include "kernels/convolve/response.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <list>
#include <mutex>

#include "kernels/fft/cpu_tables.hpp"

namespace troika::kernels {
namespace {

/// A response is many times its filter's size, so a device keeps them by bytes and not by count.
class RecentResponses {
 public:
  Buffer find_or_make(const std::string& key, const std::function<Buffer()>& make) {
    {
      const std::lock_guard lock{mutex_};
      const auto found = std::ranges::find(entries_, key, &Entry::key);
      if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
        return found->buffer;
      }
    }
    Buffer made = make();
    const std::lock_guard lock{mutex_};
    entries_.push_front({key, made});
    bytes_ += made.size();
    while (entries_.size() > max_entries || (entries_.size() > 1 && bytes_ > max_bytes)) {
      bytes_ -= entries_.back().buffer.size();
      entries_.pop_back();
    }
    return made;
  }

 private:
  static constexpr std::size_t max_entries = 256;
  static constexpr std::size_t max_bytes = 128 << 20;

  struct Entry {
    std::string key;
    Buffer buffer;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The most recently used first.
  std::size_t bytes_ = 0;
};

Buffer kept(const Device& device, const Taps& taps, const Tiling& tiling,
            const std::function<Buffer()>& make) {
  const auto recent =
      device.cached<std::unique_ptr<RecentResponses>>("", [] { return std::make_unique<RecentResponses>(); });
  return (*recent)->find_or_make(
      fmt::format("{} {} {} {}", taps.key, tiling.rows, tiling.columns, tiling.fused), make);
}

/// Row-major. Taps are applied unflipped, so this is the conjugate of their spectrum.
FftValues response_of(const ConvolveProblem& problem, const Tiling& tiling) {
  const Taps& taps = *problem.taps;
  const auto spectrum = [&](auto first, std::int64_t count, std::int64_t length) {
    FftValues line(length);
    std::copy_n(first, count, line.begin());
    return spectrum_of(complex_type(problem.sum_type()), line);
  };
  std::vector<FftValues> across(taps.separable ? 1 : taps.rows);
  for (std::int64_t j = 0; j < std::ssize(across); ++j) {
    across[j] = spectrum(&taps.host[j * taps.columns], taps.columns, tiling.columns);
  }
  FftValues down =
      taps.separable ? spectrum(&taps.host[taps.columns], taps.rows, tiling.rows) : FftValues(taps.rows);

  const std::int64_t half = tiling.columns / 2 + 1;
  FftValues response(tiling.rows * half);
  for (std::int64_t x = 0; x < half; ++x) {
    if (!taps.separable) {
      for (std::int64_t j = 0; j < taps.rows; ++j) down[j] = across[j][x];
      down = spectrum(down.begin(), taps.rows, tiling.rows);
    }
    const std::complex<double> factor = taps.separable ? across[0][x] : 1;
    for (std::int64_t y = 0; y < tiling.rows; ++y) response[y * half + x] = std::conj(factor * down[y]);
  }
  return response;
}

/// What all filters share on tiles of one size.
struct TileTransform {
  fft_lines::Tables tables;
  FusedStages stages;
  Buffer twiddles, orders;
};

std::shared_ptr<const TileTransform> transform_of(const Device& device, Type type, const Tiling& tiling) {
  return device.cached<TileTransform>(
      fmt::format("{} {} {}", name_of(type), tiling.rows, tiling.columns), [&] {
        fft_lines::Tables tables{type, fft_lines::width_of(type)};
        const FusedStages stages{tables.add_stages(tiling.rows), tables.add_stages(tiling.columns)};
        return TileTransform{tables, stages, tables.values(device), tables.orders(device)};
      });
}

Buffer scrambled_response(const Device& device, const ConvolveProblem& problem, const Tiling& tiling,
                          const TileTransform& transform) {
  const auto frequencies = [&](const fft_lines::Stages& stages) {
    std::vector<std::int64_t> by_line(stages.length);
    for (std::int64_t k = 0; k < stages.length; ++k) by_line[transform.tables.line_of(stages, k)] = k;
    return by_line;
  };
  const std::vector<std::int64_t> down = frequencies(transform.stages.down);
  const std::vector<std::int64_t> across = frequencies(transform.stages.across);
  const FftValues response = response_of(problem, tiling);
  const Type type = complex_type(problem.sum_type());
  const int width = fft_lines::width_of(type);
  const std::int64_t rows = tiling.rows;
  const std::int64_t columns = tiling.columns;
  const std::int64_t half = columns / 2 + 1;

  fft_lines::Tables lines{type, 0};
  lines.add_lines(rows / width * columns, [&](std::int64_t line, int lane) {
    const std::int64_t y = down[line / columns * width + lane];
    const std::int64_t x = across[line % columns];
    return (x < half ? response[y * half + x] : std::conj(response[(rows - y) % rows * half + columns - x])) /
           static_cast<double>(rows * columns);
  });
  return lines.values(device);
}

}  // namespace

Array half_response(const Device& device, const ConvolveProblem& problem, const Tiling& tiling) {
  const Type type = complex_type(problem.sum_type());
  const auto make = [&] { return table_of(device, type, response_of(problem, tiling)); };
  return {kept(device, *problem.taps, tiling, make), type, {tiling.rows, tiling.columns / 2 + 1}};
}

FusedTables fused_tables(const Device& device, const ConvolveProblem& problem, const Tiling& tiling) {
  const auto transform = transform_of(device, complex_type(problem.sum_type()), tiling);
  const auto make = [&] { return scrambled_response(device, problem, tiling, *transform); };
  return {transform->stages, transform->twiddles, transform->orders,
          kept(device, *problem.taps, tiling, make)};
}

}  // namespace troika::kernels
