// The types of one arithmetic. A value is one Part, or two if it is complex. Where that is an integer, Real
// only lets the code for reals compile. In a class template, Part and parts are its parameters.
#ifdef __OPENCL_VERSION__

#if PART_BYTES == 8
typedef long Signed;
typedef ulong Unsigned;
#else
typedef int Signed;
typedef uint Unsigned;
#endif

#if PART_BYTES == 8 && !IS_WHOLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef ulong Bits;
#define REAL(literal) literal
#else
typedef float Real;
typedef uint Bits;
#define REAL(literal) literal##f
#endif

#if IS_WHOLE
typedef Signed Part;
#else
typedef Real Part;
#endif
enum { parts = PARTS, is_whole = IS_WHOLE, is_wide = PART_BYTES == 8 };

#else

static constexpr bool is_whole = std::is_integral_v<Part>;
static constexpr bool is_wide = sizeof(Part) == 8;
using Signed = std::conditional_t<is_wide, int64_t, int32_t>;
using Unsigned = std::make_unsigned_t<Signed>;
using Real = std::conditional_t<is_whole, float, Part>;
using Bits = std::conditional_t<sizeof(Real) == 8, uint64_t, uint32_t>;
#define REAL(literal) static_cast<Real>(literal)

#endif

INLINE Part constant_part(const struct WalkView* view, int part) {
  union {
    Unsigned bits;
    Part value;
  } both;
  both.bits = (Unsigned)view->bits[part];
  return both.value;
}
