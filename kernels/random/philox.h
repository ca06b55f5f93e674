// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: ten rounds that scramble a counter under a key.

// A Word is one 32-bit word, unless the includer has made it a vector of them, one for each of several
// blocks.
#ifndef VECTOR_WORDS
typedef uint32_t Word;

INLINE Word word_of(uint32_t value) { return value; }

INLINE void multiply_wide(Word a, uint32_t b, Word* high, Word* low) {
  const uint64_t product = (uint64_t)a * b;
  *high = (uint32_t)(product >> 32);
  *low = (uint32_t)product;
}
#endif

// Turns the four words of a counter into those of its block.
INLINE void philox(Word* x, uint64_t key) {
  uint32_t key0 = (uint32_t)key;
  uint32_t key1 = (uint32_t)(key >> 32);
  UNROLL for (int round = 0; round < 10; ++round) {
    Word high0, low0, high2, low2;
    multiply_wide(x[0], 0xD2511F53U, &high0, &low0);
    multiply_wide(x[2], 0xCD9E8D57U, &high2, &low2);
    x[0] = high2 ^ (x[1] ^ word_of(key0));
    x[1] = low2;
    x[2] = high0 ^ (x[3] ^ word_of(key1));
    x[3] = low0;
    key0 += 0x9E3779B9U;
    key1 += 0xBB67AE85U;
  }
}
