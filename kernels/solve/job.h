// What the solvers' kernels share on every backend. Three kernels do all the work on vectors, and a fourth
// decides what follows from their dot products, so the host need not look.
//
// Vectors are padded with zeros to whole chunks. docs/operations/solve.md promises the order of addition that
// these constants set.
#ifndef __OPENCL_VERSION__
#pragma once
#include "kernels/common/dialect.h"
#endif

enum { dot_lanes = 256, chunk_values = 8 * dot_lanes };

// The scalars, in the vectors' type. The residual is kept near 1 by a power of two, `unscale` times too
// small.
enum { at_unscale, at_target, at_squares, at_rho, at_alpha, at_omega, at_beta, at_step, scalar_count };

// The counters. Once a stop is set, x no longer changes.
enum { at_stop, at_iterations, counter_count };
enum { stop_none, stop_small_residual, stop_breakdown };

// What the two dot products before a decision were.
enum {
  after_start,     // rho, and r . r
  after_product,   // The divisor of alpha
  after_cg,        // The next rho, and r . r
  after_half,      // s . t, and t . t
  after_bicgstab,  // The next rho, and r . r
};

// Which of a kernel's vectors it has. It does not touch the others.
struct StepJob {
  int64_t chunks;
  int32_t has_u;
  int32_t has_w;
  int32_t has_shadow;
  int32_t has_diagonal;
};

#define READ(Real, name) GLOBAL const Real* __restrict name
#define WRITE(Real, name) GLOBAL Real* __restrict name

// Leaves u . w and w . w of each chunk in `dots`.
#define DOTS_PARAMETERS(Real) const struct StepJob job, READ(Real, u), READ(Real, w), WRITE(Real, dots)
#define DOTS_ARGUMENTS job, u, w, dots

// x += step * unscale * u, where u is by default r; r -= step * w; z = diagonal * r. Leaves r . shadow, or
// else r . z, or else r . r, and then r . r.
#define ADVANCE_PARAMETERS(Real)                                                                          \
  const struct StepJob job, READ(Real, scalars), READ(int64_t, counters), WRITE(Real, x), WRITE(Real, r), \
      READ(Real, u), READ(Real, w), READ(Real, shadow), READ(Real, diagonal), WRITE(Real, z),             \
      WRITE(Real, dots)
#define ADVANCE_ARGUMENTS job, scalars, counters, x, r, u, w, shadow, diagonal, z, dots

// p = u + beta * (p - omega * w); z = diagonal * p.
#define DIRECT_PARAMETERS(Real)                                                                \
  const struct StepJob job, READ(Real, scalars), WRITE(Real, p), READ(Real, u), READ(Real, w), \
      READ(Real, diagonal), WRITE(Real, z)
#define DIRECT_ARGUMENTS job, scalars, p, u, w, diagonal, z

#define DECIDE_PARAMETERS(Real)                                                          \
  const struct StepJob job, const int32_t after, READ(Real, dots), WRITE(Real, scalars), \
      WRITE(int64_t, counters)
#define DECIDE_ARGUMENTS job, after, dots, scalars, counters
