// From a block to integers in a range. The random bits are a fraction, which scales the range. Drawing again
// after a rejection would tie each element to those before it, so the fraction is at least twice as long as
// the range instead, and no value is more likely than another by more than a part in 2^32.

INLINE uint64_t joined(uint32_t low, uint32_t high) { return (uint64_t)high << 32 | low; }

INLINE void split(uint64_t value, uint32_t* words) {
  words[0] = (uint32_t)value;
  words[1] = (uint32_t)(value >> 32);
}

// floor((last + 1) * fraction / 2^64).
INLINE uint64_t up_to(uint32_t last, const uint32_t* fraction) {
  const uint64_t low = (uint64_t)last * fraction[0] + fraction[0];
  const uint64_t high = (uint64_t)last * fraction[1] + fraction[1];
  return (high + (low >> 32)) >> 32;
}

// Each of these two turns a block into its piece.

INLINE void make_integer_pair(const struct RandomJob* job, uint32_t* words) {
  const uint32_t last = (uint32_t)(job->scale - 1);
  const uint64_t first = job->shift + up_to(last, words);
  const uint64_t second = job->shift + up_to(last, words + 2);
  // The second follows the first at once, whatever their size.
  const int bits = 8 * job->element_bytes;
  const uint64_t mask = ~(uint64_t)0 >> (64 - bits);
  split((first & mask) | second << (bits - 1) << 1, words);
  split(second, words + 2);
}

INLINE void make_single_integer(const struct RandomJob* job, uint32_t* words) {
  const uint64_t low = joined(words[0], words[1]);
  const uint64_t high = joined(words[2], words[3]);
  const uint64_t middle = job->scale * high;
  const uint64_t carry = middle + high_product(job->scale, low) < middle ? 1 : 0;
  split(job->shift + high_product(job->scale, high) + carry, words);
}
