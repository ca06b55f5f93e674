// Small square filters on u8 images, where a pixel is so cheap to move that every instruction counts.
//
// A thread owns a run of 16 bytes in each row of a band, whichever channels they are, and walks down it. It
// reads each row once, in three wide loads that are issued a row ahead, and adds it into every output row
// that it touches. Those wait in registers, so there is no shared memory and no barrier. Each band has one
// more block for the few bytes at its left and right edge, a thread to a byte, so that no other waits for
// them.
#include "kernels/convolve/window_job.h"

namespace {

constexpr int margin = bytes_run / 2;
constexpr int words = (bytes_run + 2 * margin) / 4;

/// A thread's bytes of one row, between two margins.
struct Row {
  uint32_t word[words];

  /// In the last place of 2^23, a byte is converted by a subtraction, which is faster than the conversion
  /// unit.
  __device__ float operator[](int i) const {
    return __uint_as_float(__byte_perm(word[i / 4], 0x4B000000, 0x7650 + i % 4)) - 0x1p23F;
  }
};

__device__ Row read_run(const uint8_t* run) {
  const uint2 left = *reinterpret_cast<const uint2*>(run - margin);
  const uint4 own = *reinterpret_cast<const uint4*>(run);
  const uint2 right = *reinterpret_cast<const uint2*>(run + bytes_run);
  return {left.x, left.y, own.x, own.y, own.z, own.w, right.x, right.y};
}

__device__ Row constant_row(float value) {
  const uint32_t word = static_cast<uint32_t>(value) * 0x01010101;
  return {word, word, word, word, word, word, word, word};
}

__device__ uint32_t to_byte(float sum) {
  uint32_t byte;
  __asm__("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(byte) : "f"(sum));
  return byte;
}

__device__ uint32_t to_word(const float* sums) {
  return __byte_perm(__byte_perm(to_byte(sums[0]), to_byte(sums[1]), 0x40),
                     __byte_perm(to_byte(sums[2]), to_byte(sums[3]), 0x40), 0x5410);
}

/// `image` and `output` point at the thread's run in row 0.
template <int Side, int Channels>
__device__ void convolve_run(const WindowJob& job, const Window& window, const uint8_t* __restrict__ image,
                             uint8_t* __restrict__ output, int top, int bottom) {
  const auto read = [&](int y) {
    const int folded = fold_index(window.rows, y + Side / 2);
    return folded < 0 ? constant_row(job.border_value) : read_run(image + folded * job.image_stride);
  };

  // Stage j holds an output row that has had the filter's rows 0 to j.
  float stages[Side][bytes_run] = {};
  Row next = read(top - Side + 1);
#pragma unroll 1
  for (int y = top - Side + 1; y < bottom; ++y) {
    float pixels[bytes_run + 2 * margin];
#pragma unroll
    for (int i = 0; i < bytes_run + 2 * margin; ++i) pixels[i] = next[i];
    next = read(min(y + 1, bottom - 1));
#pragma unroll
    for (int j = Side - 1; j >= 0; --j) {
#pragma unroll
      for (int x = 0; x < bytes_run; ++x) {
        float sum = j > 0 ? stages[j - 1][x] : 0;
#pragma unroll
        for (int i = 0; i < Side; ++i) {
          sum = fmaf(window.taps[j * Side + i], pixels[margin + x + (i - Side / 2) * Channels], sum);
        }
        stages[j][x] = sum;
      }
    }
    const float* sums = stages[Side - 1];
    const uint4 run{to_word(sums), to_word(sums + 4), to_word(sums + 8), to_word(sums + 12)};
    if (y >= top) __stwb(reinterpret_cast<uint4*>(output + y * job.output_stride), run);
  }
}

/// The same for the one byte at `place` in each row.
template <int Side, int Channels>
__device__ void convolve_edge(const WindowJob& job, const Window& window, const uint8_t* __restrict__ image,
                              uint8_t* __restrict__ output, int top, int bottom, int place) {
  float stages[Side] = {};
#pragma unroll 1
  for (int y = top - Side + 1; y < bottom; ++y) {
    const int row = fold_index(window.rows, y + Side / 2);
    float pixels[Side];
#pragma unroll
    for (int i = 0; i < Side; ++i) {
      const int x = fold_index(window.columns, place / Channels + i - Side / 2);
      const float pixel = image[max(row, 0) * job.image_stride + max(x, 0) * Channels + place % Channels];
      pixels[i] = (row | x) < 0 ? job.border_value : pixel;
    }
#pragma unroll
    for (int j = Side - 1; j >= 0; --j) {
      float sum = j > 0 ? stages[j - 1] : 0;
#pragma unroll
      for (int i = 0; i < Side; ++i) sum = fmaf(window.taps[j * Side + i], pixels[i], sum);
      stages[j] = sum;
    }
    if (y >= top) output[y * job.output_stride + place] = to_byte(stages[Side - 1]);
  }
}

template <int Side, int Channels>
__device__ void convolve_bytes(const WindowJob& job, const Window& window, const uint8_t* __restrict__ image,
                               uint8_t* __restrict__ output) {
  const int tile = blockIdx.x % job.tiles_across;
  const int top = blockIdx.x / job.tiles_across * job.tile_rows;
  const int bottom = min(top + job.tile_rows, job.height);
  const int thread = threadIdx.x;
  const int end = end_of_inner_runs(job.width * Channels);
  image += job.image_offset + blockIdx.y * job.image_batch_stride;
  output += job.output_offset + blockIdx.y * job.output_batch_stride;
  if (tile == 0) {
    const int place = thread < bytes_run ? thread : end + thread - bytes_run;
    if (place < job.width * Channels)
      convolve_edge<Side, Channels>(job, window, image, output, top, bottom, place);
  } else {
    const int start = ((tile - 1) * bytes_threads + thread) * bytes_run;
    if (start > 0 && start < end)
      convolve_run<Side, Channels>(job, window, image + start, output + start, top, bottom);
  }
}

}  // namespace

#define BYTES_KERNEL(SIDE, CHANNELS)                                                                        \
  extern "C" __global__ void __launch_bounds__(bytes_threads, 8)                                            \
      convolve_bytes_##SIDE##_##CHANNELS(const WindowJob job, const Window window,                          \
                                         const uint8_t* __restrict__ image, uint8_t* __restrict__ output) { \
    convolve_bytes<SIDE, CHANNELS>(job, window, image, output);                                             \
  }

BYTES_KERNEL(3, 1)
BYTES_KERNEL(3, 3)
BYTES_KERNEL(3, 4)
BYTES_KERNEL(5, 1)
BYTES_KERNEL(5, 3)
BYTES_KERNEL(5, 4)
