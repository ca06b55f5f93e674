// Elementwise operations on a GPU. A thread loads a piece of each input, chooses the operation and stores a
// piece. Every choice is the same in the whole grid and is made once for the piece, so memory sets the speed.
// A thread has read all that it overwrites, so the output may be an input.

#define APPLY_TO_PIECE(name)                                               \
  case op_##name:                                                          \
    UNROLL for (int i = 0; i < piece_values; ++i) {                        \
      apply(op_##name, job->is_unsigned, a + i, b + i, c + i, result + i); \
    }                                                                      \
    break;

INLINE void map_piece(const struct ElementwiseJob* job, GLOBAL char* output, GLOBAL const char* first,
                      GLOBAL const char* second, GLOBAL const char* third) {
  const struct Piece piece = piece_at(&job->walk, BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX);
  if (!holds(&piece, 0)) return;
  Part a[piece_values * parts];
  Part b[piece_values * parts];
  Part c[piece_values * parts];
  Part result[piece_values * parts];
  load_piece(&job->walk, 1, first, &piece, a);
  load_piece(&job->walk, 2, second, &piece, b);
  load_piece(&job->walk, 3, third, &piece, c);
  switch (job->op) {
    FOR_EACH_OPERATION(APPLY_TO_PIECE)
    default: return;
  }
  store_piece(&job->walk, 0, result, &piece, output);
}
