// The solvers' work on vectors, on a GPU. A block takes a chunk and a thread a lane of it, a few elements at
// a time, with all their loads in flight before the first store.

enum { held_values = 4 };

#define FOR_BATCHES                                                                                         \
  for (int64_t first = BLOCK_INDEX * chunk_values + THREAD_INDEX; first < (BLOCK_INDEX + 1) * chunk_values; \
       first += held_values * dot_lanes)
#define FOR_HELD UNROLL for (int k = 0; k < held_values; ++k)
#define HELD(vector) vector[first + k * dot_lanes]

struct Lanes {
  Real first[dot_lanes];
  Real second[dot_lanes];
};

// Leaves both sums in lane 0.
INLINE void fold_lanes(Real first, Real second, SHARED struct Lanes* lanes) {
  const int lane = THREAD_INDEX;
  lanes->first[lane] = first;
  lanes->second[lane] = second;
  for (int half_way = dot_lanes / 2; half_way > 0; half_way /= 2) {
    SYNC_BLOCK();
    if (lane >= half_way) continue;
    lanes->first[lane] += lanes->first[lane + half_way];
    lanes->second[lane] += lanes->second[lane + half_way];
  }
}

INLINE void store_dots(struct StepJob job, Real first, Real second, SHARED struct Lanes* lanes,
                       GLOBAL Real* dots) {
  fold_lanes(first, second, lanes);
  if (THREAD_INDEX != 0) return;
  dots[BLOCK_INDEX] = lanes->first[0];
  dots[job.chunks + BLOCK_INDEX] = lanes->second[0];
}

INLINE void find_dots(DOTS_PARAMETERS(Real), SHARED struct Lanes* lanes) {
  Real across = 0;
  Real squares = 0;
  FOR_BATCHES FOR_HELD {
    across += HELD(u) * HELD(w);
    squares += HELD(w) * HELD(w);
  }
  store_dots(job, across, squares, lanes, dots);
}

INLINE void advance(ADVANCE_PARAMETERS(Real), SHARED struct Lanes* lanes) {
  const Real step = scalars[at_step];
  const Real long_step = step * scalars[at_unscale];
  const bool is_stopped = counters[at_stop] != stop_none;
  Real across = 0;
  Real squares = 0;
  FOR_BATCHES {
    if (is_stopped) break;
    Real xs[held_values], rs[held_values], us[held_values], ws[held_values], others[held_values];
    FOR_HELD {
      xs[k] = HELD(x);
      rs[k] = HELD(r);
      us[k] = job.has_u ? HELD(u) : 0;
      ws[k] = HELD(w);
      others[k] = job.has_shadow ? HELD(shadow) : job.has_diagonal ? HELD(diagonal) : 0;
    }
    FOR_HELD {
      const Real next = rs[k] - step * ws[k];
      HELD(x) = xs[k] + long_step * (job.has_u ? us[k] : rs[k]);
      HELD(r) = next;
      if (job.has_diagonal) HELD(z) = others[k] *= next;
      across += next * (job.has_shadow || job.has_diagonal ? others[k] : next);
      squares += next * next;
    }
  }
  store_dots(job, across, squares, lanes, dots);
}

INLINE void direct(DIRECT_PARAMETERS(Real)) {
  const Real beta = scalars[at_beta];
  const Real omega = scalars[at_omega];
  FOR_BATCHES {
    Real ps[held_values], us[held_values], ws[held_values], diagonals[held_values];
    FOR_HELD {
      ps[k] = HELD(p);
      us[k] = HELD(u);
      ws[k] = job.has_w ? HELD(w) : 0;
      diagonals[k] = job.has_diagonal ? HELD(diagonal) : 0;
    }
    FOR_HELD {
      const Real next = us[k] + beta * (job.has_w ? ps[k] - omega * ws[k] : ps[k]);
      HELD(p) = next;
      if (job.has_diagonal) HELD(z) = diagonals[k] * next;
    }
  }
}

INLINE void decide(DECIDE_PARAMETERS(Real), SHARED struct Lanes* lanes) {
  Real first = 0;
  Real second = 0;
  for (int64_t chunk = THREAD_INDEX; chunk < job.chunks; chunk += dot_lanes) {
    first += dots[chunk];
    second += dots[job.chunks + chunk];
  }
  fold_lanes(first, second, lanes);
  if (THREAD_INDEX == 0) decide_from(after, lanes->first[0], lanes->second[0], scalars, counters);
}
