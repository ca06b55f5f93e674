// Whole transforms down a run of lines, in place. `scramble` leaves the frequencies in digit-reversed order
// and `unscramble` starts from that order, so a convolution reorders nothing. Both twiddle a butterfly's
// inputs, and so share their butterflies: one by the number of its span, the other by its place in that.

// Each line of butterflies asks for `burst` lines of both streams, which keeps memory busy while the core is.
typedef struct {
  Stream input, output;
  int burst;
} Ahead;

INLINE void fetch_burst(Stream* stream, int burst) {
  if (stream->left <= 0) return;
  stream->left -= burst;
  ROLLED for (int i = 0; i < burst; ++i, stream->place += stream->step) fetch_line(stream->place);
}

INLINE void fetch_bursts(Ahead* ahead) {
  fetch_burst(&ahead->input, ahead->burst);
  fetch_burst(&ahead->output, ahead->burst);
}

// The butterflies at lines + i * outer_step + j * inner_step, in the first `width` lanes. The twiddles
// depend on i.
typedef struct {
  WORK_MEMORY Line* lines;
  ARRAY_MEMORY const Real* twiddles;
  int stride, width;
  int outer, outer_step, inner, inner_step;
  int radix;
  bool twiddled;
  ARRAY_MEMORY const Real* roots;
} Sweep;

#define DEFINE_SWEEP(NAME, RADIX, TWIDDLED, BUTTERFLY)                                                     \
  OUTLINED void NAME(const Sweep* sweep, Ahead* ahead) {                                                   \
    const Sweep p = *sweep;                                                                                \
    const Passage none = {0, 0, 0, {0, 0}, false};                                                         \
    Site site = {0, (int64_t)p.stride * 2 * line_width, RADIX, TWIDDLED, p.twiddles, site_in_place, none}; \
    for (int64_t i = 0; i < p.outer; ++i) {                                                                \
      WORK_MEMORY Line* line = p.lines + i * p.outer_step;                                                 \
      for (int j = 0; j < p.inner; ++j, line += p.inner_step) {                                            \
        fetch_bursts(ahead);                                                                               \
        WORK_MEMORY Real* const first = (WORK_MEMORY Real*)line;                                           \
        ROLLED for (site.place = first; site.place < first + p.width; site.place += vector_lanes) {        \
          BUTTERFLY;                                                                                       \
        }                                                                                                  \
      }                                                                                                    \
      if (TWIDDLED) site.twiddles += 2 * (RADIX - 1);                                                      \
    }                                                                                                      \
  }
#define EACH_RADIX(DO) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(12)
#define DEFINE_SWEEPS(RADIX)                                               \
  DEFINE_SWEEP(plain_sweep_##RADIX, RADIX, false, butterfly_##RADIX(site)) \
  DEFINE_SWEEP(twiddled_sweep_##RADIX, RADIX, true, butterfly_##RADIX(site))
EACH_RADIX(DEFINE_SWEEPS)
DEFINE_SWEEP(prime_sweep, p.radix, p.twiddled, prime_butterfly(site, p.roots))

#define SWEEP_CASE(RADIX)                                                                       \
  case RADIX:                                                                                   \
    sweep->twiddled ? twiddled_sweep_##RADIX(sweep, ahead) : plain_sweep_##RADIX(sweep, ahead); \
    break;
INLINE void run_sweep(const Sweep* sweep, Ahead* ahead) {
  switch (sweep->radix) {
    EACH_RADIX(SWEEP_CASE)
    default: prime_sweep(sweep, ahead); break;
  }
}
#undef SWEEP_CASE
#undef DEFINE_SWEEPS
#undef EACH_RADIX
#undef DEFINE_SWEEP

// Stages `first` up to `end` of the forward transform of the first `width` lanes, from natural order to
// scrambled or, with `back`, the other way.
OUTLINED void run_stages(const struct Stages* stages, int first, int end, ARRAY_MEMORY const Real* tables,
                         bool back, WORK_MEMORY Line* lines, int width, Ahead* ahead) {
  for (int i = first; i < end; ++i) {
    const struct Stage* const s = stages->stage + (back ? stages->count - 1 - i : i);
    const int span = s->radix * s->stride;
    // Field by field, since a copy of a struct that was just written waits for its stores.
    const Sweep sweep = {lines,
                         tables + (back ? s->back : s->twiddles),
                         s->stride,
                         width,
                         back ? s->stride : s->spans,
                         back ? 1 : span,
                         back ? s->spans : s->stride,
                         back ? span : 1,
                         s->radix,
                         i > 0,
                         tables + s->back + 2 * s->stride * (s->radix - 1)};
    run_sweep(&sweep, ahead);
  }
}

INLINE void scramble(const struct Stages* stages, ARRAY_MEMORY const Real* tables, WORK_MEMORY Line* lines,
                     int width, Ahead* ahead) {
  run_stages(stages, 0, stages->count, tables, false, lines, width, ahead);
}

INLINE void unscramble(const struct Stages* stages, ARRAY_MEMORY const Real* tables, WORK_MEMORY Line* lines,
                       int width, Ahead* ahead) {
  run_stages(stages, 0, stages->count, tables, true, lines, width, ahead);
}
