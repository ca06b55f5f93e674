// The states of cpu_job.h's folds, for OpenCL on CPUs: how a vector of them is made from a group's rows, and
// how two are merged. `fold` is a constant wherever these are inlined, so unused parts cost nothing.

// A vector of each plane.
typedef struct {
  Vector part[4];
} States;

// A vector's width of each row of a group.
typedef struct {
  __global const char* first;
  long step;
  int count;
  int type;  // A constant: LANE_TYPE, or a narrow type that is widened in registers.
} Rows;

#if IS_REAL
#define NEUTRAL ((Vector)(-(Lane)0))
#define WRAPPING(vector) (vector)
#else
#define NEUTRAL ((Vector)0)
#define WRAPPING(vector) JOIN(as_, WIDE(ulong))(vector)
#endif

INLINE int planes_of(int fold) {
  return fold == fold_variance ? 4 : fold == fold_sum || fold == fold_dot || fold == fold_extreme ? 1 : 2;
}

INLINE Vector row_of(Rows rows, int row) {
  __global const char* const place = rows.first + row * rows.step;
#if LANE_TYPE == F32
  if (rows.type == F16) return from_f16(place);
  if (rows.type == BF16) return from_bf16(place);
#elif LANE_TYPE == I64
  if (rows.type == I32) return CONVERTED(WIDE(long), AT(Words, place));
#endif
  return AT(Vector, place);
}

// The even and the odd lanes of two vectors.
INLINE States deinterleaved(__global const char* place) {
  const Vector low = AT(Vector, place);
  const Vector high = AT(Vector, place + sizeof(Vector));
  return (States){{(Vector)(low.even, high.even), (Vector)(low.odd, high.odd)}};
}

INLINE Vector greater(Vector a, Vector b) { return a > b ? a : b; }
INLINE Vector lesser(Vector a, Vector b) { return a < b ? a : b; }

INLINE States add(States a, States b) {
  return (States){{AS_VECTOR(WRAPPING(a.part[0]) + WRAPPING(b.part[0])), a.part[1] + b.part[1]}};
}

// What one row adds. `given` is the sign of a's imaginary part, a variance's pivot or a norm's factor.
INLINE States term(int fold, Rows a, Rows b, int row, Vector given) {
  if (fold == fold_sum) return (States){{row_of(a, row)}};
  if (fold == fold_dot) return (States){{AS_VECTOR(WRAPPING(row_of(a, row)) * WRAPPING(row_of(b, row)))}};
  if (fold == fold_variance) {
    const Vector distance = row_of(a, row) - given;
    return (States){{distance, distance * distance}};
  }
  if (fold == fold_norm) {
    const Vector scaled = row_of(a, row) * given;
    return (States){{scaled * scaled}};
  }
  const States x = deinterleaved(a.first + row * a.step);
#if IS_REAL
  if (fold == fold_complex_dot) {
    const States y = deinterleaved(b.first + row * b.step);
    const Vector imaginary = x.part[1] * given;
    return (States){{fma(-imaginary, y.part[1], x.part[0] * y.part[0]),
                     fma(imaginary, y.part[0], x.part[0] * y.part[1])}};
  }
#endif
  return x;
}

// Adds the terms in fours, which is at most one rounding deeper than a balanced tree.
INLINE States add_rows(int fold, Rows a, Rows b, Vector given) {
  States sum = {{NEUTRAL, NEUTRAL}};
  int row = 0;
#pragma unroll 1
  for (; row < (a.count & 3); ++row) sum = add(sum, term(fold, a, b, row, given));
#pragma unroll 1
  for (; row < a.count; row += 4) {
    const States first = add(term(fold, a, b, row, given), term(fold, a, b, row + 1, given));
    sum = add(sum, add(first, add(term(fold, a, b, row + 2, given), term(fold, a, b, row + 3, given))));
  }
  return sum;
}

INLINE Vector reversed(const struct FoldJob* job, Vector value) {
  return AS_VECTOR(AS_KEYS(value) ^ (KEY)job->reversal);
}

// A row, reversed. A comparison may drop a NaN, so those are noted apart.
INLINE Vector noted(const struct FoldJob* job, Rows a, int row, Keys* nans) {
  const Vector x = row_of(a, row);
  *nans |= IS_NAN(x);
  return reversed(job, x);
}

INLINE Vector greatest_of(const struct FoldJob* job, Rows a) {
  Vector greatest = reversed(job, row_of(a, 0));
  Keys nans = 0;
  int row = 0;
#pragma unroll 1
  for (; row < (a.count & 3); ++row) greatest = greater(greatest, noted(job, a, row, &nans));
#pragma unroll 1
  for (; row < a.count; row += 4) {
    const Vector first = greater(noted(job, a, row, &nans), noted(job, a, row + 1, &nans));
    const Vector second = greater(noted(job, a, row + 2, &nans), noted(job, a, row + 3, &nans));
    greatest = greater(greatest, greater(first, second));
  }
  return AS_VECTOR(AS_KEYS(greatest) | nans);  // Set bits are a NaN.
}

INLINE Keys key_of(Vector value) {
#if IS_REAL
  // Sign and magnitude become two's complement, in which the zeros are equal. NaN goes above them all.
  const Keys all_but_sign = ~AS_KEYS(NEUTRAL);
  const Keys magnitude = AS_KEYS(value) & all_but_sign;
  return IS_NAN(value) ? all_but_sign : AS_KEYS(value) < 0 ? -magnitude : magnitude;
#else
  return value;
#endif
}

// The inverse of key_of. The least key gives a NaN.
INLINE Vector value_of(long key) {
#if IS_REAL
  const long greatest = ~AS_KEYS(NEUTRAL).s0;
  const Vector magnitude = AS_VECTOR((Keys)((KEY)(key >= 0 ? key : -max(key, -greatest))));
  return key >= 0 ? magnitude : -magnitude;
#else
  return key;
#endif
}

// In each lane, the first row that holds `wanted`, which one does.
INLINE Keys first_row(Rows a, Vector wanted) {
  Keys first = 0;
  Keys missing = -1;
#pragma unroll 1
  for (int row = 0; row < a.count - 1; ++row) {
    // Only a lane that wants a NaN holds any.
    const Vector x = row_of(a, row);
    missing &= (x != wanted) & ~IS_NAN(x);
    first -= missing;
  }
  return first;
}

#if IS_REAL
// The mean is kept as one of the values and the distance from it. Differences between means then keep their
// digits, however far the values lie from zero.
INLINE States variance_of(Rows a) {
  const Vector pivot = row_of(a, 0);
  const States sums = add_rows(fold_variance, a, a, pivot);
  const Lane count = a.count;
  const Vector mean = sums.part[0] * (1 / count);
  // Squares that overflow leave infinity, and an infinite value leaves NaN.
  const Vector excess = lesser(sums.part[0] * mean, GREATEST);
  return (States){{(Vector)count, pivot, mean, sums.part[1] - excess + (mean - mean)}};
}

// Chan's update.
INLINE States merge_variances(States a, States b) {
  const Vector count = a.part[0] + b.part[0];
  const Vector gap = (b.part[1] - a.part[1]) + (b.part[2] - a.part[2]);
  const Vector shift = gap * (b.part[0] / greater(count, 1));
  return (States){{count, a.part[1], a.part[2] + shift, a.part[3] + b.part[3] + shift * a.part[0] * gap}};
}

// Of a power of two, by negating its exponent.
INLINE Vector reciprocal(Vector scale) { return AS_VECTOR(2 * AS_KEYS((Vector)1) - AS_KEYS(scale)); }

// Scaling by powers of two is exact, and keeps the squares from overflowing or vanishing.
INLINE States norm_of(Rows a) {
  Vector scale = LEAST_NORMAL;
#pragma unroll 2
  for (int row = 0; row < a.count; ++row) {
    scale = greater(scale, AS_VECTOR(AS_KEYS(row_of(a, row)) & AS_KEYS((Vector)INFINITY)));
  }
  scale = lesser(scale, 1 / LEAST_NORMAL);
  return (States){{scale, add_rows(fold_norm, a, a, reciprocal(scale)).part[0]}};
}

INLINE States merge_norms(States a, States b) {
  const Vector scale = greater(a.part[0], b.part[0]);
  const Vector a_ratio = a.part[0] * reciprocal(scale);
  const Vector b_ratio = b.part[0] * reciprocal(scale);
  return (States){{scale, a.part[1] * (a_ratio * a_ratio) + b.part[1] * (b_ratio * b_ratio)}};
}
#endif

INLINE States fold_rows(int fold, const struct FoldJob* job, Rows a, Rows b) {
  if (fold == fold_extreme) return (States){{greatest_of(job, a)}};
#if IS_REAL
  if (fold == fold_variance) return variance_of(a);
  if (fold == fold_norm) return norm_of(a);
#endif
  return add_rows(fold, a, b, job->conjugate ? -1 : 1);
}

INLINE States merge(int fold, States a, States b) {
  if (fold == fold_extreme) return (States){{IS_NAN(a.part[0]) ? a.part[0] : greater(a.part[0], b.part[0])}};
#if IS_REAL
  if (fold == fold_variance) return merge_variances(a, b);
  if (fold == fold_norm) return merge_norms(a, b);
#endif
  return add(a, b);
}

// Makes the other lanes neutral. They hold repeated values, which change no extreme, pivot or scale.
INLINE States keep(int fold, Keys kept, States state) {
  if (fold != fold_extreme && fold != fold_norm) state.part[0] = kept ? state.part[0] : NEUTRAL;
  if (fold != fold_variance) state.part[1] = kept ? state.part[1] : NEUTRAL;
  state.part[3] = kept ? state.part[3] : NEUTRAL;
  return state;
}
