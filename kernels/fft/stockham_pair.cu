// Both passes of a batch of long power-of-two FFTs in one launch, so that what the first writes is still in
// the L2 cache when the second reads it. Main memory then sees the traffic of one pass.
//
// A block does one tile of either pass. The first pass gets a lead, and from then on the two take turns.
// Blocks number themselves as they start, and a tile waits only for tiles of lower numbers, so the order in
// which the GPU starts them does not matter.
#include <cuda/atomic>

#include "kernels/fft/stockham.cuh"

namespace {

struct Tile {
  bool is_second;
  uint32_t index;  ///< Among those of its pass.
};

__device__ Tile take_tile(uint32_t* tickets, uint32_t lead) {
  __shared__ uint32_t ticket;
  if (threadIdx.x == 0) ticket = atomicInc(tickets, gridDim.x - 1);
  __syncthreads();
  if (ticket < lead) return {false, ticket};
  if (ticket >= gridDim.x - lead) return {true, ticket - gridDim.x / 2};
  const uint32_t turn = ticket - lead;
  return turn % 2 == 0 ? Tile{false, lead + turn / 2} : Tile{true, turn / 2};
}

/// A slab's counter. It counts the first pass's tiles as they end, and then the second's as they begin, of
/// which the last takes it back to zero.
template <uint32_t Tiles>
struct Progress {
  uint32_t* counter;

  __device__ void end_first() const {
    __syncthreads();
    if (threadIdx.x == 0) atomic().fetch_add(1, cuda::memory_order_release);
  }

  __device__ void begin_second() const {
    if (threadIdx.x == 0) {
      while (atomic().load(cuda::memory_order_acquire) < Tiles) {
      }
      atomicInc(counter, 2 * Tiles - 1);
    }
    __syncthreads();
  }

  __device__ cuda::atomic_ref<uint32_t, cuda::thread_scope_device> atomic() const {
    return cuda::atomic_ref<uint32_t, cuda::thread_scope_device>{*counter};
  }
};

template <int First, int Second>
__device__ void transform_in_two(const FftPairJob& pair, const Complex* input, Complex* middle,
                                 Complex* output, const Complex* __restrict__ first_twiddles,
                                 const Complex* __restrict__ second_twiddles,
                                 const Complex* __restrict__ roots, uint32_t* counters) {
  // With every size a constant, a tile's addresses cost no division.
  __builtin_assume(blockDim.x == FFT_PAIR_TILE(First) / FFT_POINTS(First));
  constexpr uint32_t slab_tiles = First * Second / FFT_PAIR_TILE(First);
  const Tile tile = take_tile(counters, pair.lead);
  const uint32_t slab = tile.index / slab_tiles;
  const auto job = [&](FftSlabs from, FftSlabs to, int columns, int done, float scale) {
    return FftJob{.input_offset = from.offset + slab * from.stride,
                  .output_offset = to.offset + slab * to.stride,
                  .transforms = columns,
                  .columns = columns,
                  .inner = 1,
                  .done = done,
                  .low_bits = pair.low_bits,
                  .imaginary_sign = pair.imaginary_sign,
                  .scale = scale};
  };

  const Progress<slab_tiles> progress{counters + 1 + slab};
  if (tile.is_second) {
    progress.begin_second();
    transform_columns<Second, Streamed::output>(job(pair.middle, pair.output, First, First, pair.scale),
                                                tile.index % slab_tiles, middle, output, second_twiddles,
                                                roots);
  } else {
    transform_columns<First, Streamed::input>(job(pair.input, pair.middle, Second, 1, 1),
                                              tile.index % slab_tiles, input, middle, first_twiddles, roots);
    progress.end_first();
  }
}

}  // namespace

// A multiprocessor holds 1024 threads of 64 registers.
#define FFT_PAIR(FIRST, SECOND)                                                                         \
  extern "C" __global__ void __launch_bounds__(FFT_PAIR_TILE(FIRST) / 16, 16384 / FFT_PAIR_TILE(FIRST)) \
      fft_pair_##FIRST##_##SECOND(const FftPairJob job, const Complex* input, Complex* middle,          \
                                  Complex* output, const Complex* __restrict__ first_twiddles,          \
                                  const Complex* __restrict__ second_twiddles,                          \
                                  const Complex* __restrict__ roots, uint32_t* counters) {              \
    transform_in_two<FIRST, SECOND>(job, input, middle, output, first_twiddles, second_twiddles, roots, \
                                    counters);                                                          \
  }

FFT_PAIR(256, 128)
FFT_PAIR(256, 256)
FFT_PAIR(512, 256)
FFT_PAIR(512, 512)
FFT_PAIR(1024, 512)
FFT_PAIR(1024, 1024)
