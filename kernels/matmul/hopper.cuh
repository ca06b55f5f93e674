// Hopper's own instructions: barriers that count bytes, the tensor copy engine, and wgmma.
// Addresses in shared memory are 32-bit offsets.
#pragma once

#include <cuda.h>

#include "kernels/matmul/elements.cuh"

namespace hopper {

__device__ inline unsigned cluster_blocks() {
  unsigned count = 0;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(count));
  return count;
}

/// Every thread of the cluster waits for the others, and then sees the barriers that they have set up.
__device__ inline void synchronise_cluster() {
  asm volatile(
      "fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed.aligned; "
      "barrier.cluster.wait.aligned;" ::
          : "memory");
}

/// A barrier in shared memory. Its phase ends once it has had all its arrivals and all the bytes it expects.
struct Barrier {
  uint32_t address;

  __device__ void set_up(unsigned arrivals) const {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address), "r"(arrivals) : "memory");
  }

  __device__ void arrive() const {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address) : "memory");
  }

  /// Arrives at this barrier's counterpart in a block of the cluster.
  __device__ void arrive_in(unsigned block) const {
    asm volatile(
        "{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1; mbarrier.arrive.shared::cluster.b64 _, "
        "[there]; }" ::"r"(address),
        "r"(block)
        : "memory");
  }

  __device__ void arrive_and_expect(unsigned bytes) const {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address), "r"(bytes)
                 : "memory");
  }

  /// Waits for the end of a phase of this parity. A new barrier counts as having ended an odd one.
  __device__ void wait(unsigned parity) const {
    asm volatile(
        "{ .reg .pred ended; again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1; @!ended bra "
        "again; }" ::"r"(address),
        "r"(parity)
        : "memory");
  }
};

/// A box's place in a TensorMap of matrices.
struct Place {
  int element;
  int line;
  int matrix;
};

__device__ inline void prefetch(const CUtensorMap& map) {
  asm volatile("prefetch.tensormap [%0];" ::"l"(&map) : "memory");
}

/// Starts to load a box, whose bytes count at `barrier`.
__device__ inline void load_box(uint32_t target, const CUtensorMap& map, Place place, Barrier barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3, %4}], "
      "[%5];" ::"r"(target),
      "l"(&map), "r"(place.element), "r"(place.line), "r"(place.matrix), "r"(barrier.address)
      : "memory");
}

/// The same, for both blocks of a cluster of two at once.
__device__ inline void load_box_for_pair(uint32_t target, const CUtensorMap& map, Place place,
                                         Barrier barrier) {
  asm volatile(
      "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], "
      "[%1, {%2, %3, %4}], [%5], %6;" ::"r"(target),
      "l"(&map), "r"(place.element), "r"(place.line), "r"(place.matrix), "r"(barrier.address),
      "h"(uint16_t{3})
      : "memory");
}

/// Lets the copy engine see what this thread has written to shared memory.
__device__ inline void publish_to_copy_engine() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void store_box(const CUtensorMap& map, Place place, uint32_t source) {
  asm volatile(
      "cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4]; "
      "cp.async.bulk.commit_group;" ::"l"(&map),
      "r"(place.element), "r"(place.line), "r"(place.matrix), "r"(source)
      : "memory");
}

/// Waits until this thread's stores, but for the newest few, have read their shared memory.
template <int Few>
__device__ void await_stores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Few) : "memory");
}

template <int Count>
__device__ void shrink_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

template <int Count>
__device__ void grow_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

/// Tells wgmma of an operand in swizzled lines of 128 bytes, which come in groups of eight. Where the lines
/// run across k, the next 64 rows or columns lie `box_bytes` on. Adding bytes / 16 moves it.
__device__ inline uint64_t describe(uint32_t address, uint32_t box_bytes) {
  constexpr uint64_t group_bytes = 8 * 128;
  constexpr uint64_t swizzle_128 = 1;
  return (address & 0x3FFFF) / 16 | uint64_t{box_bytes / 16} << 16 | group_bytes / 16 << 32 |
         swizzle_128 << 62;
}

__device__ inline void open_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void close_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

/// Waits for this warp's groups of products, but for the newest few.
template <int Few>
__device__ void await_products() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(Few) : "memory");
}

/// Keeps the compiler from moving a use of the sums across this point, since products write them late.
template <int Count>
__device__ void pin(float (&sums)[Count]) {
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

// clang-format off
#define NAMES_10(T) "%" #T "0, %" #T "1, %" #T "2, %" #T "3, %" #T "4, %" #T "5, %" #T "6, %" #T "7, %" #T "8, %" #T "9, "
#define NAMES_30 NAMES_10() NAMES_10(1) NAMES_10(2)
#define NAMES_60 NAMES_30 NAMES_10(3) NAMES_10(4) NAMES_10(5)
#define NAMES_90 NAMES_60 NAMES_10(6) NAMES_10(7) NAMES_10(8)
#define NAMES_120 NAMES_90 NAMES_10(9) NAMES_10(10) NAMES_10(11)
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_32(i) SUMS_16(i), SUMS_16(i + 16)

#define WGMMA(FORM, OPERANDS, ADDS, LAYOUTS, ...) \
  asm volatile("{ .reg .pred adds; setp.ne.b32 adds, " ADDS ", 0; " \
               "wgmma.mma_async.sync.aligned." FORM " " OPERANDS ", adds, 1, 1" LAYOUTS "; }" \
               : __VA_ARGS__ : "l"(a), "l"(b), "r"(int{adds}), "n"(int{!AAlongK}), "n"(int{!BAlongK}))
#define WGMMA_OF_TYPE(SHAPE, OPERANDS, ADDS, LAYOUTS, ...) \
  if constexpr (std::is_same_v<Element, f16>) WGMMA(SHAPE "k16.f32.f16.f16", OPERANDS, ADDS, LAYOUTS, __VA_ARGS__); \
  if constexpr (std::is_same_v<Element, bf16>) WGMMA(SHAPE "k16.f32.bf16.bf16", OPERANDS, ADDS, LAYOUTS, __VA_ARGS__); \
  if constexpr (std::is_same_v<Element, f32>) WGMMA(SHAPE "k8.f32.tf32.tf32", OPERANDS, ADDS, "", __VA_ARGS__)

/// Starts a warpgroup's product over 32 bytes of k, for 64 rows and 2 * Count columns. It `adds` to the sums, or
/// replaces them. tf32 needs both operands' lines to run along k.
template <typename Element, bool AAlongK, bool BAlongK, int Count>
__device__ void start_product(float (&sums)[Count], uint64_t a, uint64_t b, bool adds) {
  static_assert(sizeof(Element) == 2 || (AAlongK && BAlongK));
  if constexpr (Count == 32) {
    WGMMA_OF_TYPE("m64n64", "{" NAMES_30 "%30, %31}, %32, %33", "%34", ", %35, %36", SUMS_32(0));
  } else if constexpr (Count == 64) {
    WGMMA_OF_TYPE("m64n128", "{" NAMES_60 "%60, %61, %62, %63}, %64, %65", "%66", ", %67, %68",
                  SUMS_32(0), SUMS_32(32));
  } else if constexpr (Count == 96) {
    WGMMA_OF_TYPE("m64n192", "{" NAMES_90 "%90, %91, %92, %93, %94, %95}, %96, %97", "%98", ", %99, %100",
                  SUMS_32(0), SUMS_32(32), SUMS_32(64));
  } else {
    static_assert(Count == 128);
    WGMMA_OF_TYPE("m64n256", "{" NAMES_120 "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129", "%130",
                  ", %131, %132", SUMS_32(0), SUMS_32(32), SUMS_32(64), SUMS_32(96));
  }
}
// clang-format on

}  // namespace hopper
