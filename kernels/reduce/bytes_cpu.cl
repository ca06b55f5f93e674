// Bytes arrive faster than they can be widened, so a group of u8 is first summarised in 16-bit lanes,
// exactly.

// Each fold sets the parts that it needs.
typedef struct {
  ushort16 value;      // The sum or the greatest value.
  ushort16 high, low;  // The sums of the products' high and low bytes.
  ushort16 row;        // The first that holds the greatest value.
  ushort16 pivot;      // The first row.
} ByteSummary;

#define BYTES_OF(rows, row) CONVERTED(ushort16, AT(uchar16, (rows).first + (row) * (rows).step))

static __attribute__((noinline)) void summarise(const struct FoldJob* job, const struct Tile* tile, int group,
                                                ByteSummary* summary) {
  const Rows a = {start_group(&tile->a, group), tile->a.row, tile->rows};
  ushort16 value = 0;
  if (job->fold == fold_sum) {
#pragma unroll 2
    for (int row = 0; row < a.count; ++row) value += BYTES_OF(a, row);
  } else if (job->fold == fold_extreme || job->fold == fold_index) {
    // Below each value go four bits that are greater the earlier its row.
    ushort16 mark = (ushort)(job->reversal != 0 ? 0xFFF : 0xF);
#pragma unroll 1
    for (int row = 0; row < a.count; ++row, mark -= (ushort)1) {
      const ushort16 marked = BYTES_OF(a, row) << 4 ^ mark;
      value = marked > value ? marked : value;
    }
    summary->row = ~value & (ushort)0xF;
    value >>= 4;
  } else {
    const Rows b = job->fold == fold_dot ? (Rows){start_group(&tile->b, group), tile->b.row} : a;
    ushort16 wrapped = 0, high = 0;
#pragma unroll 1
    for (int row = 0; row < a.count; ++row) {
      const ushort16 x = BYTES_OF(a, row);
      const ushort16 product = x * BYTES_OF(b, row);
      value += x;
      wrapped += product;
      high += product >> 8;
    }
    summary->high = high;
    summary->low = wrapped - (high << 8);
    summary->pivot = BYTES_OF(a, 0);
  }
  summary->value = value;
}

// A vector's width of a part of a summary, from `lane` on.
#define PART(type, parts, lane) CONVERTED(WIDE(type), ((const WIDE(ushort)*)&(parts))[(lane) / LANES])

// The states of `fold` from `lane` on. Every product here is exact in f32.
INLINE States from_summary(int fold, const struct FoldJob* job, const ByteSummary* summary, int rows,
                           int lane) {
  const Vector value = PART(LANE, summary->value, lane);
  if (fold == fold_sum) return (States){{value}};
  if (fold == fold_extreme) return (States){{job->reversal != 0 ? -(255 - value) : value}};
  const Vector products = PART(LANE, summary->high, lane) * 256 + PART(LANE, summary->low, lane);
  if (fold == fold_dot) return (States){{products}};
  if (fold == fold_norm) return (States){{(Vector)1, products}};
  const Lane count = rows;
  const Vector pivot = PART(LANE, summary->pivot, lane);
  return (States){{(Vector)count, pivot, (value - count * pivot) * (1 / count),
                   (count * products - value * value) * (1 / count)}};
}
