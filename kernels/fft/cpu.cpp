// The FFT on the CPU backend: how data gets into lines of 16 lanes (see cpu_lines.h) and out again.
//
// A contiguous transform is a matrix of 16 columns. They are transformed down the lines; then each square of
// 16 lines is transposed, twiddled and transformed the other way. Memory is read once and written once.
// Everything else goes 16 columns of an FftPass at a time: outer axes, short rows and very long ones.
#include <algorithm>
#include <array>
#include <bit>

#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/fft/cpu_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fft/cpu.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "kernels/fft/cpu_butterflies-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {
namespace {

/// A vector of the interleaved values at `place`.
HWY_INLINE Complex read(const FftWork& p, const float* place) {
  const Vector low = hn::LoadU(d, place);
  const Vector high = hn::LoadU(d, place + lanes);
#if HWY_TARGET == HWY_SCALAR
  const Complex value{low, high};
#else
  const Complex value{hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low)};
#endif
  return {value.re, hn::Mul(value.im, hn::Set(d, p.sign))};
}

HWY_INLINE void write(const FftWork& p, Complex value, float* place) {
  value = {hn::Mul(value.re, hn::Set(d, p.scale)),
           hn::MulAdd(value.im, hn::Set(d, p.sign * p.scale), hn::Zero(d))};
#if HWY_TARGET == HWY_SCALAR
  const auto [low, high] = value;
#else
  // Highway interleaves within blocks of four lanes, so each block first gets a pair from either half.
  static constexpr auto spread = [] {
    std::array<std::int32_t, lanes> from{};
    for (int i = 0; i < lanes; ++i) from[i] = i / 4 * 2 + i % 2 + i % 4 / 2 * (lanes / 2);
    return from;
  }();
  const auto indices = hn::SetTableIndices(d, spread.data());
  const Vector re = hn::TableLookupLanes(value.re, indices);
  const Vector im = hn::TableLookupLanes(value.im, indices);
  const Vector low = hn::InterleaveLower(d, re, im);
  const Vector high = hn::InterleaveUpper(d, re, im);
#endif
  if (p.stream) {
    hn::Stream(low, d, place);
    hn::Stream(high, d, place + lanes);
  } else {
    hn::StoreU(low, d, place);
    hn::StoreU(high, d, place + lanes);
  }
}

/// Transposes the real or the imaginary parts of the 16 lines `source(i)` into `target`.
template <auto part, typename Source>
HWY_INLINE void transpose_part(const Source& source, FftLine* target) {
  for (int row = 0; row < line_width; row += lanes) {
    for (int column = 0; column < line_width; column += lanes) {
      Vector v[lanes];
      unrolled<lanes>([&](int i) HWY_ATTR { v[i] = hn::Load(d, source(row + i).*part + column); });
#if HWY_TARGET != HWY_SCALAR
      // Each round trades one bit of the vector's number for one of the lane's.
      unrolled<std::countr_zero(unsigned{lanes})>([&](int round) HWY_ATTR {
        const int bit = 1 << round;
        unrolled<lanes / 2>([&](int pair) HWY_ATTR {
          const int i = pair + pair / bit * bit;
          const Vector even = hn::ConcatEven(d, v[i + bit], v[i]);
          v[i + bit] = hn::ConcatOdd(d, v[i + bit], v[i]);
          v[i] = even;
        });
      });
#endif
      unrolled<lanes>([&](int i) HWY_ATTR { hn::Store(v[i], d, target[column + i].*part + row); });
    }
  }
}

template <typename Source>
HWY_INLINE void transpose(const Source& source, FftLine* target) {
  transpose_part<&FftLine::re>(source, target);
  transpose_part<&FftLine::im>(source, target);
}

HWY_FLATTEN void transform_rows(const Block& block, const float* input, float* output, const float* twiddles,
                                const std::int32_t* order, const FftLine* row_twiddles, const FftWork& work) {
  const FftWork p = work;  // Stores cannot change a copy, so it stays in registers.
  auto* const lines = reinterpret_cast<FftLine*>(block.shared.data());
  FftLine* const square = lines + p.lines;
  const std::int64_t length = std::int64_t{p.lines} * line_width;
  const std::int64_t first = block.index.x * p.per_block;
  for (std::int64_t row = first; row < std::min(first + p.per_block, p.count); ++row) {
    const float* const from = input + 2 * (p.input_offset + row * length);
    float* const to = output + 2 * (p.output_offset + row * length);
    const float* const ahead = row + 1 < p.count ? from + 2 * length : nullptr;
    stage([&](std::int64_t line, int lane)
              HWY_ATTR { return read(p, from + 2 * (line * line_width + lane)); },
          lines, p.lines, twiddles);
    run_stages(lines, p.lines, p.lines / stage_radix, twiddles + stage_floats(p.lines), ahead);
    for (std::int64_t k = 0; k < p.lines; k += line_width) {
      fetch_lines(ahead, p.lines + k, line_width);
      transpose([&](int i) -> const FftLine& { return lines[order[k + i]]; }, square);
      for (int lane = 0; lane < line_width; lane += lanes) {
        Complex v[line_width];
        dft<line_width>(
            [&](int j) HWY_ATTR {
              return j == 0 ? load(square[0], lane) : load(square[j], lane) * load(row_twiddles[k + j], lane);
            },
            v);
        unrolled<line_width>([&](int q) HWY_ATTR { write(p, v[q], to + 2 * (q * p.lines + k + lane)); });
      }
    }
  }
  if (p.stream) hwy::FlushStream();
}

HWY_INLINE void read_line(const FftWork& p, const float* place, FftLine& line) {
  for (int lane = 0; lane < line_width; lane += lanes) store(read(p, place + 2 * lane), line, lane);
}

HWY_INLINE void write_line(const FftWork& p, const FftLine& line, float* place) {
  for (int lane = 0; lane < line_width; lane += lanes) write(p, load(line, lane), place + 2 * lane);
}

/// Fills the lanes with `width` columns from `first` on: by vectors if the columns lie side by side or each
/// is contiguous, else value by value.
HWY_FLATTEN void read_columns(const FftWork p, const float* input, std::int64_t first, int width,
                              FftLine* lines) {
  std::int64_t starts[line_width];
  locate_columns(first, width, p.input_run, p.lines, starts);
  if (width == line_width && starts[width - 1] - starts[0] == width - 1) {
    for (int r = 0; r < p.lines; ++r) {
      const float* const place = input + 2 * (starts[0] + r * p.input_run);
      if (r + rows_ahead < p.lines) {
        fetch_ahead(place + 2 * rows_ahead * p.input_run);
        fetch_ahead(place + 2 * rows_ahead * p.input_run + 16);
      }
      read_line(p, place, lines[r]);
    }
  } else if (width == line_width && p.input_run == 1 && p.lines % line_width == 0) {
    FftLine* const square = lines + p.lines;
    for (int r = 0; r < p.lines; r += line_width) {
      for (int i = 0; i < line_width; ++i) read_line(p, input + 2 * (starts[i] + r), square[i]);
      transpose([&](int i) -> const FftLine& { return square[i]; }, lines + r);
    }
  } else {
    for (int r = 0; r < p.lines; ++r) gather_line(&p, input + 2 * r * p.input_run, starts, width, &lines[r]);
  }
}

HWY_FLATTEN void write_columns(const FftWork p, FftLine* lines, const std::int32_t* order, std::int64_t first,
                               int width, float* output) {
  std::int64_t starts[line_width];
  locate_columns(first, width, p.output_run, p.lines, starts);
  if (width == line_width && starts[width - 1] - starts[0] == width - 1) {
    for (int k = 0; k < p.lines; ++k)
      write_line(p, lines[order[k]], output + 2 * (starts[0] + k * p.output_run));
  } else if (width == line_width && p.output_run == 1 && p.lines % line_width == 0) {
    FftLine* const square = lines + p.lines;
    for (int k = 0; k < p.lines; k += line_width) {
      transpose([&](int i) -> const FftLine& { return lines[order[k + i]]; }, square);
      for (int i = 0; i < line_width; ++i) write_line(p, square[i], output + 2 * (starts[i] + k));
    }
  } else {
    for (int k = 0; k < p.lines; ++k)
      scatter_line(&p, &lines[order[k]], starts, width, output + 2 * k * p.output_run);
  }
}

void transform_columns(const Block& block, const float* input, float* output, const float* twiddles,
                       const std::int32_t* order, const float* roots, const FftWork& p) {
  auto* const lines = reinterpret_cast<FftLine*>(block.shared.data());
  FftLine* const factors = lines + p.lines;
  const std::int64_t end = std::min((block.index.x + 1) * p.per_block, p.count);
  for (std::int64_t first = block.index.x * p.per_block; first < end; first += line_width) {
    const auto width = static_cast<int>(std::min<std::int64_t>(line_width, end - first));
    read_columns(p, input + 2 * p.input_offset, first, width, lines);
    if (p.done > 1) {
      make_factors(&p, first, roots, factors);
      for (int r = 0; r < p.lines; ++r) {
        for (int lane = 0; lane < line_width; lane += lanes) {
          const Complex twiddle =
              load(factors[r % line_width], lane) * load(factors[line_width + r / line_width], lane);
          store(load(lines[r], lane) * twiddle, lines[r], lane);
        }
      }
    }
    run_stages(lines, p.lines, p.lines, twiddles, nullptr);
    write_columns(p, lines, order, first, width, output + 2 * p.output_offset);
  }
  if (p.stream) hwy::FlushStream();
}

}  // namespace
}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace {

HWY_EXPORT(transform_rows);
HWY_EXPORT(transform_columns);

void rows(const Block& block, const float* input, float* output, const float* twiddles,
          const std::int32_t* order, const FftLine* row_twiddles, const FftWork& work) {
  HWY_DYNAMIC_DISPATCH(transform_rows)(block, input, output, twiddles, order, row_twiddles, work);
}

void columns(const Block& block, const float* input, float* output, const float* twiddles,
             const std::int32_t* order, const float* roots, const FftWork& work) {
  HWY_DYNAMIC_DISPATCH(transform_columns)(block, input, output, twiddles, order, roots, work);
}

}  // namespace

void fft_cpu(const Queue& queue, const FftProblem& problem) {
  fft_in_lines(queue, problem,
               {[](const Device& device) { return cpu_kernel(device, "fft_rows", rows); },
                [](const Device& device) { return cpu_kernel(device, "fft_columns", columns); }});
}

}  // namespace troika::kernels
#endif
