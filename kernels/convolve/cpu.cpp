// Convolution on the CPU backend. A block owns a band of the output and walks down it four rows a step.
//
// Each input row is packed once, with its margins, into a ring of lines that stays in the cache, so the
// arithmetic meets no border. A patch of four rows by a few vectors is summed in registers: each vector
// loaded from the ring serves all four rows. Between its sums a patch packs its part of the next step's
// lines, and asks for that of the step after, so memory and arithmetic overlap.
#include <algorithm>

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
static_assert(step_width % patch_width == 0);

using Sums = Vector[step_rows][patch_vectors];

/// GCC would repeat this load in each instruction that uses it, and most of them straddle two cache lines.
HWY_INLINE Vector load_once(const float* place) {
  Vector vector = hn::LoadU(d, place);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm("" : "+v"(vector.raw));
#endif
  return vector;
}

/// Adds one input line to rows `first` to `last` of the patch. Row `first` takes the filter's row at `taps`,
/// and each row below it takes the one before.
HWY_INLINE void add_line(const ConvolveBands& p, int first, int last, const float* line, const float* taps,
                         Sums& sums) {
  const std::int64_t columns = p.columns;
  const float* const end = taps + columns;
  do {
    Vector pixels[patch_vectors];
#pragma GCC unroll 4
    for (int v = 0; v < patch_vectors; ++v) pixels[v] = load_once(line + v * lanes);
#pragma GCC unroll 4
    for (int row = 0; row < step_rows; ++row) {
      if (row < first || row > last) continue;
      const Vector weight = hn::Set(d, taps[(first - row) * columns]);
#pragma GCC unroll 4
      for (int v = 0; v < patch_vectors; ++v) sums[row][v] = hn::MulAdd(pixels[v], weight, sums[row][v]);
    }
    line += p.channels;
  } while (++taps != end);
}

/// Packs the patch's part of one row of the next step, unless `source` is null.
HWY_INLINE void refill(const ConvolveBands& p, const float* source, int row, float* line) {
  if (source == nullptr) return;
  source += row * p.image_stride;
  for (int i = 0; i < patch_width; i += cache_line_floats)
    fetch_ahead(source + step_rows * p.image_stride + i);
  for (int i = 0; i < patch_width; i += lanes) hn::Store(hn::LoadU(d, source + i), d, line + i);
}

/// Where a whole patch goes.
struct Target {
  float* first;
  std::int64_t stride;
  bool stream;
};

HWY_INLINE void write_row(const Sums& sums, int row, const Target& target) {
#pragma GCC unroll 4
  for (int v = 0; v < patch_vectors; ++v) {
    float* const place = target.first + row * target.stride + v * lanes;
    target.stream ? hn::Stream(sums[row][v], d, place) : hn::StoreU(sums[row][v], d, place);
  }
}

/// Computes the patch `x` floats along the lines from `oldest` on, and refills those from `vacant` on.
HWY_NOINLINE void filter_patch(const ConvolveBands& p, const RingCursor& oldest, const RingCursor& vacant,
                               int x, const float* taps, const float* source, const Target& target) {
  static_assert(step_rows == 4);
  RingCursor ring = oldest;
  RingCursor spare = vacant;
  Sums sums;
#pragma GCC unroll 4
  for (int row = 0; row < step_rows; ++row) {
#pragma GCC unroll 4
    for (int v = 0; v < patch_vectors; ++v) {
      sums[row][v] = p.resume ? hn::LoadU(d, target.first + row * target.stride + v * lanes) : hn::Zero(d);
    }
  }

  if (p.rows < step_rows - 1) {  // Too short a filter for the overlap below.
#pragma GCC unroll 4
    for (int row = 0; row < step_rows; ++row, take(&ring)) {
      RingCursor below = ring;
      for (int j = 0; j < p.rows; ++j) add_line(p, row, row, take(&below) + x, taps + j * p.columns, sums);
      refill(p, source, row, take(&spare) + x);
      write_row(sums, row, target);
    }
    return;
  }

  // The first and last lines reach only some of the rows: weights of zero would spread a NaN to the others.
  // Stores are spread among them, since a burst of them would fill the core's store queue and stall it.
  add_line(p, 0, 0, take(&ring) + x, taps, sums);
  refill(p, source, 0, take(&spare) + x);
  add_line(p, 0, 1, take(&ring) + x, taps += p.columns, sums);
  refill(p, source, 1, take(&spare) + x);
  add_line(p, 0, 2, take(&ring) + x, taps += p.columns, sums);
  refill(p, source, 2, take(&spare) + x);
  refill(p, source, 3, take(&spare) + x);
  for (int j = 3; j < p.rows; ++j) add_line(p, 0, 3, take(&ring) + x, taps += p.columns, sums);
  write_row(sums, 0, target);
  add_line(p, 1, 3, take(&ring) + x, taps, sums);
  write_row(sums, 1, target);
  add_line(p, 2, 3, take(&ring) + x, taps, sums);
  write_row(sums, 2, target);
  add_line(p, 3, 3, take(&ring) + x, taps, sums);
  write_row(sums, 3, target);
}

/// Computes a patch that the output's edge cuts to `height` by `width`.
void filter_cut_patch(const ConvolveBands& p, const RingCursor& oldest, int x, const float* taps,
                      float* output, int height, int width) {
  float whole[step_rows * patch_width] = {};
  for (int row = 0; p.resume && row < height; ++row) {
    std::copy_n(output + row * p.output_stride, width, whole + row * patch_width);
  }
  filter_patch(p, oldest, oldest, x, taps, nullptr, {whole, patch_width, false});
  for (int row = 0; row < height; ++row)
    std::copy_n(whole + row * patch_width, width, output + row * p.output_stride);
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
  const int step_lines = p.rows + step_rows - 1;
  RingCursor oldest{lines, lines, lines + (p.rows + extra_lines) * p.pitch, p.pitch};
  RingCursor vacant{lines + step_lines * p.pitch, lines, oldest.end, p.pitch};
  // A cut patch reads past `count`, where leftover subnormals would slow it.
  if (width % patch_width != 0) std::fill(lines, oldest.end, 0.0F);
  pack_lines(&p, image, top - p.above, step_lines, first, 0, count, oldest);

  for (std::int64_t y = top; y < bottom; y += step_rows) {
    const std::int64_t next = y - p.above + step_lines;
    const bool more = y + step_rows < bottom;
    const auto height = static_cast<int>(std::min<std::int64_t>(step_rows, bottom - y));
    float* const row = output + y * p.output_stride;
    int x = 0;
    for (; height == step_rows && x + patch_width <= width; x += patch_width) {
      const bool plain = more && is_interior(&p, next, first + x, patch_width);
      if (more && !plain) pack_lines(&p, image, next, step_rows, first, x, patch_width, vacant);
      filter_patch(p, oldest, vacant, x, taps, plain ? image + next * p.image_stride + first + x : nullptr,
                   {row + x, p.output_stride, p.stream != 0});
    }
    if (more) pack_lines(&p, image, next, step_rows, first, x, count - x, vacant);
    for (; x < width; x += patch_width) {
      filter_cut_patch(p, oldest, x, taps, row + x, height, std::min(patch_width, width - x));
    }
    for (int j = 0; j < step_rows; ++j) {
      take(&oldest);
      take(&vacant);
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
