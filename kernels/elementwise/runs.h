// Elementwise operations on a CPU. A task takes its segments one by one: it converts each input's into a run,
// applies the operation in one dense loop, and converts the result on its way out. It has read a segment
// before it writes any of it, so the output may be an input.

#define APPLY_TO_RUN(name)                                            \
  case op_##name:                                                     \
    for (int i = 0; i < count; ++i) {                                 \
      apply(op_##name, is_unsigned, a + i, b + i, c + i, result + i); \
    }                                                                 \
    break;

INLINE void apply_to_run(int op, bool is_unsigned, int count, const Part* __restrict a,
                         const Part* __restrict b, const Part* __restrict c, Part* __restrict result) {
  switch (op) {
    FOR_EACH_OPERATION(APPLY_TO_RUN)
    default: break;
  }
}

// An input's segment as a run. On the CPU backend a dense one of the arithmetic's own type serves where it
// lies, so that the inputs stream from memory side by side.
INLINE const Part* input_run(const struct WalkView* view, GLOBAL const char* first, int count, Part* values) {
#ifndef __OPENCL_VERSION__
  constexpr int own_type =
      is_whole ? (is_wide ? element_i64 : element_i32) : (is_wide ? element_f64 : element_f32);
  if (parts == 1 && view->type == own_type && view->step == view->bytes)
    return reinterpret_cast<const Part*>(first);
#endif
  load_run(view, first, count, values);
  return values;
}

INLINE void map_runs(const struct ElementwiseJob* job, int64_t task, int64_t tasks, GLOBAL char* output,
                     GLOBAL const char* first, GLOBAL const char* second, GLOBAL const char* third) {
  const struct Walk* walk = &job->walk;
  RUN(a);
  RUN(b);
  RUN(c);
  RUN(result);
  fill_run(&walk->views[1], a);
  fill_run(&walk->views[2], b);
  fill_run(&walk->views[3], c);
  const int64_t end = first_segment(walk, task + 1, tasks);
  for (int64_t number = first_segment(walk, task, tasks); number < end; ++number) {
    const struct Segment segment = segment_at(walk, number);
    apply_to_run(job->op, job->is_unsigned, segment.count,
                 input_run(&walk->views[1], first + segment.at[1], segment.count, a),
                 input_run(&walk->views[2], second + segment.at[2], segment.count, b),
                 input_run(&walk->views[3], third + segment.at[3], segment.count, c), result);
#ifdef __OPENCL_VERSION__
    store_run(&walk->views[0], result, segment.count, output + segment.at[0]);
#else
    // What is too large for the cache goes past it, and so is not read first.
    alignas(64) std::array<char, run_values * 16> converted;
    char* const target = output + segment.at[0];
    const int bytes = segment.count * walk->views[0].bytes;
    const bool streams =
        walk->streams && walk->views[0].step == walk->views[0].bytes && is_whole_lines(target, bytes);
    store_run(&walk->views[0], result, segment.count, streams ? converted.data() : target);
    if (streams) stream_out(converted.data(), bytes, target);
#endif
  }
}
