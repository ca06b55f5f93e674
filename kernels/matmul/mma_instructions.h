// The PTX instructions of NVIDIA's GPUs from Ampere on that mma_tile.h uses, for CUDA and OpenCL alike.
// Addresses in shared memory are 32-bit offsets, and fragments are 32-bit words whatever they hold.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/portable.h"
#include "kernels/matmul/mma_layout.h"
#endif

// Starts to copy 16 bytes, past the registers and the first-level cache.
INLINE void copy_async(uint32_t target, GLOBAL const char* source) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target), "l"(source) : "memory");
}

// The same, but only `bytes` are read, and the rest are zeros.
INLINE void copy_part_async(uint32_t target, GLOBAL const char* source, int bytes) {
  __asm__ volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source), "r"(bytes)
                   : "memory");
}

INLINE void close_copy_group(void) { __asm__ volatile("cp.async.commit_group;" ::: "memory"); }

// Waits for this thread's groups of copies, but for the newest few.
#define AWAIT_COPY_GROUPS(few) __asm__ volatile("cp.async.wait_group %0;" ::"n"(few) : "memory")

// Reads four squares of 8 lines by 16 bytes, of which each lane names one line.
INLINE void read_squares(uint32_t* words, uint32_t line, bool transposed) {
  if (transposed) {
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(line)
                     : "memory");
  } else {
    __asm__ volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "r"(line)
                     : "memory");
  }
}

INLINE void read_word(uint32_t* word, uint32_t address) {
  __asm__ volatile("ld.shared.b32 %0, [%1];" : "=r"(*word) : "r"(address) : "memory");
}

INLINE void read_two_words(uint32_t* words, uint32_t address) {
  __asm__ volatile("{ .reg .b64 both; ld.shared.b64 both, [%2]; mov.b64 {%0, %1}, both; }"
                   : "=r"(words[0]), "=r"(words[1])
                   : "r"(address)
                   : "memory");
}

// The tensor cores would truncate.
INLINE void round_to_tf32(uint32_t* word) { __asm__("cvt.rna.tf32.f32 %0, %0;" : "+r"(*word)); }

#define MMA_F32(SHAPE, TYPE)                                                              \
  __asm__ volatile("mma.sync.aligned." SHAPE ".row.col.f32." TYPE "." TYPE                \
                   ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
                   : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])           \
                   : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

// multiply_add adds the product of a warp's fragments to its 16x8 sums. OpenCL C has no overloads, and gets
// one.
#if !defined(__OPENCL_VERSION__) || ELEMENT_BYTES < 8
INLINE void multiply_add(int form, float* sums, const uint32_t* a, const uint32_t* b) {
  if (form == mma_f16) MMA_F32("m16n8k16", "f16");
  if (form == mma_bf16) MMA_F32("m16n8k16", "bf16");
  if (form == mma_tf32) MMA_F32("m16n8k8", "tf32");
}
#endif

#if !defined(__OPENCL_VERSION__) || ELEMENT_BYTES == 8
INLINE double double_of(const uint32_t* words) {
  double value;
  __asm__("mov.b64 %0, {%1, %2};" : "=d"(value) : "r"(words[0]), "r"(words[1]));
  return value;
}

INLINE void multiply_add(int form, double* sums, const uint32_t* a, const uint32_t* b) {
  if (form == mma_f64) {
    __asm__ volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(double_of(a)), "d"(double_of(a + 2)), "d"(double_of(b)));
  } else {
#pragma unroll
    for (int i = 0; i < 4; i += 2) {
      __asm__ volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                       : "+d"(sums[i]), "+d"(sums[i + 1])
                       : "d"(double_of(a + i)), "d"(double_of(b)));
    }
  }
}
#endif
