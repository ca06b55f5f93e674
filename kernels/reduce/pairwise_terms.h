// The arithmetic before and after a pairwise sum, for every version. OpenCL compiles it once a program, and
// elsewhere it is part of the body of a class template. That gives Real, and Value, which is a Real or a
// vector of them.

INLINE Value term_of(int term, Value x, Value y) {
  if ((term & term_minus_y) != 0) x = x - y;
  if ((term & term_times_y) != 0) x = x * y;
  if ((term & term_squared) != 0) x = x * x;
  return (term & term_absolute) != 0 ? absolute(x) : x;
}

// Both it and its inverse are normal numbers. Every step is exact, and fmax passes over a NaN.
INLINE Real scale_for(Real sum) {
  const Real limit = ldexp((Real)1, sizeof(Real) == 4 ? 126 : 1022);
  return ldexp((Real)1, -ilogb(fmin(fmax(sum, 1 / limit), limit)));
}

// Stores the sum of a piece of a line, or the result if that is the whole line. `result` is the line's place.
INLINE void deliver(const struct PairwiseJob* job, int64_t line, int64_t piece, int64_t result, Real sum,
                    GLOBAL Real* output) {
  if (job->pieces > 1) {
    output[line * job->line_step + piece * job->piece_step] = sum;
    return;
  }
  output += job->layout.first.result + result;
  if (job->ending == ending_scale) {
    *output = scale_for(sum);
  } else if (job->ending == ending_norm) {
    *output = sqrt(sum) / *output;
  } else {
    if (job->ending == ending_variance) {
      const Real excess = *output * (*output / (Real)job->count);
      if (sum > excess) sum -= excess;  // Otherwise both are 0, or the squares have overflowed or vanished.
    }
    if (job->divisor != 1) sum /= (Real)job->divisor;
    *output = job->ending == ending_plus ? *output + sum : sum;
  }
}
