// Random numbers on a CPU. A task makes a few runs of pieces, each of which stays in the first-level cache
// until it is copied out; so the loops have one length, and know nothing of the output's ends or alignment.
// A run's blocks lie in four planes, one for each word, so that a vector's lanes hold different blocks.
//
// The includer supplies scramble(seed, planes), which applies philox to them all, and copy_out.

INLINE void make_pieces(const struct RandomJob* job, int draw, const uint32_t* planes, uint32_t* pieces) {
  for (int i = 0; i < pieces_of_run; ++i) {
    uint32_t words[4];
    UNROLL for (int w = 0; w < 4; ++w) words[w] = planes[w * pieces_of_run + i];
    make_piece(job, draw, words);
    UNROLL for (int w = 0; w < 4; ++w) pieces[4 * i + w] = words[w];
  }
}

// Closes the gaps between pieces of `bytes` each.
INLINE void pack_pieces(int bytes, uint32_t* pieces) {
  for (int i = 0; i < pieces_of_run; i += 2) {
    const uint32_t first = pieces[4 * i];
    const uint32_t second = pieces[4 * i + 4];
    if (bytes == 8) {
      pieces[2 * i] = first;
      pieces[2 * i + 1] = pieces[4 * i + 1];
      pieces[2 * i + 2] = second;
      pieces[2 * i + 3] = pieces[4 * i + 5];
    } else if (bytes == 4) {
      pieces[i] = first;
      pieces[i + 1] = second;
    } else {
      pieces[i / 2] = (first & 0xFFFF) | second << 16;
    }
  }
}

INLINE void fill_runs(const struct RandomJob* job, int64_t task, GLOBAL uint8_t* output) {
  __attribute__((aligned(64))) uint32_t planes[4 * pieces_of_run];
  __attribute__((aligned(64))) uint32_t pieces[4 * pieces_of_run];
  for (int run = 0; run < runs_of_task; ++run) {
    const int64_t first = (task * runs_of_task + run) * pieces_of_run;
    if (first >= job->pieces) return;
    for (int i = 0; i < pieces_of_run; ++i) {
      const uint64_t counter = job->first_piece + first + i;
      planes[i] = (uint32_t)counter;
      planes[pieces_of_run + i] = (uint32_t)(counter >> 32);
    }
    scramble(job->seed, planes);

    // A constant `draw` leaves each loop without a branch.
    switch (job->draw) {
      case draw_bits: make_pieces(job, draw_bits, planes, pieces); break;
      case draw_uniform: make_pieces(job, draw_uniform, planes, pieces); break;
      case draw_normal: make_pieces(job, draw_normal, planes, pieces); break;
      case draw_integer_pairs: make_pieces(job, draw_integer_pairs, planes, pieces); break;
      default: make_pieces(job, draw_single_integers, planes, pieces);
    }
    if (job->piece_bytes < block_bytes) pack_pieces(job->piece_bytes, pieces);

    const int64_t start = job->origin + first * job->piece_bytes;
    const int64_t stop = start + (int64_t)pieces_of_run * job->piece_bytes;
    const int64_t begin = start > job->begin ? start : job->begin;
    const int64_t end = stop < job->end ? stop : job->end;
    copy_out(output + begin, (const uint8_t*)pieces + (begin - start), end - begin);
  }
}
