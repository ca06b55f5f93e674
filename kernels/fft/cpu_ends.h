// Where a row's tile is dense in memory, the first stage of `scramble` reads it from there and the last
// writes it. Each saves a trip through the lines, and changes no bit of the result. The lines of other tiles
// are far apart, and move faster one after another.

// The commonest, since each one more makes the first call through OpenCL slower.
#define EACH_END_RADIX(DO) DO(4) DO(8) DO(10)

#define DEFINE_END_SWEEPS(RADIX)                                                                         \
  OUTLINED void reading_sweep_##RADIX(const struct Stage* stage, ARRAY_MEMORY const Real* data, Patch p, \
                                      WORK_MEMORY Line* lines, Ahead* ahead) {                           \
    const int64_t stride = stage->stride;                                                                \
    const Passage passage = {0, 0, stride * p.down, {1, (Real)p.sign}, false};                           \
    Site site = {0, stride * 2 * line_width, RADIX, false, 0, site_reads, passage};                      \
    for (int64_t j = 0; j < stride; ++j) {                                                               \
      fetch_bursts(ahead);                                                                               \
      ROLLED for (int64_t lane = 0; lane < line_width; lane += vector_lanes) {                           \
        site.place = lines[j].re + lane;                                                                 \
        site.passage.source = data + p.offset + j * p.down + 2 * lane;                                   \
        butterfly_##RADIX(site);                                                                         \
      }                                                                                                  \
    }                                                                                                    \
  }                                                                                                      \
  /* The span that starts with frequency j holds j + spans, j + 2 spans and so on. */                    \
  OUTLINED void writing_sweep_##RADIX(const struct Stage* stage, ARRAY_MEMORY const Real* tables,        \
                                      WORK_MEMORY Line* lines, ARRAY_MEMORY const int32_t* order,        \
                                      Passage passage, Ahead* ahead) {                                   \
    const int64_t spans = stage->spans;                                                                  \
    ARRAY_MEMORY const Real* const twiddles = tables + stage->twiddles;                                  \
    Site site = {0, 2 * line_width, RADIX, true, 0, site_writes, passage};                               \
    site.passage.stride *= spans;                                                                        \
    for (int64_t j = 0; j < spans; ++j) {                                                                \
      fetch_bursts(ahead);                                                                               \
      site.twiddles = twiddles + order[j] / RADIX * 2 * (RADIX - 1);                                     \
      ROLLED for (int64_t lane = 0; lane < line_width; lane += vector_lanes) {                           \
        site.place = lines[order[j]].re + lane;                                                          \
        site.passage.target = passage.target + j * passage.stride + 2 * lane;                            \
        butterfly_##RADIX(site);                                                                         \
      }                                                                                                  \
    }                                                                                                    \
  }
EACH_END_RADIX(DEFINE_END_SWEEPS)
#undef DEFINE_END_SWEEPS

// Whether that stage can move the tile. If so, `patch` is all of the tile.
OUTLINED bool moves_tile(const struct Stages* stages, int stage, const struct Sheet* sheet, const Tile* tile,
                         Patch* patch) {
#define IS_RADIX(RADIX) || stages->stage[stage].radix == (RADIX)
  if (!(false EACH_END_RADIX(IS_RADIX))) return false;
#undef IS_RADIX
  Strip strips[line_width];
  cut_strips(sheet, tile, strips);
  *patch = patch_at(sheet, strips, 0, 0, stages->length);
  return is_dense(*patch) && patch->rows == stages->length;
}

// These two take the patch that moves_tile has found, and the rest as read_tile and write_tile do.
INLINE void read_in_first_stage(const struct Stages* stages, ARRAY_MEMORY const Real* data, Patch p,
                                WORK_MEMORY Line* lines, Ahead* ahead) {
  const struct Stage* const first = stages->stage;
#define SWEEP(RADIX) \
  if (first->radix == (RADIX)) reading_sweep_##RADIX(first, data, p, lines, ahead);
  EACH_END_RADIX(SWEEP)
#undef SWEEP
}

INLINE void write_in_last_stage(const struct Stages* stages, ARRAY_MEMORY const Real* tables,
                                ARRAY_MEMORY Real* data, Patch p, WORK_MEMORY Line* lines,
                                ARRAY_MEMORY const int32_t* order, Scale scale, bool stream, Ahead* ahead) {
  const struct Stage* const last = stages->stage + stages->count - 1;
  const Passage passage = {0, data + p.offset, p.down, scale, stream && fills_cache_lines(data, p)};
#define SWEEP(RADIX) \
  if (last->radix == (RADIX)) writing_sweep_##RADIX(last, tables, lines, order, passage, ahead);
  EACH_END_RADIX(SWEEP)
#undef SWEEP
}

#undef EACH_END_RADIX
