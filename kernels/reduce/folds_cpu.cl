// Reduction for CPUs: a work-item runs a range of cpu_walk.h's tasks, with explicit vectors and no barriers.
// These are its loops over groups and over states. One program serves every operation on one type of lanes,
// since choosing among them once a tile costs far less than compiling each.

__constant KEY lane_numbers[group_lanes]
    __attribute__((aligned(128))) = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#define LANE_NUMBERS (*(__constant Keys*)lane_numbers)

// Indices and their keys have 64 bits whatever the lanes' type.
typedef WIDE(long) Longs;
DECLARE_UNALIGNED(Longs);
#define TO_LONGS(keys) CONVERTED(WIDE(long), keys)

#define FOR_EACH_VECTOR _Pragma("unroll 1") for (int lane = 0; lane < group_lanes; lane += LANES)
#define FOR_EACH_PLANE(fold) _Pragma("unroll") for (int i = 0; i < 4; ++i) if (i < planes_of(fold))

// Stores a vector of states, of which only the tile's lanes count.
INLINE void store_lanes(int fold, States state, const struct Tile* tile, int lane, int plane,
                        __global char* states) {
  if (tile->lanes < group_lanes) state = keep(fold, LANE_NUMBERS < (KEY)(tile->lanes - lane), state);
  FOR_EACH_PLANE(fold) AT(Vector, states + i * plane + lane * sizeof(Lane)) = state.part[i];
}

INLINE void fold_as(int fold, int type, const struct FoldJob* job, const struct Tile* tile,
                    __global char* states) {
  const bool is_complex = fold == fold_complex_sum || fold == fold_complex_dot;
  const int value_bytes = type == F16 || type == BF16 ? 2
                          : type == I32               ? 4
                                                      : (is_complex ? 2 : 1) * sizeof(Lane);
  const bool is_dot = fold == fold_dot || fold == fold_complex_dot;
  const int plane = job->plane_bytes;
#pragma unroll 1
  for (int group = 0; group < tile->groups; ++group, states += sizeof(Row)) {
    if (type == LANE_TYPE && !is_complex && job->input_type == U8) {
      ByteSummary summary;
      summarise(job, tile, group, &summary);
      FOR_EACH_VECTOR store_lanes(fold, from_summary(fold, job, &summary, tile->rows, lane), tile, lane,
                                  plane, states);
      continue;
    }
    Rows a = {start_group(&tile->a, group), tile->a.row, tile->rows, type};
    Rows b = {is_dot ? start_group(&tile->b, group) : a.first, tile->b.row, tile->rows, type};
    FOR_EACH_VECTOR {
      store_lanes(fold, fold_rows(fold, job, a, b), tile, lane, plane, states);
      a.first += LANES * value_bytes;
      b.first += LANES * value_bytes;
    }
  }
}

// Whether every value, reversed, is less than the leader's. A NaN on either side is not.
INLINE bool trails(const struct FoldJob* job, const struct Tile* tile) {
  const Vector leader = value_of(tile->leader->key);
  Keys less = -1;
#pragma unroll 1
  for (int group = 0; group < tile->groups; ++group) {
    __global const char* from = start_group(&tile->a, group);
#pragma unroll 1
    for (int row = 0; row < tile->rows; ++row, from += tile->a.row) {
#pragma unroll
      for (int i = 0; i < group_lanes / LANES; ++i)
        less &= reversed(job, AT(Vector, from + i * sizeof(Vector))) < leader;
    }
    if (!all(less)) return false;
  }
  return true;
}

// Lanes that repeat a value give it a later index, so they never win.
INLINE void fold_indices(const struct FoldJob* job, const struct Tile* tile, __global char* states) {
  const Longs lane_steps = TO_LONGS(LANE_NUMBERS) * job->lane.result;
  if (tile->leader && trails(job, tile)) {
#pragma unroll 1
    for (int at = 0; at < tile->groups * group_lanes; at += LANES)
      AT(Longs, states + at * sizeof(long)) = LONG_MIN;
    return;
  }
  Longs top = LONG_MIN;
  const bool of_bytes = job->input_type == U8;
#pragma unroll 1
  for (int group = 0; group < tile->groups; ++group) {
    ByteSummary summary;
    if (of_bytes) summarise(job, tile, group, &summary);
    __global const char* const start = of_bytes ? 0 : start_group(&tile->a, group);
    FOR_EACH_VECTOR {
      Keys key, row;
      if (of_bytes) {
        key = PART(KEY, summary.value, lane);
        row = PART(KEY, summary.row, lane);
      } else {
        const Rows values = {start + lane * sizeof(Lane), tile->a.row, tile->rows, LANE_TYPE};
        const Vector greatest = greatest_of(job, values);
        key = key_of(greatest);
        row = first_row(values, reversed(job, greatest));
      }
      top = TO_LONGS(key) > top ? TO_LONGS(key) : top;
      const long first = tile->index + group * job->group.result + lane * job->lane.result;
      AT(Longs, states) = TO_LONGS(key);
      AT(Longs, states + job->plane_bytes) =
          first + lane_steps + (TO_LONGS(row) & (group_rows - 1)) * tile->row_index;
      states += sizeof(Longs);
    }
  }
  if (!tile->leader) return;
  for (int i = 0; i < LANES; ++i) tile->leader->key = max(tile->leader->key, ((const long*)&top)[i]);
  tile->leader->challenged = true;
}

// The folds that widen in registers, as the plan lists them.
INLINE void fold_narrow(int type, const struct FoldJob* job, const struct Tile* tile, __global char* states) {
  if (job->fold == fold_sum) {
    fold_as(fold_sum, type, job, tile, states);
  } else {
    fold_as(IS_REAL ? fold_dot : fold_extreme, type, job, tile, states);
  }
}

__attribute__((noinline)) void fold_groups(const struct FoldJob* job, const struct Tile* tile,
                                           __global char* states) {
  switch (job->widened_bytes == 0 ? job->input_type : LANE_TYPE) {
#if LANE_TYPE == F32
    case F16: fold_narrow(F16, job, tile, states); return;
    case BF16: fold_narrow(BF16, job, tile, states); return;
#elif LANE_TYPE == I64
    case I32: fold_narrow(I32, job, tile, states); return;
#endif
  }
  switch (job->fold) {
    case fold_sum: fold_as(fold_sum, LANE_TYPE, job, tile, states); break;
    case fold_dot: fold_as(fold_dot, LANE_TYPE, job, tile, states); break;
    case fold_extreme: fold_as(fold_extreme, LANE_TYPE, job, tile, states); break;
    case fold_index: fold_indices(job, tile, states); break;
#if IS_REAL
    case fold_complex_sum: fold_as(fold_complex_sum, LANE_TYPE, job, tile, states); break;
    case fold_complex_dot: fold_as(fold_complex_dot, LANE_TYPE, job, tile, states); break;
    case fold_variance: fold_as(fold_variance, LANE_TYPE, job, tile, states); break;
    case fold_norm: fold_as(fold_norm, LANE_TYPE, job, tile, states); break;
#endif
  }
}

// Merges `others` into `states`, or without them each state's neighbour into it.
INLINE void merge_as(int fold, int plane, __global char* states, __global const char* others, int count) {
#pragma unroll 1
  for (int at = 0; at < count; at += LANES) {
    const int offset = at * sizeof(Lane);
    States a = {{0}}, b = {{0}};
    if (others) {
      FOR_EACH_PLANE(fold) {
        a.part[i] = AT(Vector, states + i * plane + offset);
        b.part[i] = AT(Vector, others + i * plane + offset);
      }
    } else {
      FOR_EACH_PLANE(fold) {
        const States pair = deinterleaved(states + i * plane + 2 * offset);
        a.part[i] = pair.part[0];
        b.part[i] = pair.part[1];
      }
    }
    const States merged = merge(fold, a, b);
    const Keys inside = LANE_NUMBERS < (KEY)(count - at);
    FOR_EACH_PLANE(fold) AT(Vector, states + i * plane + offset) = inside ? merged.part[i] : a.part[i];
  }
}

INLINE void merge_indices(int plane, __global char* states, __global const char* others, int count) {
#pragma unroll 1
  for (int at = 0; at < count; at += LANES) {
    const int offset = at * sizeof(long);
    Longs a[2], b[2];
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      if (others) {
        a[i] = AT(Longs, states + i * plane + offset);
        b[i] = AT(Longs, others + i * plane + offset);
      } else {
        const Longs low = AT(Longs, states + i * plane + 2 * offset);
        const Longs high = AT(Longs, states + i * plane + 2 * offset + sizeof(Longs));
        a[i] = (Longs)(low.even, high.even);
        b[i] = (Longs)(low.odd, high.odd);
      }
    }
    const Longs inside = TO_LONGS(LANE_NUMBERS) < (long)(count - at);
    const Longs second_wins = inside & ((b[0] > a[0]) | ((b[0] == a[0]) & (b[1] < a[1])));
    AT(Longs, states + offset) = second_wins ? b[0] : a[0];
    AT(Longs, states + plane + offset) = second_wins ? b[1] : a[1];
  }
}

__attribute__((noinline)) void merge_states(const struct FoldJob* job, __global char* states,
                                            __global const char* others, int count) {
  const int plane = job->plane_bytes;
  switch (job->fold) {
    case fold_sum:
    case fold_dot: merge_as(fold_sum, plane, states, others, count); break;
    case fold_extreme: merge_as(fold_extreme, plane, states, others, count); break;
    case fold_index: merge_indices(plane, states, others, count); break;
#if IS_REAL
    case fold_complex_sum:
    case fold_complex_dot: merge_as(fold_complex_sum, plane, states, others, count); break;
    case fold_variance: merge_as(fold_variance, plane, states, others, count); break;
    case fold_norm: merge_as(fold_norm, plane, states, others, count); break;
#endif
  }
}

void merge_neighbours(const struct FoldJob* job, __global char* states, int count) {
  merge_states(job, states, 0, count);
}

// `work` is global because OpenCL C 1.2 has no pointer that could stand for both an operand and its staged
// copy.
__kernel __attribute__((reqd_work_group_size(1, 1, 1))) void reduce_lines(
    __global const char* input, __global const char* other, __global char* slices, __global char* output,
    __global char* work, struct FoldJob job) {
  const long item = get_global_id(0);
  const long items = get_global_size(0);
  for (long task = job.tasks * item / items; task < job.tasks * (item + 1) / items; ++task) {
    run_task(&job, task, input, other, slices, output, work + item * job.work_bytes);
  }
}
