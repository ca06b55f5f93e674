// take on a GPU. A thread loads a piece of the indices, then all its elements, and then stores them, so its
// scattered loads overlap. Neighbouring threads write neighbouring elements.

#define TAKE_PIECE(T, COUNT)                                                                              \
  {                                                                                                       \
    T words[piece_values][COUNT];                                                                         \
    FOR_WORDS(COUNT) {                                                                                    \
      GLOBAL const char* element = from + column_of(&piece, i) * walk->views[1].step + sources[i].offset; \
      words[i][word] =                                                                                    \
          holds(&piece, i) && sources[i].is_found ? ((GLOBAL const T*)element)[word] : (T)job.fill[word]; \
    }                                                                                                     \
    FOR_WORDS(COUNT) {                                                                                    \
      if (holds(&piece, i))                                                                               \
        ((GLOBAL T*)(to + column_of(&piece, i) * walk->views[0].step))[word] = words[i][word];            \
    }                                                                                                     \
  }

INLINE void take_piece(const struct Walk* walk, struct TakeJob job, GLOBAL char* output,
                       GLOBAL const char* input, GLOBAL const char* indices) {
  const struct Piece piece = piece_at(walk, BLOCK_INDEX * BLOCK_THREADS + THREAD_INDEX);
  if (!holds(&piece, 0)) return;
  Part places[piece_values];
  load_piece(walk, 2, indices, &piece, places);
  struct Source sources[piece_values];
  UNROLL for (int i = 0; i < piece_values; ++i) sources[i] = source_of(job, places[i]);
  GLOBAL char* to = output + piece.at[0];
  GLOBAL const char* from = input + piece.at[1];
  SWITCH_ON_SIZE(walk->views[0].bytes, TAKE_PIECE)
}
