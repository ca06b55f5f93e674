// Small square filters on u8 images, where a pixel is so cheap to move that every instruction counts.
//
// A thread owns 16 bytes of each row in a band, whichever channels they are, and walks down it. It reads each
// row once, in three wide loads that are issued a row ahead, and adds it into every output row that it
// touches. Those wait in registers, so there is no shared memory and no barrier. Only threads at the image's
// left and right edge handle single bytes.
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

__device__ Row read_inner(const uint8_t* run) {
  const uint2 left = *reinterpret_cast<const uint2*>(run - margin);
  const uint4 own = *reinterpret_cast<const uint4*>(run);
  const uint2 right = *reinterpret_cast<const uint2*>(run + bytes_run);
  return {left.x, left.y, own.x, own.y, own.z, own.w, right.x, right.y};
}

template <int Side, int Channels>
__device__ Row read_edge(const uint8_t* line, int start, const BorderFold& columns, uint32_t border_byte) {
  constexpr int reach = Side / 2 * Channels;
  Row row{};
#pragma unroll
  for (int i = 0; i < bytes_run + 2 * reach; ++i) {
    const auto place = static_cast<unsigned>(start + i);
    const int x = fold_index(columns, static_cast<int>(place / Channels) - Side / 2);
    const uint32_t byte = line[max(x, 0) * Channels + place % Channels];
    row.word[(margin - reach + i) / 4] |= (x < 0 ? border_byte : byte) << (margin - reach + i) % 4 * 8;
  }
  return row;
}

__device__ uint32_t to_byte(float sum) { return min(__float2uint_rn(sum), 255U); }

__device__ uint32_t to_word(const float* sums) {
  return __byte_perm(__byte_perm(to_byte(sums[0]), to_byte(sums[1]), 0x40),
                     __byte_perm(to_byte(sums[2]), to_byte(sums[3]), 0x40), 0x5410);
}

/// Writes the first `count` sums, or all of them.
__device__ void write_run(uint8_t* target, const float (&sums)[bytes_run], int count) {
  const uint32_t word[] = {to_word(sums), to_word(sums + 4), to_word(sums + 8), to_word(sums + 12)};
  if (count >= bytes_run) {
    __stwb(reinterpret_cast<uint4*>(target), {word[0], word[1], word[2], word[3]});
    return;
  }
#pragma unroll
  for (int i = 0; i < bytes_run; ++i) {
    if (i < count) target[i] = word[i / 4] >> i % 4 * 8;
  }
}

template <int Side, int Channels>
__device__ void convolve_bytes(const WindowJob& job, const Window& window, const uint8_t* __restrict__ image,
                               uint8_t* __restrict__ output) {
  const int start = (blockIdx.x % job.tiles_across * bytes_threads + threadIdx.x) * bytes_run;
  const int top = blockIdx.x / job.tiles_across * job.tile_rows;
  const int bottom = min(top + job.tile_rows, job.height);
  const int remaining = job.width * Channels - start;
  if (remaining <= 0) return;
  image += job.image_offset + blockIdx.y * job.image_batch_stride;
  output += job.output_offset + blockIdx.y * job.output_batch_stride + start;

  const bool is_inner = start > 0 && remaining >= bytes_run + margin;
  const auto border_byte = static_cast<uint32_t>(job.border_value);
  const auto read = [&](int y) {
    const int folded = fold_index(window.rows, y);
    if (folded < 0) {
      const uint32_t word = border_byte * 0x01010101;
      return Row{word, word, word, word, word, word, word, word};
    }
    const uint8_t* line = image + folded * job.image_stride;
    return is_inner ? read_inner(line + start)
                    : read_edge<Side, Channels>(line, start, window.columns, border_byte);
  };

  // Stage j holds an output row that has had the filter's rows 0 to j. The first turn only starts the loads.
  float stages[Side][bytes_run] = {};
  Row next{};
#pragma unroll 1
  for (int y = top - Side; y < bottom; ++y) {
    const Row row = next;
    if (y + 1 < bottom) next = read(y + 1 + Side / 2);
    if (y == top - Side) continue;
#pragma unroll
    for (int j = Side - 1; j >= 0; --j) {
#pragma unroll
      for (int x = 0; x < bytes_run; ++x) {
        float sum = j > 0 ? stages[j - 1][x] : 0;
#pragma unroll
        for (int i = 0; i < Side; ++i) {
          sum = fmaf(window.taps[j * Side + i], row[margin + x + (i - Side / 2) * Channels], sum);
        }
        stages[j][x] = sum;
      }
    }
    if (y >= top) write_run(output + y * job.output_stride, stages[Side - 1], remaining);
  }
}

}  // namespace

#define BYTES_KERNEL(SIDE, CHANNELS)                                                                        \
  extern "C" __global__ void __launch_bounds__(bytes_threads, 6)                                            \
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
