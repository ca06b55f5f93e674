// A CPU core's way through a scan, for the CPU backend and for OpenCL on a CPU.
//
// A core owns a chunk of a row, or of a strip of columns, and takes it a block of eight vectors at a time.
// Down a strip, each lane is a line of its own. Along a row, shuffles add up each vector's lanes, and those
// totals stand in for the vectors. Between blocks only a small stack is carried, so the additions of one
// block overlap those of the next, and memory sets the pace.
//
// The includer gives cpu_sums.h.

/// How far ahead of its reading a core asks for a row, since the hardware stops at each page's end.
enum { fetch_distance_bytes = 4096 };

/// What a task works with.
struct Task {
  const struct ScanCpuJob* job;
  ARRAY_MEMORY const char* input;
  ARRAY_MEMORY char* output;
  WORK_MEMORY Value* stack;
  Value spare[block_values];
};

/// A chunk of a row, or of the first column of a strip.
struct Chunk {
  int64_t first, length;
};

INLINE struct Chunk chunk_at(const struct ScanCpuJob* job, int64_t slab, int64_t index) {
  const int64_t position = index * job->chunk_length;
  const int64_t left = job->scan.length - position;
  const struct Chunk chunk = {(slab * job->scan.length + position) * job->position_step,
                              left < job->chunk_length ? left : job->chunk_length};
  return chunk;
}

/// The sum of no values. Only -0 changes nothing that is added to it, but an exclusive scan shows it.
INLINE Value origin_of(const struct ScanJob* job) { return job->exclusive ? (Value)0 : (Value)-0.0F; }

INLINE void fetch_block(const struct ScanJob* job, ARRAY_MEMORY const char* input, int64_t first) {
  if (first + block_values > job->outer * job->length) return;
  input += (job->input_offset + first) * job->input_bytes;
  for (int at = 0; at < block_values * job->input_bytes; at += 64) {
    fetch_ahead((ARRAY_MEMORY const float*)(input + at));
  }
}

/// The total of a whole chunk of a row. That of a row's last, shorter chunk means nothing. It fetches the
/// input `ahead` elements on, unless that is 0.
OUT_OF_LINE Value total_of_row(struct Task* task, struct Chunk chunk, int64_t ahead) {
  const struct ScanJob scan = task->job->scan;
  Vector block[block_vectors];
  Vector of_lanes = splat(0);
  store_work(of_lanes, task->stack);
  for (int64_t done = 0; done < chunk.length; done += block_values) {
    if (ahead != 0) fetch_block(&scan, task->input, chunk.first + done + ahead);
    load_block(&scan, task->input, row_patch(chunk.first + done, chunk.length - done), task->spare, block);
    if (is_integer) {
      of_lanes = of_lanes + total_of_block(block);
    } else {
      UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = total_of_lanes(block[i]);
      push(task->stack, lanes, done / block_values, total_of_block(block));
    }
  }
  if (is_integer) store_work(total_of_lanes(of_lanes), task->stack + lanes);
  return task->stack[lanes];
}

/// Scans a chunk of a row from the running sum `before`. Unless it starts the row, `after` is the sum at its
/// end, which belongs to a larger tree than its own.
OUT_OF_LINE void scan_row(struct Task* task, struct Chunk chunk, bool starts, Value before, Value after,
                          int64_t ahead) {
  const struct ScanCpuJob job = *task->job;
  store_work(splat(before), task->stack);
  for (int64_t done = 0; done < chunk.length; done += block_values) {
    fetch_block(&job.scan, task->input, chunk.first + done + ahead);
    const struct Patch patch = row_patch(chunk.first + done, chunk.length - done);
    Vector block[block_vectors], totals[block_vectors], sums[block_vectors + 1];
    load_block(&job.scan, task->input, patch, task->spare, block);
    sums[0] = top_of(task->stack, lanes, done / block_values);
    UNROLLED for (int i = 0; i < block_vectors; ++i) {
      // Integers add exactly, so an inclusive sum is the exclusive one plus the value, with no shift.
      const Vector from = is_integer && !job.scan.exclusive ? sums[i] + block[i] : sums[i];
      block[i] = scan_lanes(block[i], from, &totals[i]);
      if (i + 1 < block_vectors) sums[i + 1] = sum_after(totals, sums, i);
    }
    sums[block_vectors] = push(task->stack, lanes, done / block_values, total_of_block(totals));
    if (!starts && done + block_values == job.chunk_length) sums[block_vectors] = splat(after);
    if (!is_integer && !job.scan.exclusive) {
      UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = shifted_down(block[i], sums[i + 1]);
    }
    store_block(&job, block, patch, task->spare, task->output);
  }
}

/// Does the job's pass to a chunk of `width` columns, whose carries start at `carries`. Each lane's stack
/// lies below it in a row of the work memory.
OUT_OF_LINE void pass_over_strip(struct Task* task, struct Chunk chunk, int64_t width, bool starts,
                                 ARRAY_MEMORY Value* carries) {
  const struct ScanCpuJob job = *task->job;
  const int64_t pitch = (width + lanes - 1) / lanes * lanes;
  const bool is_carried = job.scan.pass == scan_carried && !starts;
  for (int64_t column = 0; column < pitch; column += lanes) {
    store_work(splat(origin_of(&job.scan)), task->stack + column);
  }
  if (is_carried) {
    for (int64_t column = 0; column < width; ++column)
      task->stack[column] += carries[column - job.scan.inner];
  }
  for (int64_t done = 0; done < chunk.length; done += block_vectors) {
    for (int64_t column = 0; column < width; column += lanes) {
      const struct Patch patch = {
          chunk.first + done * job.position_step + column * job.column_step, job.position_step,
          job.column_step, chunk.length - done < block_vectors ? (int)(chunk.length - done) : block_vectors,
          width - column < lanes ? (int)(width - column) : lanes};
      Vector block[block_vectors], sums[block_vectors + 1];
      load_block(&job.scan, task->input, patch, task->spare, block);
      sums[0] = top_of(task->stack + column, pitch, done / block_vectors);
      sums[block_vectors] = push(task->stack + column, pitch, done / block_vectors, total_of_block(block));
      if (job.scan.pass == scan_totals) continue;
      UNROLLED for (int i = 0; i + 1 < block_vectors; ++i) sums[i + 1] = sum_after(block, sums, i);
      if (is_carried && done + block_vectors == job.chunk_length) {
        for (int lane = 0; lane < patch.columns; ++lane) task->spare[lane] = carries[column + lane];
        sums[block_vectors] = load_spare(task->spare);
      }
      if (job.scan.exclusive) {
        UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = sums[i];
      } else {
        UNROLLED for (int i = 0; i < block_vectors; ++i) block[i] = sums[i + 1];
      }
      store_block(&job, block, patch, task->spare, task->output);
    }
  }
  if (job.scan.pass == scan_totals) {
    for (int64_t column = 0; column < width; ++column) carries[column] = task->stack[pitch + column];
  }
}

INLINE void pass_over_row(struct Task* task, struct Chunk chunk, bool starts, ARRAY_MEMORY Value* carry) {
  const struct ScanJob* scan = &task->job->scan;
  const int64_t ahead = fetch_distance_bytes / scan->input_bytes;
  if (scan->pass == scan_totals)
    *carry = total_of_row(task, chunk, ahead);
  else if (starts)
    scan_row(task, chunk, true, origin_of(scan), 0, ahead);
  else
    scan_row(task, chunk, false, origin_of(scan) + carry[-1], *carry, ahead);
}

/// Does the job's pass to the pieces of task `index`.
INLINE void run_task(struct Task* task, int64_t index, ARRAY_MEMORY Value* carries) {
  const struct ScanCpuJob* job = task->job;
  const int64_t first = index * job->task_pieces;
  int64_t strip = first % job->strips;
  int64_t number = first / job->strips % job->scan.chunks;
  int64_t slab = first / job->strips / job->scan.chunks;
  for (int64_t piece = first; piece < first + job->task_pieces && piece < job->pieces; ++piece) {
    const int64_t column = strip * job->strip_width;
    const int64_t left = job->scan.inner - column;
    struct Chunk chunk = chunk_at(job, slab, number);
    chunk.first += column * job->column_step;
    ARRAY_MEMORY Value* carry = carries;
    if (job->scan.pass != scan_whole) carry += (slab * job->scan.chunks + number) * job->scan.inner + column;
    if (job->scan.inner == 1)
      pass_over_row(task, chunk, number == 0, carry);
    else
      pass_over_strip(task, chunk, left < job->strip_width ? left : job->strip_width, number == 0, carry);

    if (++strip < job->strips) continue;
    strip = 0;
    if (++number < job->scan.chunks) continue;
    number = 0;
    ++slab;
  }
  if (job->streams) finish_streaming();
}
