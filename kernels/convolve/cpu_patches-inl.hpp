// The vector code of the CPU backend's convolution. Highway includes this once a target.
//
// A patch of `step_rows` rows by four vectors is summed in registers. Each vector loaded from the ring serves
// every row, which matters because most of those loads are unaligned. Each patch asks for its share of the
// next step's input, so memory and arithmetic overlap.
#if defined(TROIKA_CONVOLVE_PATCHES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_CONVOLVE_PATCHES_INL
#undef TROIKA_CONVOLVE_PATCHES_INL
#else
#define TROIKA_CONVOLVE_PATCHES_INL
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <limits>
#include <type_traits>

#include "kernels/convolve/cpu_band.h"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE::convolution {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Sum>
inline constexpr hn::ScalableTag<Sum> tag;
template <typename Sum>
using Vector = hn::Vec<hn::ScalableTag<Sum>>;
template <typename Sum>
inline constexpr int lanes = hn::MaxLanes(tag<Sum>);

/// Twelve sums, three weights and a vector of pixels are all of AVX2's registers.
inline constexpr int step_rows = HWY_TARGET == HWY_AVX2 ? 3 : 4;
inline constexpr int patch_vectors = 4;
inline constexpr int shortest_run = lanes<float>;
static_assert(step_width % (patch_vectors * lanes<float>) == 0);

template <typename Sum>
using Patch = Vector<Sum>[step_rows][patch_vectors];

template <typename Sum, typename Pixel>
HWY_INLINE void read_vector(const Pixel* pixels, Sum* line) {
  if constexpr (std::is_integral_v<Pixel>) {
    const hn::ScalableTag<std::int32_t> words;
    const auto wide = hn::PromoteTo(words, hn::LoadU(hn::Rebind<Pixel, decltype(words)>{}, pixels));
    hn::StoreU(hn::ConvertTo(tag<Sum>, wide), tag<Sum>, line);
  } else {
    hn::StoreU(hn::LoadU(tag<Sum>, pixels), tag<Sum>, line);
  }
}

template <typename Sum, typename Pixel>
HWY_INLINE void write_vector(const Sum* sums, Pixel* pixels) {
  const auto sum = hn::LoadU(tag<Sum>, sums);
  if constexpr (std::is_integral_v<Pixel>) {
    // The last place of 2^23 is 1, so adding it rounds to the nearest even integer, alike on every target.
    const hn::ScalableTag<std::int32_t> words;
    const hn::Rebind<Pixel, decltype(words)> narrow;
    const auto shift = hn::Set(tag<Sum>, 0x1p23F);
    const auto positive = hn::IfThenElseZero(hn::Gt(sum, hn::Zero(tag<Sum>)), sum);
    const auto rounded = hn::Sub(hn::BitCast(words, hn::Add(positive, shift)), hn::BitCast(words, shift));
    hn::StoreU(hn::DemoteTo(narrow, hn::Min(rounded, hn::Set(words, std::numeric_limits<Pixel>::max()))),
               narrow, pixels);
  } else {
    hn::StoreU(sum, tag<Sum>, pixels);
  }
}

/// Calls `body(Pixel{}, place)` for each vector of a run. The last may overlap the one before.
template <typename Sum, typename Body>
HWY_INLINE void along_run(std::int64_t element_bytes, int count, const Body& body) {
  const auto run = [&](auto pixel) HWY_ATTR {
    const std::int64_t last = count - lanes<Sum>;
#pragma GCC unroll 2
    for (std::int64_t i = 0; i < last; i += lanes<Sum>) body(pixel, i);
    body(pixel, last);
  };
  if constexpr (std::is_same_v<Sum, float>) {
    if (element_bytes == 1) return run(std::uint8_t{});
    if (element_bytes == 2) return run(std::uint16_t{});
  }
  run(Sum{});
}

/// Converts at least `shortest_run` adjacent elements.
template <typename Sum>
HWY_NOINLINE void read_run(std::int64_t element_bytes, const unsigned char* pixels, int count, Sum* line) {
  along_run<Sum>(element_bytes, count, [=](auto pixel, std::int64_t i) HWY_ATTR {
    read_vector(reinterpret_cast<const decltype(pixel)*>(pixels) + i, line + i);
  });
}

template <typename Sum>
HWY_NOINLINE void write_run(std::int64_t element_bytes, const Sum* sums, int count, unsigned char* pixels) {
  along_run<Sum>(element_bytes, count, [=](auto pixel, std::int64_t i) HWY_ATTR {
    write_vector(sums + i, reinterpret_cast<decltype(pixel)*>(pixels) + i);
  });
}

/// GCC would repeat this load in each instruction that uses it, and many of them straddle two cache lines.
template <typename Sum>
HWY_INLINE Vector<Sum> load_once(const Sum* place) {
  Vector<Sum> vector = hn::LoadU(tag<Sum>, place);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  __asm__("" : "+v"(vector.raw));
#endif
  return vector;
}

template <typename Sum>
HWY_INLINE void start_patch(bool resume, const Sum* earlier, std::int64_t pitch, Patch<Sum>& sums) {
#pragma GCC unroll 4
  for (int row = 0; row < step_rows; ++row) {
#pragma GCC unroll 4
    for (int v = 0; v < patch_vectors; ++v) {
      sums[row][v] = resume ? hn::Load(tag<Sum>, earlier + row * pitch + v * lanes<Sum>) : hn::Zero(tag<Sum>);
    }
  }
}

/// Where a patch goes.
template <typename Sum>
struct Target {
  Sum* first;
  std::int64_t stride;
  bool stream;
};

template <typename Sum>
HWY_INLINE void write_row(const Patch<Sum>& sums, int row, const Target<Sum>& target) {
#pragma GCC unroll 4
  for (int v = 0; v < patch_vectors; ++v) {
    Sum* const place = target.first + row * target.stride + v * lanes<Sum>;
    target.stream ? hn::Stream(sums[row][v], tag<Sum>, place) : hn::StoreU(sums[row][v], tag<Sum>, place);
  }
}

/// Adds one line to rows `first` to `last` of the patch. Row `first` takes the filter's row at `taps`, and
/// each row below it takes the one before.
template <typename Sum>
HWY_INLINE void add_line(int first, int last, const Sum* line, std::int64_t channels, const Sum* taps,
                         std::int64_t columns, Patch<Sum>& sums) {
#if HWY_TARGET == HWY_AVX2
  // GCC would keep a column's weights from one line to the next, and push sums out of the registers.
  __asm__("" : "+r"(taps));
#endif
  const Sum* const end = taps + columns;
  do {
    Vector<Sum> weights[step_rows] = {};
#pragma GCC unroll 4
    for (int row = 0; row < step_rows; ++row) {
      if (row >= first && row <= last) weights[row] = hn::Set(tag<Sum>, taps[(first - row) * columns]);
    }
#pragma GCC unroll 4
    for (int v = 0; v < patch_vectors; ++v) {
      const Vector<Sum> pixels = load_once(line + v * lanes<Sum>);
#pragma GCC unroll 4
      for (int row = 0; row < step_rows; ++row) {
        if (row >= first && row <= last) sums[row][v] = hn::MulAdd(pixels, weights[row], sums[row][v]);
      }
    }
    line += channels;
  } while (++taps != end);
}

/// Adds one row of the filter to every row of the patch, each from a line of its own.
template <typename Sum>
HWY_INLINE void add_filter_row(const Sum* lines, RingCursor ring, std::int64_t channels, const Sum* taps,
                               std::int64_t columns, Patch<Sum>& sums) {
  const Sum* line[step_rows];
#pragma GCC unroll 4
  for (const Sum*& place : line) place = lines + take(&ring);
  const Sum* const end = taps + columns;
  do {
    const Vector<Sum> weight = hn::Set(tag<Sum>, *taps);
#pragma GCC unroll 4
    for (int row = 0; row < step_rows; ++row) {
#pragma GCC unroll 4
      for (int v = 0; v < patch_vectors; ++v) {
        sums[row][v] = hn::MulAdd(hn::LoadU(tag<Sum>, line[row] + v * lanes<Sum>), weight, sums[row][v]);
      }
      line[row] += channels;
    }
  } while (++taps != end);
}

/// A separable filter's first pass, from a step's unfiltered lines to its lines of the ring.
template <typename Sum>
HWY_NOINLINE void filter_lines(const ConvolveBands* p, const Sum* raw, const Sum* taps, int columns,
                               int width, bool resume, Sum* lines) {
  const RingCursor rows{0, p->raw_pitch, step_rows * p->raw_pitch};
  const std::int64_t pitch = p->pitch;
  const std::int64_t channels = p->frame.channels;
  for (int x = 0; x < width; x += patch_vectors * lanes<Sum>) {
    Patch<Sum> sums;
    start_patch(resume, lines + x, pitch, sums);
    add_filter_row(raw + x, rows, channels, taps, columns, sums);
#pragma GCC unroll 4
    for (int row = 0; row < step_rows; ++row) write_row<Sum>(sums, row, {lines + x, pitch, false});
  }
}

template <typename Sum>
HWY_INLINE void filter_patch(const Sum* lines, RingCursor ring, std::int64_t channels, const Sum* taps,
                             int rows, std::int64_t columns, Patch<Sum>& sums, const Target<Sum>& target) {
  if (rows < step_rows - 1) {  // Too short a filter for the overlap below.
    for (int j = 0; j < rows; ++j, take(&ring)) {
      add_filter_row(lines, ring, channels, taps + j * columns, columns, sums);
    }
#pragma GCC unroll 4
    for (int row = 0; row < step_rows; ++row) write_row(sums, row, target);
    return;
  }

  // The first and last lines reach only some of the rows: weights of zero would spread a NaN to the others.
#pragma GCC unroll 4
  for (int j = 0; j < step_rows - 1; ++j, taps += columns) {
    add_line(0, j, lines + take(&ring), channels, taps, columns, sums);
  }
  for (int j = step_rows - 1; j < rows; ++j, taps += columns) {
    add_line(0, step_rows - 1, lines + take(&ring), channels, taps, columns, sums);
  }
  // Each row is stored once it is done, since a burst of stores would fill the core's queue and stall it.
  write_row(sums, 0, target);
#pragma GCC unroll 4
  for (int row = 1; row < step_rows; ++row) {
    add_line(row, step_rows - 1, lines + take(&ring), channels, taps - columns, columns, sums);
    write_row(sums, row, target);
  }
}

template <bool one_column, typename Sum>
HWY_NOINLINE void filter_patches(const ConvolveBands* p, ConvolveStep step, const Sum* lines, const Sum* taps,
                                 Sum* held, Sum* output) {
  for (int x = 0; x < step.width; x += patch_vectors * lanes<Sum>) {
    fetch_share(&step.ahead, step_rows);
    const Target<Sum> target = x < step.direct
                                   ? Target<Sum>{output + x, p->frame.output.row_stride, p->stream != 0}
                                   : Target<Sum>{held + x, p->band_width, false};
    Patch<Sum> sums;
    start_patch(step.resume, held + x, p->band_width, sums);
    filter_patch(lines + x, step.oldest, p->frame.channels, taps, step.rows, one_column ? 1 : step.columns,
                 sums, target);
  }
}

template <typename Sum>
HWY_INLINE void filter_step(const ConvolveBands* p, const ConvolveStep& step, const Sum* lines,
                            const Sum* taps, Sum* held, Sum* output) {
  step.columns == 1 ? filter_patches<true>(p, step, lines, taps, held, output)
                    : filter_patches<false>(p, step, lines, taps, held, output);
}

}  // namespace troika::kernels::HWY_NAMESPACE::convolution
HWY_AFTER_NAMESPACE();

#endif
