// Random numbers on a GPU. A thread makes a piece in registers and stores it with one instruction, so a warp
// writes 512 bytes in a row and nothing is ever read. It makes a few, a block's width apart, to share the
// key's schedule among them. Philox takes less time than the stores, which set the speed.

// For a piece that is cut short or lies askew.
INLINE void store_in_parts(const struct RandomJob* job, const uint32_t* words, int64_t start,
                           GLOBAL uint8_t* output) {
  UNROLL for (int i = 0; i < 4; ++i) {
    const int64_t word = start + 4 * i;
    if (4 * i >= job->piece_bytes) break;
    if (job->element_bytes >= 4) {
      if (word >= job->begin && word < job->end) *(GLOBAL uint32_t*)(output + word) = words[i];
      continue;
    }
    for (int byte = 0; byte < 4 && byte < job->piece_bytes; ++byte) {
      if (word + byte >= job->begin && word + byte < job->end) output[word + byte] = words[i] >> 8 * byte;
    }
  }
}

INLINE void store_whole(int bytes, const uint32_t* words, GLOBAL uint8_t* place) {
  if (bytes == block_bytes) {
    const uint4 all = {words[0], words[1], words[2], words[3]};
    *(GLOBAL uint4*)place = all;
  } else if (bytes == 8) {
    *(GLOBAL uint64_t*)place = joined(words[0], words[1]);
  } else if (bytes == 4) {
    *(GLOBAL uint32_t*)place = words[0];
  } else {
    *(GLOBAL uint16_t*)place = words[0];
  }
}

INLINE void fill_pieces(const struct RandomJob* job, int64_t block, int threads, int thread,
                        GLOBAL uint8_t* output) {
  const int count = threads * pieces_of_thread;
  const int64_t start = job->origin + block * count * job->piece_bytes;
  const bool are_whole =
      job->is_aligned && start >= job->begin && start + count * job->piece_bytes <= job->end;
#pragma unroll 1
  for (int i = thread; i < count; i += threads) {
    const uint64_t counter = job->first_piece + block * count + i;
    uint32_t words[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), 0, 0};
    philox(words, job->seed);
    make_piece(job, job->draw, words);
    if (are_whole) {
      store_whole(job->piece_bytes, words, output + start + i * job->piece_bytes);
    } else {
      store_in_parts(job, words, start + i * job->piece_bytes, output);
    }
  }
}
