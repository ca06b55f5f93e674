// Chooses the instruction sets that Highway compiles for. Include it before any header of Highway's.
//
// Each target is one more copy of every kernel, so there are only those that differ in speed: AVX-512, AVX2,
// NEON, and plain C++ for whatever has none of them. All have vectors whose size is known at compile time, so
// kernels may keep them in arrays and structs.
#pragma once

#ifdef HWY_TARGETS
#error "include kernels/common/highway.hpp before Highway's own headers"
#endif

// The bit after HWY_NEON is NEON without AES, which early releases of Highway have no name for.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | (HWY_NEON << 1) | HWY_SCALAR))

// Highway would otherwise pick between two portable targets by the compiler's version. HWY_SCALAR has one
// lane, and its MulAdd rounds twice.
#define HWY_BROKEN_EMU128 1

#include <hwy/targets.h>

// Every 64-bit Arm has NEON, so that code needs no target attribute, and this keeps Highway from adding one.
// GCC could not inline a vector's constructor that has one into a struct's implicit constructor.
#if HWY_ARCH_ARM_A64 && !defined(__clang__)
#undef HWY_HAVE_RUNTIME_DISPATCH
#define HWY_HAVE_RUNTIME_DISPATCH 0
#endif
