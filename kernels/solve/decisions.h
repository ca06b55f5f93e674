// The scalar part of CG and BiCGStab, which one thread runs.

INLINE bool is_usable(Real value) { return value != 0 && value - value == 0; }

INLINE int take_step(Real step, int at, GLOBAL Real* scalars) {
  scalars[at] = scalars[at_step] = step;
  return is_usable(step) ? stop_none : stop_breakdown;
}

// BiCGStab is lost once r is orthogonal to the shadow, whose own length is about 1.
INLINE int turn(int after, Real rho, Real squares, GLOBAL Real* scalars) {
  const Real roundoff = sizeof(Real) == 8 ? (Real)0x1p-53F : (Real)0x1p-24F;
  const bool is_lost = after == after_bicgstab && fabs(rho) <= roundoff * roundoff * sqrt(squares);
  Real beta = after == after_start ? 0 : rho / scalars[at_rho];
  if (after == after_bicgstab) beta *= scalars[at_alpha] / scalars[at_omega];
  scalars[at_beta] = beta;
  scalars[at_rho] = rho;
  scalars[at_squares] = squares;
  if (after != after_start && squares <= scalars[at_target]) return stop_small_residual;
  return is_lost || !is_usable(rho) || beta - beta != 0 ? stop_breakdown : stop_none;
}

INLINE void decide_from(int after, Real first, Real second, GLOBAL Real* scalars, GLOBAL int64_t* counters) {
  if (counters[at_stop] != stop_none) return;
  if (after == after_product) {
    counters[at_stop] = take_step(scalars[at_rho] / first, at_alpha, scalars);
    if (counters[at_stop] == stop_none) ++counters[at_iterations];
  } else if (after == after_half) {
    counters[at_stop] = take_step(first / second, at_omega, scalars);
  } else {
    counters[at_stop] = turn(after, first, second, scalars);
  }
}
