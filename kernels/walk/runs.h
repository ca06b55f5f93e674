// A CPU's share of a walk. A segment is converted into a run of Parts, which stays in the first-level cache,
// so that every loop over it is dense, has one type, and vectorises.

// Imaginary parts follow all the real ones, so that a vector's lanes do the same arithmetic.
enum { part_gap = run_values, last_part = (parts - 1) * part_gap };

#define RUN(name) __attribute__((aligned(64))) Part name[run_values * parts]

#define LOAD_VALUES(T, COUNT, DECODE, ELEMENT)                                \
  for (int i = 0; i < loads; ++i) {                                           \
    values[last_part + i] = COUNT == 2 ? DECODE(T, (ELEMENT)[COUNT - 1]) : 0; \
    values[i] = DECODE(T, (ELEMENT)[0]);                                      \
  }
#define LOAD_RUN(T, COUNT, DECODE)                                     \
  if (step == sizeof(T) * COUNT) {                                     \
    LOAD_VALUES(T, COUNT, DECODE, (GLOBAL const T*)first + i * COUNT)  \
  } else {                                                             \
    LOAD_VALUES(T, COUNT, DECODE, (GLOBAL const T*)(first + i * step)) \
  }

// A constant's run is filled once, and load_run leaves it alone.
INLINE void fill_run(const struct WalkView* view, Part* values) {
  if (view->type != element_constant) return;
  for (int i = 0; i < run_values * parts; ++i) values[i] = constant_part(view, i / part_gap);
}

static void load_run(const struct WalkView* view, GLOBAL const char* __restrict first, int count,
                     Part* __restrict values) {
  if (view->type >= element_constant) return;
  const int64_t step = view->step;
  const uint64_t flag_bits = view->bits[0];
  const int loads = step == 0 ? 1 : count;
  SWITCH_ON_INPUT(view, LOAD_RUN)
  const Part real = values[0];
  const Part last = values[last_part];
  for (int i = loads; i < count; ++i) {
    values[last_part + i] = last;
    values[i] = real;
  }
}

#define STORE_VALUES(T, COUNT, ENCODE, ELEMENT)              \
  for (int i = 0; i < count; ++i) {                          \
    (ELEMENT)[COUNT - 1] = ENCODE(T, values[last_part + i]); \
    (ELEMENT)[0] = ENCODE(T, values[i]);                     \
  }
#define STORE_RUN(T, COUNT, ENCODE)                               \
  if (step == sizeof(T) * COUNT) {                                \
    STORE_VALUES(T, COUNT, ENCODE, (GLOBAL T*)first + i * COUNT)  \
  } else {                                                        \
    STORE_VALUES(T, COUNT, ENCODE, (GLOBAL T*)(first + i * step)) \
  }

INLINE void store_run(const struct WalkView* view, const Part* __restrict values, int count,
                      GLOBAL char* __restrict first) {
  const int64_t step = view->step;
  const uint64_t flag_bits = view->bits[0];
  SWITCH_ON_OUTPUT(view, STORE_RUN)
}

// The first of a task's segments, when `tasks` of them share a walk evenly.
INLINE int64_t first_segment(const struct Walk* walk, int64_t task, int64_t tasks) {
  const int64_t spare = walk->segments % tasks;
  return walk->segments / tasks * task + (task < spare ? task : spare);
}
