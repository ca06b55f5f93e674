// From a block to uniform or normal reals. docs/operations/random.md promises every step here.
//
// Devices agree only on products, fma and conversions, so the logarithm, the root, the sine and even the one
// division are made of those. Nothing branches, which suits warps and lets a CPU's compiler vectorise.

enum {
  real_bits = 8 * sizeof(Real),
  division_steps = is_f64 ? 5 : 4,
  root_steps = is_f64 ? 3 : 2,
  reals_of_piece = block_bytes / sizeof(Real),
};

// The nearest Real, to a number without or with a sign. AVX2 converts only 32 bits at a time.

INLINE Real with_low_word(Real high, Bits x) { return fma(high, power_of_two(32), (Real)(uint32_t)x); }

INLINE Real from_unsigned(Bits x) {
  const Real high = (Real)(uint32_t)(x >> (real_bits - 32));
  return is_f64 ? with_low_word(high, x) : high;
}

INLINE Real from_signed(Bits x) {
  const Real high = (Real)(int32_t)(x >> (real_bits - 32));
  return is_f64 ? with_low_word(high, x) : high;
}

// The compiler divides, and so rounds correctly.
#define ONE_OVER(n) ((Real)1 / (Real)(n))

INLINE Real polynomial(const Real* terms, int count, Real x) {
  Real sum = terms[count - 1];
  UNROLL for (int i = count - 2; i >= 0; --i) sum = fma(sum, x, terms[i]);
  return sum;
}

// -2 ln(x / 2^real_bits), for x from 1 to 2^real_bits.
INLINE Real squared_radius(Real x) {
  // x = m 2^exponent, with m in [3/4, 3/2).
  const Bits exponent = (bits_of(x) - bits_of(REAL(0.75))) >> fraction_bits;
  const Real m = real_of(bits_of(x) - (exponent << fraction_bits));

  // ln m = 2 atanh s, where s = (m - 1) / (m + 1) = t / (1 + t) = t (1 - t) (1 + t^2) (1 + t^4) ...
  Real s = fma(m, REAL(0.5), REAL(-0.5));
  Real power = -s;
  UNROLL for (int step = 0; step < division_steps; ++step) {
    s = fma(s, power, s);
    power *= power;
  }
  const Real terms[] = {ONE_OVER(3),  ONE_OVER(5),  ONE_OVER(7),  ONE_OVER(9),  ONE_OVER(11),
                        ONE_OVER(13), ONE_OVER(15), ONE_OVER(17), ONE_OVER(19), ONE_OVER(21)};
  const Real square = s * s;
  const Real half_log = fma(s * square, polynomial(terms, is_f64 ? 10 : 4, square), s);
  return fma((Real)(real_bits - (int)exponent), REAL(1.3862943611198906), REAL(-4.0) * half_log);
}

// Halving the bits guesses 1 / sqrt x to 4%, and each of Goldschmidt's steps squares the error.
INLINE Real square_root(Real x) {
  const Real guess =
      real_of(((Bits)(is_f64 ? 0x5FE6EC00U : 0x5F376000U) << (real_bits - 32)) - (bits_of(x) >> 1));
  Real root = x * guess;
  Real half_inverse = REAL(0.5) * guess;
  UNROLL for (int step = 0; step < root_steps; ++step) {
    const Real error = fma(-root, half_inverse, REAL(0.5));
    root = fma(root, error, root);
    half_inverse = fma(half_inverse, error, half_inverse);
  }
  return fma(fma(-root, root, x), half_inverse, root);
}

// The cosine and the sine of turn / 2^real_bits whole turns.
INLINE void direction(Bits turn, Real* cosine, Real* sine) {
  // The nearest quarter turn, and the angle from there, within pi / 4.
  const Bits quarter = (turn + ((Bits)1 << (real_bits - 3))) >> (real_bits - 2);
  const Real angle = from_signed(turn << 2) * (REAL(1.5707963267948966) * power_of_two(-real_bits));

  const Real even[] = {1,
                       -ONE_OVER(2),
                       ONE_OVER(24),
                       -ONE_OVER(720),
                       ONE_OVER(40320),
                       -ONE_OVER(3628800),
                       ONE_OVER(479001600),
                       -ONE_OVER(87178291200),
                       ONE_OVER(20922789888000)};
  const Real odd[] = {
      -ONE_OVER(6),        ONE_OVER(120),        -ONE_OVER(5040),          ONE_OVER(362880),
      -ONE_OVER(39916800), ONE_OVER(6227020800), -ONE_OVER(1307674368000), ONE_OVER(355687428096000)};
  const Real square = angle * angle;
  const Bits along = bits_of(polynomial(even, is_f64 ? 9 : 6, square));
  const Bits across = bits_of(fma(angle * square, polynomial(odd, is_f64 ? 8 : 4, square), angle));

  const bool swaps = (quarter & 1) != 0;
  *cosine = real_of((swaps ? across : along) ^ (quarter + 1) >> 1 << (real_bits - 1));
  *sine = real_of((swaps ? along : across) ^ quarter >> 1 << (real_bits - 1));
}

INLINE Bits bits_at(const uint32_t* words, int i) {
  return is_f64 ? (Bits)joined(words[2 * i], words[2 * i + 1]) : words[i];
}

INLINE void set_real(uint32_t* words, int i, Real value) {
  const uint64_t bits = bits_of(value);
  words[is_f64 ? 2 * i : i] = (uint32_t)bits;
  if (is_f64) words[2 * i + 1] = (uint32_t)(bits >> 32);
}

// Each of these two turns a block into its piece.

INLINE void make_uniform(const struct RandomJob* job, uint32_t* words) {
  const Real ceiling = real_of((Bits)job->ceiling);
  UNROLL for (int i = 0; i < reals_of_piece; ++i) {
    const Bits top = bits_at(words, i) >> ((int)real_bits - fraction_bits - 1);
    const Real fraction = from_signed(top) * power_of_two(-fraction_bits - 1);
    const Real value = fma(fraction, real_of((Bits)job->scale), real_of((Bits)job->shift));
    set_real(words, i, value < ceiling ? value : ceiling);
  }
}

// Box and Muller's transform.
INLINE void make_normal(const struct RandomJob* job, uint32_t* words) {
  const Real mean = real_of((Bits)job->shift);
  const Real deviation = real_of((Bits)job->scale);
  UNROLL for (int i = 0; i < reals_of_piece; i += 2) {
    const Real radius = square_root(squared_radius(from_unsigned(bits_at(words, i) | 1)));
    Real cosine, sine;
    direction(bits_at(words, i + 1), &cosine, &sine);
    set_real(words, i, fma(radius * cosine, deviation, mean));
    set_real(words, i + 1, fma(radius * sine, deviation, mean));
  }
}

INLINE void make_piece(const struct RandomJob* job, int draw, uint32_t* words) {
  if (draw == draw_uniform) {
    make_uniform(job, words);
  } else if (draw == draw_normal) {
    make_normal(job, words);
  } else if (draw == draw_integer_pairs) {
    make_integer_pair(job, words);
  } else if (draw == draw_single_integers) {
    make_single_integer(job, words);
  }
}
