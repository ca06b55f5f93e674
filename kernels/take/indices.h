// From an index to an element. Elements are only moved, so their size is all that counts.

// Bytes from the start of the axis. `is_found` is false where the fill value stands in.
struct Source {
  int64_t offset;
  bool is_found;
};

INLINE struct Source source_of(struct TakeJob job, int64_t index) {
  if ((uint64_t)index >= (uint64_t)job.length) {
    const bool is_negative = index < 0 && !job.is_unsigned;
    if (job.mode == take_wraps) {
      const int64_t rest = (int64_t)((uint64_t)(is_negative ? ~index : index) % (uint64_t)job.length);
      index = is_negative ? job.length - 1 - rest : rest;
    } else if (job.mode == take_clips) {
      index = is_negative ? 0 : job.length - 1;
    } else {
      index = is_negative ? index + job.length : -1;
    }
  }
  const struct Source source = {index < 0 ? 0 : index * job.stride, index >= 0};
  return source;
}

// Runs X(T, count), for elements of `count` words of type T.
#define SWITCH_ON_SIZE(bytes, X)   \
  switch (bytes) {                 \
    case 1: X(uint8_t, 1) break;   \
    case 2: X(uint16_t, 1) break;  \
    case 4: X(uint32_t, 1) break;  \
    case 8: X(uint64_t, 1) break;  \
    default: X(uint64_t, 2) break; \
  }
