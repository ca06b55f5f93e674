// What the threads of a GPU's block work out together. There is a thread for each digit.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/sort/dialect.h"
#include "kernels/sort/job.h"
#endif

enum { warp_lanes = 32, block_warps = sort_digits / warp_lanes };

// The sum of the lower threads' values. The block must meet again before `room`, which has a place for each
// thread, is used for anything else.
INLINE int64_t wide_sum_before(int64_t value, SHARED int64_t* room) {
  const uint32_t group = THREAD_INDEX & ~15U;
  room[THREAD_INDEX] = value;
  SYNC_BLOCK();
  int64_t sum = 0;
  for (uint32_t other = group; other < THREAD_INDEX; ++other) sum += room[other];
  if (THREAD_INDEX == group + 15) room[THREAD_INDEX] = sum + value;
  SYNC_BLOCK();
  for (uint32_t last = 15; last < group; last += 16) sum += room[last];
  return sum;
}

#if SORT_NVIDIA

INLINE uint32_t sum_before(uint32_t value, SHARED int64_t* room) {
  SHARED uint32_t* of_warp = (SHARED uint32_t*)room;
  uint32_t sum = value;
  UNROLL for (int distance = 1; distance < warp_lanes; distance *= 2) {
    __asm__ volatile(
        "{ .reg .pred p; .reg .b32 lower; shfl.sync.up.b32 lower|p, %0, %1, 0, 0xffffffff;"
        "  @p add.u32 %0, %0, lower; }"
        : "+r"(sum)
        : "r"(distance));
  }
  if (THREAD_INDEX % warp_lanes == warp_lanes - 1) of_warp[THREAD_INDEX / warp_lanes] = sum;
  SYNC_BLOCK();
  UNROLL for (uint32_t warp = 0; warp < block_warps - 1; ++warp) {
    if (warp < THREAD_INDEX / warp_lanes) sum += of_warp[warp];
  }
  return sum - value;
}

INLINE uint32_t byte_of(uint32_t word, int byte) {
  uint32_t result;
  __asm__("prmt.b32 %0, %1, 0, %2;" : "=r"(result) : "r"(word), "r"(0x4440 + byte));
  return result;
}

// The lanes of this warp that agree with this one in a bit of `digits`. Votes and logic share one pipe, so
// the multiplier inverts the vote. `minus_one` must be unknown to the compiler, or it would undo that.
INLINE uint32_t lanes_alike(uint32_t digits, int bit, uint32_t minus_one) {
  uint32_t lanes;
  __asm__ volatile(
      "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff;"
      "  @!p mad.lo.u32 %0, %0, %2, %2; }"
      : "=r"(lanes)
      : "r"(digits & (1U << bit)), "r"(minus_one));
  return lanes;
}

// The lanes that hold the same digit. A vote on each bit is several times faster than the match instruction,
// whose time grows with the number of different digits.
INLINE uint32_t vote_for_peers(uint32_t digits, int byte, uint32_t minus_one) {
  uint32_t peers = ~0U;
  UNROLL for (int bit = 8 * byte; bit < 8 * byte + 8; bit += 2) {
    __asm__("lop3.b32 %0, %0, %1, %2, 0x80;"
            : "+r"(peers)
            : "r"(lanes_alike(digits, bit, minus_one)), "r"(lanes_alike(digits, bit + 1, minus_one)));
  }
  return peers;
}

#else

INLINE uint32_t sum_before(uint32_t value, SHARED int64_t* room) {
  return (uint32_t)wide_sum_before(value, room);
}

INLINE uint32_t byte_of(uint32_t word, int byte) { return (word >> (8 * byte)) & 255; }

#endif

// Gives each lane the next place for its digit, in the order of the lanes, and advances `next_places`. The
// digit is byte `byte` of `digits`. Without votes, lanes find their peers in `masks`, which are zero before
// and after.
INLINE uint32_t take_place(uint32_t digits, int byte, SHARED uint32_t* next_places, SHARED uint32_t* masks,
                           uint32_t minus_one) {
  const uint32_t digit = byte_of(digits, byte);
  const uint32_t own = 1U << (THREAD_INDEX % warp_lanes);
#if SORT_NVIDIA
  const uint32_t peers = vote_for_peers(digits, byte, minus_one);
#else
  atomic_or(&masks[digit], own);
  SYNC_WARP();
  const uint32_t peers = masks[digit];
#endif
  const uint32_t place = next_places[digit] + COUNT_BITS(peers & (own - 1));
  SYNC_WARP();
  if ((peers & ~(2 * own - 1)) == 0) {
    next_places[digit] = place + 1;
    if (!SORT_NVIDIA) masks[digit] = 0;
  }
  SYNC_WARP();
  return place;
}
