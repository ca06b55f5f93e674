// The scan, for CUDA. A block owns a tile of 32 KiB, and reads and writes it once. tile_memory.h moves it,
// tile_sums.h adds it up, and look_back.h joins the tiles of a long row.
#include "kernels/scan/job.h"

#define THREAD_BITS scan_thread_bits
#define LOOKS_BACK 1

namespace {

// Blocks on a multiprocessor. Those that wait need as many as shared memory holds; the others need registers.
constexpr int chained_blocks = __CUDA_ARCH__ >= 900 ? 6 : 4;
constexpr int plain_blocks = 3;

// OpenCL compiles these headers once a program. Here they are the body of a class template.
template <typename Value, typename Word>
struct Scan {
  static constexpr bool is_integer = Value(0.5) == 0;

  INLINE Word add(Word first, Word second) {
    Value terms[2];
    memcpy(&terms[0], &first, sizeof(Word));
    memcpy(&terms[1], &second, sizeof(Word));
    const Value sum = terms[0] + terms[1];
    memcpy(&first, &sum, sizeof(Word));
    return first;
  }

  INLINE uint32_t take_ticket(uint32_t* counter) { return atomicAdd(counter, 1); }

  // clang-format off
#include "kernels/scan/tile_memory.h"
#include "kernels/scan/tile_sums.h"
#include "kernels/scan/look_back.h"
  // clang-format on
};

}  // namespace

#define KERNELS(NAME, VALUE, WORD)                                                                    \
  extern "C" __global__ void __launch_bounds__(1 << THREAD_BITS, plain_blocks)                        \
      scan_tiles_##NAME(const ScanTileJob job, const char* input, char* output, WORD* carries) {      \
    using Code = Scan<VALUE, WORD>;                                                                   \
    __shared__ WORD slots[Code::padded_slots], tree[Code::threads];                                   \
    Code::scan_tile(&job, blockIdx.x, threadIdx.x, input, output, carries, slots, tree);              \
  }                                                                                                   \
  extern "C" __global__ void __launch_bounds__(1 << THREAD_BITS, chained_blocks)                      \
      scan_chained_##NAME(const ScanTileJob job, const char* input, char* output, uint64_t* status) { \
    using Code = Scan<VALUE, WORD>;                                                                   \
    __shared__ WORD slots[Code::padded_slots], tree[Code::threads];                                   \
    __shared__ WORD lefts[Code::most_levels * Code::digit_bits];                                      \
    Code::scan_chained_tile(&job, threadIdx.x, input, output, status, slots, tree, lefts);            \
  }

KERNELS(u32, uint32_t, uint32_t)
KERNELS(u64, uint64_t, uint64_t)
KERNELS(f32, float, uint32_t)
KERNELS(f64, double, uint64_t)
