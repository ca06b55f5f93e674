// take on a CPU. A task widens a run of indices and then gathers. Where one index serves a whole segment, as
// when rows are taken, the loop is a plain copy.

#define TAKE_RUN(T, COUNT)                                                                    \
  if (is_row && first.is_found) {                                                             \
    for (int i = 0; i < segment.count * COUNT; ++i)                                           \
      ((GLOBAL T*)to)[i] = ((GLOBAL const T*)(from + first.offset))[i];                       \
  } else {                                                                                    \
    for (int i = 0; i < segment.count; ++i) {                                                 \
      const struct Source source = source_of(job, places[is_row ? 0 : i]);                    \
      UNROLL for (int word = 0; word < COUNT; ++word) {                                       \
        ((GLOBAL T*)(to + i * to_step))[word] =                                               \
            source.is_found ? ((GLOBAL const T*)(from + i * from_step + source.offset))[word] \
                            : (T)job.fill[word];                                              \
      }                                                                                       \
    }                                                                                         \
  }

INLINE void take_runs(const struct Walk* walk, struct TakeJob job, int64_t task, int64_t tasks,
                      GLOBAL char* __restrict output, GLOBAL const char* __restrict input,
                      GLOBAL const char* indices) {
  const int bytes = walk->views[0].bytes;
  const int64_t to_step = walk->views[0].step;
  const int64_t from_step = walk->views[1].step;
  const bool is_row = walk->views[2].step == 0 && to_step == bytes && from_step == bytes;
  RUN(places);
  const int64_t end = first_segment(walk, task + 1, tasks);
  for (int64_t number = first_segment(walk, task, tasks); number < end; ++number) {
    const struct Segment segment = segment_at(walk, number);
    load_run(&walk->views[2], indices + segment.at[2], is_row ? 1 : segment.count, places);
    const struct Source first = source_of(job, places[0]);
    GLOBAL char* to = output + segment.at[0];
    GLOBAL const char* from = input + segment.at[1];
    SWITCH_ON_SIZE(bytes, TAKE_RUN)
  }
}
