// The FFT method on the CPU backend: a thread takes a tile from the image to the output within its cache.
// Compiled once a target, after cpu_walk.h, whose packing and writing of rows it shares.
//
// Two halves, one above the other in the image, are the real and the imaginary part of a complex tile; a real
// filter keeps them apart. The tile is held as strips of the FFT's lines (see fft/cpu_lines.h), whose lanes
// are neighbouring samples, so columns are transformed where they lie and channels cost nothing. Then a
// line's worth of rows at a time is transposed, transformed, multiplied and brought back, within the
// first-level cache. The response is stored in the order that the stages leave, so nothing is ever sorted.
#include <algorithm>
#include <cmath>

#include "kernels/common/arithmetic.hpp"
#include "kernels/convolve/response.hpp"
#include "kernels/fft/cpu_lines-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE::convolution {

/// Where things lie in a thread's work memory, in bytes. The strips come first. The direct method has one
/// half at a time in their place, as plain rows.
template <typename Sum>
struct FusedWork {
  static constexpr std::int64_t sum_bytes = sizeof(Sum);
  static constexpr std::int64_t line_size = std::int64_t{2} * fft_lines::line_bytes;

  explicit FusedWork(const SpectralJob& job)
      : samples{static_cast<int>(job.tile_columns * job.tile_channels)},
        strip_pitch{job.tile_rows + 1},
        row_pitch{static_cast<int>(round_up(samples, step_width) + cache_line_bytes / sum_bytes)},
        rows{std::max(2 * strip_pitch * samples, (job.tile_rows + step_rows) * row_pitch) * sum_bytes},
        row{rows + samples * line_size},
        peaks{row + samples * sum_bytes},
        places{peaks + samples * sum_bytes},
        marks{places + samples * std::int64_t{sizeof(std::int32_t)}},
        size{marks + 2 * job.tile_rows * samples + cache_line_bytes} {}

  int samples;  ///< In a row of the tile.
  // In lines and in sums. They are odd, so that what lies that far apart is spread over the cache's sets.
  std::int64_t strip_pitch;
  int row_pitch;

  std::int64_t rows;   ///< A line's worth of rows, transposed: a line for each sample, channel after channel.
  std::int64_t row;    ///< One row on its way in or out.
  std::int64_t peaks;  ///< The largest magnitude in each column, or a NaN.
  std::int64_t places;  ///< Each sample's line among the transposed rows.
  std::int64_t marks;  ///< A byte for each sample of each half, which tells whether a NaN reaches its output.
  std::int64_t size;
};

/// Each mark takes in those after it, `step` apart, up to `reach` in all.
inline void spread_marks(unsigned char* marks, std::int64_t count, std::int64_t step, std::int64_t reach) {
  const hn::ScalableTag<unsigned char> bytes;
  for (std::int64_t done = 1; done < reach; done *= 2) {
    const std::int64_t shift = std::min(done, reach - done) * step;
    for (std::int64_t i = 0; i + shift < count; i += hn::MaxLanes(bytes)) {
      hn::StoreU(hn::Or(hn::LoadU(bytes, marks + i), hn::LoadU(bytes, marks + i + shift)), bytes, marks + i);
    }
  }
}

/// A kernel's arguments.
template <typename Sum>
struct FusedOperands {
  const SpectralJob& job;
  const FusedStages& stages;
  Sum border_value;
  const unsigned char* image;
  unsigned char* output;
  const Sum* taps;
  const Sum* twiddles;
  const std::int32_t* in_order;  ///< 0, 1, 2 and so on.
  const Sum* response;
};

template <typename Sum>
class FusedTile {
  using Fft = fft_lines::HWY_NAMESPACE::Lines<Sum>;
  using Line = typename Fft::Line;
  static constexpr int line_width = Fft::line_width;
  /// A tile's rows are too short for the hardware to fetch them ahead.
  static constexpr int rows_ahead = 8;

 public:
  FusedTile(const FusedOperands<Sum>& operands, std::int64_t index, std::byte* work)
      : p_{operands},
        job_{operands.job},
        tile_{tile_at(&job_, index)},
        layout_{job_},
        work_{work},
        kept_{static_cast<int>(tile_.width * job_.tile_channels)},
        filled_{tile_.width == job_.step_across
                    ? layout_.samples
                    : static_cast<int>(kept_ + (job_.frame.columns - 1) * job_.tile_channels)} {
    band_.frame = job_.frame;
    band_.frame.channels = job_.tile_channels;
    band_.band_width = layout_.row_pitch;
    band_.border = job_.border;
  }

  void filter() const {
    read(false);
    const Sum* const peaks = at<Sum>(layout_.peaks);
    const bool has_nan = std::any_of(peaks, peaks + filled_, [](Sum peak) { return std::isnan(peak); });
    if (has_nan) read(true);
    if (!suits_transform()) return filter_directly();
    transform();
    write(has_nan);
  }

 private:
  template <typename T>
  [[nodiscard]] T* at(std::int64_t offset) const {
    return reinterpret_cast<T*>(work_ + offset);
  }
  /// The strip that begins with `sample`.
  [[nodiscard]] Line* strip(int sample) const {
    return at<Line>(0) + sample / line_width * layout_.strip_pitch;
  }
  [[nodiscard]] unsigned char* marks(int half, std::int64_t y) const {
    return at<unsigned char>(layout_.marks) + (half * job_.tile_rows + y) * layout_.samples;
  }
  [[nodiscard]] std::int64_t top(int half) const { return tile_.top + half * job_.step_down / 2; }
  /// Of a half's outputs. It is not positive for a half below the image.
  [[nodiscard]] std::int64_t height(int half) const {
    return std::min(job_.step_down / 2, job_.frame.height - top(half));
  }

  /// Whether a row of the tile is adjacent sums in memory.
  [[nodiscard]] bool is_plain(const SampleLayout& layout) const {
    return layout.element_bytes == sizeof(Sum) && layout.pixel_stride == job_.tile_channels;
  }

  /// Whether row `y` of a half is under the filter of some output.
  [[nodiscard]] bool is_in_reach(int half, std::int64_t y) const {
    return height(half) > 0 && y < height(half) + job_.frame.rows - 1;
  }

  /// Asks for `count` pixels of a plane's row `y` from column `x` on, as far as they are in the image.
  void fetch_row(const SampleLayout& layout, const unsigned char* plane, std::int64_t y, std::int64_t x,
                 std::int64_t count) const {
    // Pixels that lie far apart would bring in mostly what is between them.
    if (y < 0 || y >= job_.frame.height || layout.pixel_stride > std::int64_t{4} * job_.tile_channels) return;
    const auto place = [&](std::int64_t column) {
      return plane + (y * layout.row_stride +
                      std::clamp<std::int64_t>(column, 0, job_.frame.width - 1) * layout.pixel_stride) *
                         layout.element_bytes;
    };
    const unsigned char* const last = place(x + count - 1);
    for (const unsigned char* next = place(x); next < last; next += cache_line_bytes)
      __builtin_prefetch(next);
    __builtin_prefetch(last);
  }

  /// Fills `row` with a whole row of a half, with 0 where no output reaches.
  void pack_row(int half, std::int64_t y, Sum* row) const {
    const int count = is_in_reach(half, y) ? filled_ : 0;
    if (count > 0) {
      pack_line(&band_, p_.image + tile_.image, p_.border_value, top(half) + y - job_.frame.above,
                (tile_.start - job_.frame.left) * job_.tile_channels, count, row);
    }
    std::fill(row + count, row + layout_.samples, 0);
  }

  [[nodiscard]] unsigned char* output_row(int half, std::int64_t y) const {
    return p_.output + tile_.output +
           (top(half) + y) * job_.frame.output.row_stride * job_.frame.output.element_bytes;
  }

  void write_row(int half, std::int64_t y, const Sum* sums) const {
    write_samples(&band_, sums, tile_.start * job_.tile_channels, kept_, output_row(half, y));
  }

  /// Fills the strips and the peaks; on request with 0 for each NaN, and marking the outputs that it reaches.
  HWY_NOINLINE void read(bool marks_nans) const {
    const hn::RebindToSigned<hn::ScalableTag<Sum>> bits;  // As integers, magnitudes are in order up to NaN.
    const int samples = layout_.samples;
    const std::int64_t pitch = layout_.strip_pitch;
    Sum* const row = at<Sum>(layout_.row);
    Sum* const peaks = at<Sum>(layout_.peaks);
    std::fill_n(peaks, samples, 0);
    const std::int64_t first = (tile_.start - job_.frame.left) * job_.tile_channels;
    const bool in_place = is_plain(job_.frame.image) && !marks_nans && first >= 0 && filled_ == samples &&
                          first + samples <= job_.frame.width * job_.tile_channels;
    for (int half = 0; half < 2; ++half) {
      for (int y = 0; y < job_.tile_rows; ++y) {
        const std::int64_t source = top(half) + y - job_.frame.above;
        fetch_row(job_.frame.image, p_.image + tile_.image, source + rows_ahead,
                  tile_.start - job_.frame.left, job_.tile_columns);
        const Sum* pixels = row;
        if (in_place && source >= 0 && source < job_.frame.height && is_in_reach(half, y)) {
          pixels = reinterpret_cast<const Sum*>(p_.image + tile_.image) +
                   source * job_.frame.image.row_stride + first;
        } else {
          pack_row(half, y, row);
          if (marks_nans) take_out_nans(row, samples, marks(half, y));
        }
        Line* line = strip(0) + y;
        for (int x = 0; x < samples; x += line_width, line += pitch) {
          for (int lane = 0; lane < line_width; lane += lanes<Sum>) {
            const auto part = hn::LoadU(tag<Sum>, pixels + x + lane);
            hn::Store(part, tag<Sum>, (half == 0 ? line->re : line->im) + lane);
            const auto peak = hn::Max(hn::BitCast(bits, hn::Abs(part)),
                                      hn::BitCast(bits, hn::Load(tag<Sum>, peaks + x + lane)));
            hn::Store(hn::BitCast(tag<Sum>, peak), tag<Sum>, peaks + x + lane);
          }
        }
      }
    }
    if (!marks_nans) return;
    spread_marks(marks(0, 0), 2 * job_.tile_rows * samples, job_.tile_channels, job_.frame.columns);
    spread_marks(marks(0, 0), 2 * job_.tile_rows * samples, samples, job_.frame.rows);
  }

  static void take_out_nans(Sum* HWY_RESTRICT row, int count, unsigned char* HWY_RESTRICT marks) {
    for (int x = 0; x < count; ++x) marks[x] = std::isnan(row[x]);
    for (int x = 0; x < count; x += lanes<Sum>) {
      const auto pixels = hn::Load(tag<Sum>, row + x);
      hn::Store(hn::IfThenElseZero(hn::Eq(pixels, pixels), pixels), tag<Sum>, row + x);
    }
  }

  static void put_back_nans(Sum* HWY_RESTRICT row, int count, const unsigned char* HWY_RESTRICT marks) {
    for (int x = 0; x < count; ++x) {
      const Sum sum = row[x];
      row[x] = marks[x] != 0 ? Sum{NAN} : sum;
    }
  }

  [[nodiscard]] HWY_NOINLINE bool suits_transform() const {
    for (int channel = 0; channel < job_.tile_channels; ++channel) {
      std::int32_t peak = 0;
      for (int x = channel; x < filled_; x += job_.tile_channels)
        peak = std::max(peak, rank_of(at<Sum>(layout_.peaks)[x]));
      if (!is_in_range(&job_, peak)) return false;
      const unsigned char* const plane = p_.image + tile_.image + channel * job_.frame.image.element_bytes;
      for (std::int64_t y = 0; peak > job_.most_unchecked && y < tile_.height;
           y += cell_side(job_.frame.rows)) {
        if (!has_even_cells(&job_, plane, tile_, y, peak, Sum{1})) return false;
      }
    }
    return true;
  }

  /// Leaves the halves swapped: the forward transform of a swapped spectrum is its swapped inverse.
  HWY_NOINLINE void transform() const {
    typename Fft::Ahead nothing_ahead{};
    const auto run = [&](const fft_lines::Stages& stages, bool back, Line* lines) {
      Fft::run_stages(&stages, 0, stages.count, p_.twiddles, back, lines, line_width, &nothing_ahead);
    };
    const auto columns = static_cast<int>(job_.tile_columns);
    auto* const places = at<std::int32_t>(layout_.places);
    for (int channel = 0; channel < job_.tile_channels; ++channel) {
      for (int x = 0; x < columns; ++x) places[x * job_.tile_channels + channel] = channel * columns + x;
    }

    for (int x = 0; x < filled_; x += line_width) run(p_.stages.down, false, strip(x));
    Line* const rows = at<Line>(layout_.rows);
    const auto* response = reinterpret_cast<const Line*>(p_.response);
    for (int y = 0; y < job_.tile_rows; y += line_width, response += columns) {
      for (int x = 0; x < layout_.samples; x += line_width) {
        job_.tile_channels == 1 ? transpose(strip(x) + y, p_.in_order, rows + x)
                                : Fft::transpose_lines(strip(x) + y, p_.in_order, line_width, rows,
                                                       places + x, line_width, false, nullptr);
      }
      for (Line* channel = rows; channel != rows + layout_.samples; channel += columns) {
        run(p_.stages.across, false, channel);
        multiply_and_swap(channel, response, columns);
        run(p_.stages.across, true, channel);
      }
      for (int x = 0; x < kept_; x += line_width) transpose(rows, places + x, strip(x) + y);
    }
    for (int x = 0; x < kept_; x += line_width) run(p_.stages.down, true, strip(x));
  }

  static HWY_NOINLINE void transpose(const Line* source, const std::int32_t* from, Line* target) {
    Fft::transpose_lines(source, from, line_width, target, nullptr, line_width, false, nullptr);
  }

  static HWY_NOINLINE void multiply_and_swap(Line* lines, const Line* response, int count) {
    for (int x = 0; x < count; ++x) {
      for (int lane = 0; lane < line_width; lane += lanes<Sum>) {
        const auto product = Fft::times(Fft::load(lines + x, lane), Fft::load_table(response + x, lane));
        Fft::store(Fft::complex_of(product.im, product.re), lines + x, lane);
      }
    }
  }

  HWY_NOINLINE void write(bool has_nan) const {
    const int kept = kept_;
    const std::int64_t pitch = layout_.strip_pitch;
    Sum* const row = at<Sum>(layout_.row);
    const bool in_place = is_plain(job_.frame.output) && !has_nan && kept % line_width == 0;
    for (int half = 0; half < 2; ++half) {
      for (int y = 0; y < height(half); ++y) {
        Sum* const sums =
            in_place ? reinterpret_cast<Sum*>(output_row(half, y)) + tile_.start * job_.tile_channels : row;
        const bool stream =
            in_place && job_.stream != 0 && reinterpret_cast<std::uintptr_t>(sums) % cache_line_bytes == 0;
        if (!stream)
          fetch_row(job_.frame.output, p_.output + tile_.output, top(half) + y + rows_ahead, tile_.start,
                    tile_.width);
        const Line* line = strip(0) + y;
        for (int x = 0; x < kept; x += line_width, line += pitch) {
          for (int lane = 0; lane < line_width; lane += lanes<Sum>) {
            Fft::store_array(hn::Load(tag<Sum>, (half == 0 ? line->im : line->re) + lane), sums + x + lane,
                             stream);
          }
        }
        if (has_nan) put_back_nans(row, kept, marks(half, y));
        if (!in_place) write_row(half, y, row);
      }
    }
    if (job_.stream != 0) hwy::FlushStream();
  }

  /// In place, since an output needs no pixel above it or to its left.
  HWY_NOINLINE void filter_directly() const {
    const auto row = [&](std::int64_t y) { return at<Sum>(0) + y * layout_.row_pitch; };
    const auto rows = static_cast<int>(job_.frame.rows);
    const auto columns = static_cast<int>(job_.frame.columns);
    for (int half = 0; half < 2 && height(half) > 0; ++half) {
      const auto apply = [&](const Sum* taps, int down, int across) {
        const ConvolveStep step{{0, layout_.row_pitch, INT32_MAX}, {}, down, across, kept_, 0, false};
        for (int y = 0; y < height(half) + rows - down; y += step_rows)
          filter_step<Sum>(&band_, step, row(y), taps, row(y), nullptr);
      };
      for (int y = 0; y < job_.tile_rows; ++y) pack_row(half, y, row(y));
      apply(p_.taps, job_.separable != 0 ? 1 : rows, columns);
      if (job_.separable != 0) apply(p_.taps + columns, rows, 1);
      for (int y = 0; y < height(half); ++y) write_row(half, y, row(y));
    }
  }

  const FusedOperands<Sum>& p_;
  const SpectralJob& job_;
  SpectralTile tile_;
  FusedWork<Sum> layout_;
  std::byte* work_;
  int kept_;              ///< The samples in a row of outputs.
  int filled_;            ///< Those read for them: all, but at the right of the image.
  ConvolveBands band_{};  ///< What cpu_walk.h and the patches need to know.
};

template <typename Sum>
void filter_tiles(const Block& block, const SpectralJob& job, const FusedStages& stages, Sum border_value,
                  const unsigned char* image, unsigned char* output, const Sum* taps, const Sum* twiddles,
                  const std::int32_t* in_order, const Sum* response) {
  const FusedOperands<Sum> operands{job,  stages,   border_value, image,   output,
                                    taps, twiddles, in_order,     response};
  for (std::int64_t index = block.index.x; index < job.tiles; index += block.grid.x) {
    FusedTile<Sum>{operands, index, block.shared.data()}.filter();
  }
}

}  // namespace troika::kernels::HWY_NAMESPACE::convolution
HWY_AFTER_NAMESPACE();
