// Convolution on the CPU backend. A block owns a band of the output and walks down it four rows a step.
//
// Each input row is packed once, with its margins, into a ring of lines that stays in the cache, so the
// arithmetic meets no border. A patch of four rows by a few vectors is summed in registers: each vector
// loaded from the ring serves all four rows. Meanwhile the next step's input is fetched from memory.
#include <algorithm>
#include <cstring>

#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/convolve/cpu_band.h"
#include "kernels/convolve/cpu_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/convolve/cpu.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> d;
using Vector = hn::Vec<decltype(d)>;
constexpr int lanes = hn::MaxLanes(d);
constexpr int patch_vectors = HWY_TARGET == HWY_AVX2 ? 2 : 4;  // AVX2 has half as many registers.
constexpr int patch_width = patch_vectors * lanes;
constexpr int cache_line_floats = 16;
static_assert(step_width % patch_width == 0);

using Sums = Vector[step_rows][patch_vectors];

/// A place in the ring.
struct Cursor {
  float* line;
  float* begin;
  float* end;
  int pitch;

  /// The current line; then moves on to the next.
  float* take() {
    float* const taken = line;
    line = line + pitch == end ? begin : line + pitch;
    return taken;
  }
};

/// Fills `line` with `count` floats of row `y`, from place `first` on. Either may be outside the image.
void pack_line(const ConvolveBands& p, const float* image, std::int64_t y, std::int64_t first, int count,
               float* line) {
  const std::int64_t source = border_index(y, p.height, p.border);
  if (source < 0) {
    std::fill_n(line, count, p.border_value);
    return;
  }
  const float* const row = image + source * p.image_stride;
  const auto begin = static_cast<int>(std::clamp<std::int64_t>(-first, 0, count));
  const auto end = static_cast<int>(std::clamp<std::int64_t>(p.width * p.channels - first, 0, count));
  int i = begin;
  for (; i + lanes <= end; i += lanes) hn::StoreU(hn::LoadU(d, row + (first + i)), d, line + i);
  for (; i < end; ++i) line[i] = row[first + i];
  fill_margin(&p, row, first, 0, begin, line);
  fill_margin(&p, row, first, end, count, line);
}

/// Adds one input line to rows `first` to `last` of the patch. Row `first` takes the filter's row at `taps`,
/// and each row below it takes the one before.
template <int first, int last>
HWY_INLINE void add_line(const ConvolveBands& p, const float* line, const float* taps, Sums& sums) {
  const std::int64_t columns = p.columns;
  const float* const end = taps + columns;
  do {
    Vector pixels[patch_vectors];
#pragma GCC unroll 4
    for (int v = 0; v < patch_vectors; ++v) pixels[v] = hn::LoadU(d, line + v * lanes);
#pragma GCC unroll 4
    for (int row = first; row <= last; ++row) {
      const Vector weight = hn::Set(d, taps[(first - row) * columns]);
#pragma GCC unroll 4
      for (int v = 0; v < patch_vectors; ++v) sums[row][v] = hn::MulAdd(pixels[v], weight, sums[row][v]);
    }
    line += p.channels;
  } while (++taps != end);
}

/// Sums the patch whose first input line is at `ring`, `x` floats along.
HWY_INLINE void add_lines(const ConvolveBands& p, Cursor ring, int x, const float* taps, Sums& sums) {
  static_assert(step_rows == 4);
  if (p.rows < 3) {
    for (int j = 0; j < p.rows; ++j, ring.take(), taps += p.columns) {
      Cursor below = ring;
      add_line<0, 0>(p, below.take() + x, taps, sums);
      add_line<1, 1>(p, below.take() + x, taps, sums);
      add_line<2, 2>(p, below.take() + x, taps, sums);
      add_line<3, 3>(p, below.take() + x, taps, sums);
    }
    return;
  }
  // The first and last lines reach only some of the rows. Weights of zero would spread a NaN to the others.
  add_line<0, 0>(p, ring.take() + x, taps, sums);
  add_line<0, 1>(p, ring.take() + x, taps += p.columns, sums);
  add_line<0, 2>(p, ring.take() + x, taps += p.columns, sums);
  for (int j = 3; j < p.rows; ++j) add_line<0, 3>(p, ring.take() + x, taps += p.columns, sums);
  add_line<1, 3>(p, ring.take() + x, taps, sums);
  add_line<2, 3>(p, ring.take() + x, taps, sums);
  add_line<3, 3>(p, ring.take() + x, taps, sums);
}

/// Computes a whole patch at `output`.
HWY_NOINLINE void filter_patch(const ConvolveBands& p, const Cursor& ring, int x, const float* taps,
                               float* output, std::int64_t stride, bool stream) {
  Sums sums;
#pragma GCC unroll 16
  for (int i = 0; i < step_rows * patch_vectors; ++i) {
    const float* const place = output + i / patch_vectors * stride + i % patch_vectors * lanes;
    sums[i / patch_vectors][i % patch_vectors] = p.resume ? hn::LoadU(d, place) : hn::Zero(d);
  }
  add_lines(p, ring, x, taps, sums);
#pragma GCC unroll 16
  for (int i = 0; i < step_rows * patch_vectors; ++i) {
    float* const place = output + i / patch_vectors * stride + i % patch_vectors * lanes;
    const Vector sum = sums[i / patch_vectors][i % patch_vectors];
    stream ? hn::Stream(sum, d, place) : hn::StoreU(sum, d, place);
  }
}

/// Computes a patch that the output's edge cuts to `height` by `width`.
void filter_cut_patch(const ConvolveBands& p, const Cursor& ring, int x, const float* taps, float* output,
                      int height, int width) {
  float whole[step_rows][patch_width] = {};
  for (int row = 0; p.resume && row < height; ++row)
    std::copy_n(output + row * p.output_stride, width, whole[row]);
  filter_patch(p, ring, x, taps, whole[0], patch_width, false);
  for (int row = 0; row < height; ++row) std::copy_n(whole[row], width, output + row * p.output_stride);
}

void filter_band(const Block& block, const float* image, float* output, const float* taps,
                 const ConvolveBands& p) {
  const std::int64_t top = block.index.x / p.bands_across * p.band_height;
  const std::int64_t bottom = std::min(top + p.band_height, p.height);
  const std::int64_t start = block.index.x % p.bands_across * p.band_width;
  const auto width = static_cast<int>(std::min<std::int64_t>(p.band_width, p.width * p.channels - start));
  const std::int64_t first = start - p.left * p.channels;
  const auto count = static_cast<int>(width + (p.columns - 1) * p.channels);
  image += p.image_offset;
  output += p.output_offset + start;
  taps += p.first_tap;

  auto* const lines = reinterpret_cast<float*>(block.shared.data());
  Cursor ring{lines, lines, lines + (p.rows + step_rows - 1) * p.pitch, p.pitch};
  // A cut patch reads past `count`, where leftover subnormals would slow it.
  if (width % patch_width != 0) std::fill(ring.begin, ring.end, 0.0F);

  std::int64_t next = top - p.above;
  for (int j = 1; j < p.rows; ++j) pack_line(p, image, next++, first, count, ring.take());
  for (std::int64_t y = top; y < bottom; y += step_rows) {
    // New lines replace the oldest, which leaves the cursor at the first line that this step needs.
    for (int j = 0; j < step_rows; ++j) pack_line(p, image, next++, first, count, ring.take());
    const bool fetch = y + step_rows < bottom && next >= 0 && next + step_rows <= p.height;
    const auto height = static_cast<int>(std::min<std::int64_t>(step_rows, bottom - y));
    for (int x = 0; x < width; x += patch_width) {
      float* const patch = output + y * p.output_stride + x;
      if (height < step_rows || x + patch_width > width) {
        filter_cut_patch(p, ring, x, taps, patch, height, std::min(patch_width, width - x));
        continue;
      }
      for (int j = 0; fetch && j < step_rows; ++j) {
        for (int i = 0; i < patch_width; i += cache_line_floats) {
          __builtin_prefetch(image + (next + j) * p.image_stride + start + x + i, 0, 2);
        }
      }
      filter_patch(p, ring, x, taps, patch, p.output_stride, p.stream);
    }
  }
  if (p.stream) hwy::FlushStream();
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {

HWY_EXPORT(filter_band);

void convolve_cpu(const Queue& queue, const ConvolveProblem& problem) {
  const auto band = [](const Block& block, const float* image, float* output, const float* taps,
                       const ConvolveBands& bands) {
    HWY_DYNAMIC_DISPATCH(filter_band)(block, image, output, taps, bands);
  };
  convolve_in_bands(queue, problem, cpu_kernel(queue.device(), "convolve_bands", band));
}

}  // namespace troika::kernels
#endif
