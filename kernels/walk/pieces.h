// A GPU thread's share of a walk: two packs of 16 bytes in the arithmetic's type, which makes finding them
// cheap beside moving them. Where all views are aligned, a pack's columns are adjacent and move with one
// instruction. Otherwise they are interleaved with the other threads', so that a warp's accesses still
// adjoin.

enum { pack_values = 16 / (sizeof(Part) * parts), piece_values = piece_packs * pack_values };
// Imaginary parts follow all the real ones.
enum { part_gap = piece_values };

// Distances but `at` count columns.
struct Piece {
  int64_t at[walk_views];
  int left;  // From its first element to the end of the segment.
  int value_gap;
  int pack_gap;
  bool is_vector;
};

INLINE int column_of(const struct Piece* piece, int value) {
  return value / pack_values * piece->pack_gap + value % pack_values * piece->value_gap;
}

INLINE bool holds(const struct Piece* piece, int value) { return column_of(piece, value) < piece->left; }

// A worker beyond the walk gets no elements.
INLINE struct Piece piece_at(const struct Walk* walk, int64_t worker) {
  const int lanes = 1 << walk->lane_bits;
  const int lane = (int)worker & (lanes - 1);
  const int first = walk->is_vector ? lane * pack_values : lane;
  const struct Segment segment = segment_at(walk, worker >> walk->lane_bits);
  struct Piece piece;
  UNROLL for (int v = 0; v < walk_views; ++v) piece.at[v] = segment.at[v] + first * walk->views[v].step;
  piece.left = worker >> walk->lane_bits < walk->segments ? segment.count - first : 0;
  piece.value_gap = walk->is_vector ? 1 : lanes;
  piece.pack_gap = lanes * pack_values;
  piece.is_vector = walk->is_vector && holds(&piece, piece_values - 1);
  return piece;
}

#define PACK_BYTES(T, COUNT) (sizeof(T) * COUNT * pack_values)
#define DECLARE_PACKS(T, COUNT)                                                                    \
  typedef struct __attribute__((aligned(PACK_BYTES(T, COUNT) < 16 ? PACK_BYTES(T, COUNT) : 16))) { \
    T words[pack_values][COUNT];                                                                   \
  } Pack;                                                                                          \
  Pack packs[piece_packs];
#define WORD(value, word) packs[(value) / pack_values].words[(value) % pack_values][word]
#define FOR_WORDS(count) \
  UNROLL for (int i = 0; i < piece_values; ++i) UNROLL for (int word = 0; word < count; ++word)

#define LOAD_PIECE(T, COUNT, DECODE)                                                                 \
  DECLARE_PACKS(T, COUNT)                                                                            \
  if (piece->is_vector && view->step != 0) {                                                         \
    UNROLL for (int p = 0; p < piece_packs; ++p) {                                                   \
      packs[p] = *(GLOBAL const Pack*)((GLOBAL const T*)first + p * piece->pack_gap * COUNT);        \
    }                                                                                                \
  } else {                                                                                           \
    FOR_WORDS(COUNT) {                                                                               \
      WORD(i, word) =                                                                                \
          holds(piece, i) ? ((GLOBAL const T*)(first + column_of(piece, i) * view->step))[word] : 0; \
    }                                                                                                \
  }                                                                                                  \
  FOR_WORDS(parts) values[word * part_gap + i] = word < COUNT ? DECODE(T, WORD(i, word % COUNT)) : 0;

INLINE void load_piece(const struct Walk* walk, int v, GLOBAL const char* buffer, const struct Piece* piece,
                       Part* values) {
  const struct WalkView* view = &walk->views[v];
  GLOBAL const char* first = buffer + piece->at[v];
  const uint64_t flag_bits = view->bits[0];
  if (view->type >= element_constant) {
    FOR_WORDS(parts) values[word * part_gap + i] = constant_part(view, word);
  } else {
    SWITCH_ON_INPUT(view, LOAD_PIECE)
  }
}

#define STORE_PIECE(T, COUNT, ENCODE)                                                                     \
  DECLARE_PACKS(T, COUNT)                                                                                 \
  FOR_WORDS(COUNT) WORD(i, word) = ENCODE(T, values[word % parts * part_gap + i]);                        \
  if (piece->is_vector) {                                                                                 \
    UNROLL for (int p = 0; p < piece_packs; ++p) {                                                        \
      *(GLOBAL Pack*)((GLOBAL T*)first + p * piece->pack_gap * COUNT) = packs[p];                         \
    }                                                                                                     \
  } else {                                                                                                \
    FOR_WORDS(COUNT) {                                                                                    \
      if (holds(piece, i)) ((GLOBAL T*)(first + column_of(piece, i) * view->step))[word] = WORD(i, word); \
    }                                                                                                     \
  }

INLINE void store_piece(const struct Walk* walk, int v, const Part* values, const struct Piece* piece,
                        GLOBAL char* buffer) {
  const struct WalkView* view = &walk->views[v];
  GLOBAL char* first = buffer + piece->at[v];
  const uint64_t flag_bits = view->bits[0];
  SWITCH_ON_OUTPUT(view, STORE_PIECE)
}
