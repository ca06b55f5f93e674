// Lines, which the FFT for CPUs computes on. A line is 16 complex values of f32 or 8 of f64, the real parts
// apart from the imaginary ones. A run of lines holds that many independent transforms, one in each lane, so
// butterflies need no shuffles and their twiddles are scalars. The width is the same whatever the CPU's
// vectors, and so are the tables.
//
// This text and the other cpu_*.h files are C++ and OpenCL C at once. They stand on the few operations on
// vectors that cpu_lines-inl.hpp gives in Highway, and vectors_cpu.cl in OpenCL.

typedef struct {
  Real re[line_width], im[line_width];
} Line;

// As much of a line as fits in two registers.
typedef struct {
  Vector re, im;
} Complex;

// Lines' worth of memory that will soon be needed, `step` apart.
typedef struct {
  ARRAY_MEMORY const Real* place;
  int64_t step;
  int left;
} Stream;

// Asks for a line's worth of complex values. If they are not aligned, their start is the tile before's end.
INLINE void fetch_line(ARRAY_MEMORY const Real* place) {
  fetch_ahead((ARRAY_MEMORY const float*)(place + line_width - 1));
  fetch_ahead((ARRAY_MEMORY const float*)(place + 2 * line_width - 1));
}

INLINE int least(int a, int b) { return a < b ? a : b; }

// The lesser of the two, as an int.
INLINE int capped(int64_t value, int most) { return value < most ? (int)value : most; }

INLINE Complex complex_of(Vector re, Vector im) {
  const Complex z = {re, im};
  return z;
}

INLINE Complex load(WORK_MEMORY const Line* line, int64_t lane) {
  return complex_of(load_work(line->re + lane), load_work(line->im + lane));
}

INLINE void store(Complex z, WORK_MEMORY Line* line, int64_t lane) {
  store_work(z.re, line->re + lane);
  store_work(z.im, line->im + lane);
}

INLINE Complex load_table(ARRAY_MEMORY const Line* line, int64_t lane) {
  return complex_of(load_array(line->re + lane), load_array(line->im + lane));
}

// From complex values as arrays have them, each real part before its imaginary one.
INLINE Complex load_pairs(ARRAY_MEMORY const Real* place) {
  const Vector low = load_array(place);
  const Vector high = load_array(place + vector_lanes);
  return complex_of(even_lanes(low, high), odd_lanes(low, high));
}

// The values as arrays have them: the first half of them in `re`, and the second in `im`.
INLINE Complex interleaved(Complex z) {
  mix_vectors(&z.re, &z.im, 1);
  UNROLLED for (int distance = block_lanes; distance < vector_lanes; distance *= 2) {
    mix_vectors(&z.re, &z.im, distance);
  }
  return z;
}

// With `stream`, `place` is aligned and the stores bypass the caches.
INLINE void store_pairs(Complex z, ARRAY_MEMORY Real* place, bool stream) {
  z = interleaved(z);
  store_array(z.re, place, stream);
  store_array(z.im, place + vector_lanes, stream);
}

// One complex value in every lane.
INLINE Complex repeat(ARRAY_MEMORY const Real* place) { return complex_of(splat(place[0]), splat(place[1])); }

INLINE Complex plus(Complex a, Complex b) { return complex_of(a.re + b.re, a.im + b.im); }

INLINE Complex times(Complex a, Complex b) {
  return complex_of(minus_product(a.re * b.re, a.im, b.im), plus_product(a.re * b.im, a.im, b.re));
}

// The conjugate if `sign` is -1.
INLINE Complex with_sign(Complex z, Real sign) { return complex_of(z.re, z.im * splat(sign)); }

// The factors for real and imaginary parts on their way out.
typedef struct {
  Real re, im;
} Scale;

// Adding 0 keeps a real result from ending in -0.
INLINE Complex scaled(Complex z, Scale scale) {
  return complex_of(z.re * splat(scale.re), plus_product(splat(0), z.im, splat(scale.im)));
}

INLINE Complex backwards(Complex z) { return complex_of(reversed(z.re), reversed(z.im)); }

// Of vector_lanes vectors.
INLINE void transpose(Vector* v) {
  UNROLLED for (int round = 1; round <= vector_bits; ++round) {
    const int distance = vector_lanes >> round;
    UNROLLED for (int i = 0; i < vector_lanes; ++i) {
      if ((i & distance) == 0) mix_vectors(v + i, v + i + distance, distance);
    }
  }
}

// Lane c of source[from[r]] becomes lane r of target[to[c]], for r below `rows` and c below `columns`, both
// rounded up to whole vectors. If there are `twiddles`, it is multiplied by lane c of twiddles[from[r]].
// Without `to`, the target's lines are in order. That is faster, since later loads wait for a store
// whose address comes from memory.
INLINE void transpose_lines(WORK_MEMORY const Line* source, ARRAY_MEMORY const int32_t* from, int rows,
                            WORK_MEMORY Line* target, ARRAY_MEMORY const int32_t* to, int columns,
                            bool twiddled, ARRAY_MEMORY const Line* twiddles) {
  for (int64_t r = 0; r < rows; r += vector_lanes) {
    for (int64_t c = 0; c < columns; c += vector_lanes) {
      Vector re[vector_lanes];
      Vector im[vector_lanes];
      UNROLLED for (int i = 0; i < vector_lanes; ++i) {
        Complex z = load(source + from[r + i], c);
        if (twiddled) z = times(z, load_table(twiddles + from[r + i], c));
        re[i] = z.re;
        im[i] = z.im;
      }
      transpose(re);
      UNROLLED for (int i = 0; i < vector_lanes; ++i)
          store_work(re[i], target[to ? to[c + i] : c + i].re + r);
      transpose(im);
      UNROLLED for (int i = 0; i < vector_lanes; ++i)
          store_work(im[i], target[to ? to[c + i] : c + i].im + r);
    }
  }
}

OUTLINED void clear_lines(WORK_MEMORY Line* lines, int count) {
  for (int j = 0; j < count; ++j) {
    for (int lane = 0; lane < line_width; lane += vector_lanes) {
      store(complex_of(splat(0), splat(0)), lines + j, lane);
    }
  }
}
