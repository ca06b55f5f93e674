// The vector code of convolution for OpenCL on a CPU. LANES sums fill one of the device's own vectors.
//
// A patch of `step_rows` rows by four vectors is summed in registers. Each vector loaded from the ring serves
// every row, which matters because most of those loads are unaligned. Each patch asks for its share of the
// next step's input, so memory and arithmetic overlap.

#define JOINED(a, b) a##b
#define JOIN(a, b) JOINED(a, b)
#define VECTOR_OF(type) JOIN(type, LANES)

enum {
  lanes = LANES,
  step_rows = STEP_ROWS,
  patch_vectors = 4,
  patch_width = patch_vectors * lanes,
  shortest_run = lanes
};

typedef struct ConvolveBands Bands;
typedef struct RingCursor Cursor;
typedef VECTOR_OF(Sum) Vector;
typedef VECTOR_OF(int) Words;
typedef Vector Patch[step_rows][patch_vectors];

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
// PoCL assembles OpenCL's own loads, stores and conversions from narrower pieces.
typedef VECTOR_OF(uchar) __attribute__((aligned(1))) Unaligned_uchar;
typedef VECTOR_OF(ushort) __attribute__((aligned(2))) Unaligned_ushort;
typedef Vector __attribute__((aligned(sizeof(Sum)))) JOIN(Unaligned_, Sum);
#define LOAD(space, type, place) (*(space const JOIN(Unaligned_, type)*)(place))
// Volatile, or the optimiser merges a store with the streaming one beside it.
#define STORE(space, type, place, value) (*(space volatile JOIN(Unaligned_, type)*)(place) = (value))
#define STREAM(place, value) __builtin_nontemporal_store(value, (__global Vector*)(place))
#define CONVERT(type, value) __builtin_convertvector(value, VECTOR_OF(type))
#else
#define LOAD(space, type, place) VECTOR_OF(vload)(0, (space const type*)(place))
#define STORE(space, type, place, value) VECTOR_OF(vstore)(value, 0, (space type*)(place))
#define STREAM(place, value) STORE(__global, Sum, place, value)
#define CONVERT(type, value) JOIN(convert_, VECTOR_OF(type))(value)
#endif

// Runs `statement` with `i` at each vector of a run. The last may overlap the one before.
#define ALONG_RUN(count, statement)                  \
  do {                                               \
    long i = 0;                                      \
    for (; i < count - lanes; i += lanes) statement; \
    i = count - lanes;                               \
    statement;                                       \
  } while (false)

#define READ_VECTOR(type) \
  STORE(__local, Sum, line + i, CONVERT(Sum, LOAD(__global, type, pixels + i * sizeof(type))))
#define WRITE_VECTOR(type, value) STORE(__global, type, pixels + i * sizeof(type), CONVERT(type, value))

// Converts at least `shortest_run` adjacent elements.
INLINE void read_run(long element_bytes, __global const uchar* pixels, int count, __local Sum* line) {
  if (F64 || element_bytes > 2) {
    ALONG_RUN(count, READ_VECTOR(Sum));
  } else if (element_bytes == 2) {
    ALONG_RUN(count, READ_VECTOR(ushort));
  } else {
    ALONG_RUN(count, READ_VECTOR(uchar));
  }
}

// The last place of 2^23 is 1, so adding it rounds to the nearest even integer.
INLINE Words saturated(__local const Sum* sums, int largest) {
  const VECTOR_OF(float) sum = CONVERT(float, LOAD(__local, Sum, sums));
  const Words rounded = VECTOR_OF(as_int)((sum > 0.0F ? sum : 0.0F) + 0x1p23F) - as_int(0x1p23F);
  const Words positive = rounded > 0 ? rounded : 0;  // Which it is, but this lets the compiler pack.
  return positive < largest ? positive : largest;
}

INLINE void write_run(long element_bytes, __local const Sum* sums, int count, __global uchar* pixels) {
  if (F64 || element_bytes > 2) {
    ALONG_RUN(count, WRITE_VECTOR(Sum, LOAD(__local, Sum, sums + i)));
  } else if (element_bytes == 2) {
    ALONG_RUN(count, WRITE_VECTOR(ushort, saturated(sums + i, USHRT_MAX)));
  } else {
    ALONG_RUN(count, WRITE_VECTOR(uchar, saturated(sums + i, UCHAR_MAX)));
  }
}

INLINE void start_patch(bool resume, __local const Sum* earlier, long pitch, Patch sums) {
#pragma unroll
  for (int row = 0; row < step_rows; ++row) {
#pragma unroll
    for (int v = 0; v < patch_vectors; ++v) sums[row][v] = 0;
  }
  if (!resume) return;
#pragma unroll
  for (int row = 0; row < step_rows; ++row) {
#pragma unroll
    for (int v = 0; v < patch_vectors; ++v)
      sums[row][v] = LOAD(__local, Sum, earlier + row * pitch + v * lanes);
  }
}

INLINE void hold_row(Patch sums, int row, __local Sum* first, long pitch) {
#pragma unroll
  for (int v = 0; v < patch_vectors; ++v) STORE(__local, Sum, first + row * pitch + v * lanes, sums[row][v]);
}

// Where a patch goes: to the output, or to the held sums if that is null.
typedef struct {
  __global Sum* output;
  __local Sum* held;
} Target;

INLINE void write_row(const Bands* p, Patch sums, int row, Target target) {
  if (!target.output) {
    hold_row(sums, row, target.held, p->band_width);
    return;
  }
  __global Sum* const place = target.output + row * p->frame.output.row_stride;
#pragma unroll
  for (int v = 0; v < patch_vectors; ++v) {
    if (p->stream) {
      STREAM(place + v * lanes, sums[row][v]);
    } else {
      STORE(__global, Sum, place + v * lanes, sums[row][v]);
    }
  }
}

// Adds one line to rows `first` to `last` of the patch. Row `first` takes the filter's row at `taps`, and
// each row below it takes the one before.
INLINE void add_line(int first, int last, __local const Sum* line, long channels, __global const Sum* taps,
                     long columns, Patch sums) {
  __global const Sum* const end = taps + columns;
#pragma unroll 1
  do {
    // Volatile, or a column's weights are kept from one line to the next, and push sums out of the registers.
    Vector weights[step_rows];
#pragma unroll
    for (int row = 0; row < step_rows; ++row) {
      if (row >= first && row <= last)
        weights[row] = ((__global const volatile Sum*)taps)[(first - row) * columns];
    }
#pragma unroll
    for (int v = 0; v < patch_vectors; ++v) {
      const Vector pixels = LOAD(__local, Sum, line + v * lanes);
#pragma unroll
      for (int row = 0; row < step_rows; ++row) {
        if (row >= first && row <= last) sums[row][v] = fma(pixels, weights[row], sums[row][v]);
      }
    }
    line += channels;
  } while (++taps != end);
}

// Adds one row of the filter to every row of the patch, each from a line of its own.
INLINE void add_filter_row(__local const Sum* lines, Cursor ring, long channels, __global const Sum* taps,
                           long columns, Patch sums) {
  __local const Sum* line[step_rows];
#pragma unroll
  for (int row = 0; row < step_rows; ++row) line[row] = lines + take(&ring);
  __global const Sum* const end = taps + columns;
#pragma unroll 1
  do {
    const Vector weight = *taps;
#pragma unroll
    for (int row = 0; row < step_rows; ++row) {
#pragma unroll
      for (int v = 0; v < patch_vectors; ++v) {
        sums[row][v] = fma(LOAD(__local, Sum, line[row] + v * lanes), weight, sums[row][v]);
      }
      line[row] += channels;
    }
  } while (++taps != end);
}

// A separable filter's first pass, from a step's unfiltered lines to its lines of the ring.
INLINE void filter_lines(const Bands* p, __local const Sum* raw, __global const Sum* taps, int columns,
                         int width, bool resume, __local Sum* lines) {
  const Cursor rows = {0, p->raw_pitch, step_rows * p->raw_pitch};
  for (int x = 0; x < width; x += patch_width) {
    Patch sums;
    start_patch(resume, lines + x, p->pitch, sums);
    add_filter_row(raw + x, rows, p->frame.channels, taps, columns, sums);
#pragma unroll
    for (int row = 0; row < step_rows; ++row) hold_row(sums, row, lines + x, p->pitch);
  }
}

INLINE void filter_patch(const Bands* p, __local const Sum* lines, Cursor ring, __global const Sum* taps,
                         int rows, long columns, Patch sums, Target target) {
  if (rows < step_rows - 1) {  // Too short a filter for the overlap below.
    for (int j = 0; j < rows; ++j, take(&ring)) {
      add_filter_row(lines, ring, p->frame.channels, taps + j * columns, columns, sums);
    }
#pragma unroll
    for (int row = 0; row < step_rows; ++row) write_row(p, sums, row, target);
    return;
  }

  // The first and last lines reach only some of the rows: weights of zero would spread a NaN to the others.
#pragma unroll
  for (int j = 0; j < step_rows - 1; ++j, taps += columns) {
    add_line(0, j, lines + take(&ring), p->frame.channels, taps, columns, sums);
  }
#pragma unroll 1
  for (int j = step_rows - 1; j < rows; ++j, taps += columns) {
    add_line(0, step_rows - 1, lines + take(&ring), p->frame.channels, taps, columns, sums);
  }
  // Each row is stored once it is done, since a burst of stores would fill the core's queue and stall it.
  write_row(p, sums, 0, target);
#pragma unroll
  for (int row = 1; row < step_rows; ++row) {
    add_line(row, step_rows - 1, lines + take(&ring), p->frame.channels, taps - columns, columns, sums);
    write_row(p, sums, row, target);
  }
}

INLINE void filter_step(const Bands* p, struct ConvolveStep step, __local const Sum* lines,
                        __global const Sum* taps, __local Sum* held, __global Sum* output) {
  for (int x = 0; x < step.width; x += patch_width) {
    fetch_share(&step.ahead, step_rows);
    const Target target = {x < step.direct ? output + x : 0, held + x};
    Patch sums;
    start_patch(step.resume, held + x, p->band_width, sums);
    filter_patch(p, lines + x, step.oldest, taps, step.rows, step.columns, sums, target);
  }
}
