// The solvers' work on vectors, on a CPU. A task takes its chunks one by one, in a few dense loops each, so a
// chunk comes from memory once and every loop vectorises.

#define FOR_CHUNKS \
  for (int64_t chunk = task * job.chunks / tasks; chunk < (task + 1) * job.chunks / tasks; ++chunk)
#define FOR_VALUES for (int64_t i = chunk * chunk_values; i < (chunk + 1) * chunk_values; ++i)

INLINE Real fold_lanes(Real* lanes) {
  UNROLL for (int half_way = dot_lanes / 2; half_way > 0; half_way /= 2) {
    for (int lane = 0; lane < half_way; ++lane) lanes[lane] += lanes[lane + half_way];
  }
  return lanes[0];
}

INLINE Real chunk_dot(GLOBAL const Real* a, GLOBAL const Real* b, int64_t chunk) {
  a += chunk * chunk_values;
  b += chunk * chunk_values;
  Real lanes[dot_lanes];
  for (int lane = 0; lane < dot_lanes; ++lane) {
    Real sum = 0;
    UNROLL for (int i = 0; i < chunk_values; i += dot_lanes) sum += a[i + lane] * b[i + lane];
    lanes[lane] = sum;
  }
  return fold_lanes(lanes);
}

INLINE void find_dots(DOTS_PARAMETERS(Real), int64_t task, int64_t tasks) {
  FOR_CHUNKS {
    dots[chunk] = chunk_dot(u, w, chunk);
    dots[job.chunks + chunk] = chunk_dot(w, w, chunk);
  }
}

INLINE void advance(ADVANCE_PARAMETERS(Real), int64_t task, int64_t tasks) {
  if (counters[at_stop] != stop_none) return;
  const Real step = scalars[at_step];
  const Real long_step = step * scalars[at_unscale];
  FOR_CHUNKS {
    GLOBAL const Real* along = job.has_u ? u : r;
    FOR_VALUES x[i] += long_step * along[i];
    FOR_VALUES r[i] -= step * w[i];
    if (job.has_diagonal) FOR_VALUES z[i] = diagonal[i] * r[i];
    const Real squares = chunk_dot(r, r, chunk);
    dots[chunk] =
        job.has_shadow || job.has_diagonal ? chunk_dot(r, job.has_shadow ? shadow : z, chunk) : squares;
    dots[job.chunks + chunk] = squares;
  }
}

INLINE void direct(DIRECT_PARAMETERS(Real), int64_t task, int64_t tasks) {
  const Real beta = scalars[at_beta];
  const Real omega = scalars[at_omega];
  FOR_CHUNKS {
    if (job.has_w) FOR_VALUES p[i] -= omega * w[i];
    FOR_VALUES p[i] = u[i] + beta * p[i];
    if (job.has_diagonal) FOR_VALUES z[i] = diagonal[i] * p[i];
  }
}

INLINE Real total_of(GLOBAL const Real* dots, int64_t chunks) {
  Real lanes[dot_lanes];
  for (int lane = 0; lane < dot_lanes; ++lane) lanes[lane] = 0;
  for (int64_t chunk = 0; chunk < chunks; ++chunk) lanes[chunk % dot_lanes] += dots[chunk];
  return fold_lanes(lanes);
}

INLINE void decide(DECIDE_PARAMETERS(Real)) {
  decide_from(after, total_of(dots, job.chunks), total_of(dots + job.chunks, job.chunks), scalars, counters);
}
