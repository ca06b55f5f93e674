// How the CUDA kernels load, widen and store elements. elements.cl is its twin.
#pragma once

#include <type_traits>

#include "kernels/reduce/job.h"

#define ZERO(Type) (Type{})

template <typename Real>
struct alignas(2 * sizeof(Real)) Complex {
  Real real;
  Real imaginary;

  __device__ Complex operator+(Complex other) const {
    return {real + other.real, imaginary + other.imaginary};
  }
  __device__ Complex operator/(Real divisor) const { return {real / divisor, imaginary / divisor}; }
};

/// The type of a number's parts.
template <typename Number>
struct PartOf {
  using Type = Number;
};
template <typename Real>
struct PartOf<Complex<Real>> {
  using Type = Real;
};

template <typename Word>
INLINE void load_quad(const Word* first, Word* words) {
  struct alignas(sizeof(Word) < 4 ? 4 * sizeof(Word) : 16) Quad {
    Word words[4];
  };
  const Quad quad = *reinterpret_cast<const Quad*>(first);
#pragma unroll
  for (int i = 0; i < 4; ++i) words[i] = quad.words[i];
}

template <int encoding, typename Value, typename Word>
INLINE Value widen_word(const ReduceJob* job, Word word) {
  if constexpr (encoding == ENCODING_HALF) {
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(word));
    return job->is_bf16 ? __uint_as_float(uint32_t{word} << 16) : value;
  } else if constexpr (encoding != ENCODING_INTEGER) {
    return word;
  } else if constexpr (sizeof(Word) == 8) {
    return job->sign_bit != 0 ? static_cast<Value>(static_cast<int64_t>(word)) : static_cast<Value>(word);
  } else {
    using Signed = std::conditional_t<sizeof(Word) == 4, int64_t, int32_t>;
    const auto sign_bit = static_cast<uint32_t>(job->sign_bit);
    return static_cast<Value>(static_cast<Signed>(word ^ sign_bit) - static_cast<Signed>(sign_bit));
  }
}

template <typename Value>
INLINE Value turned(const ReduceJob* job, Value value) {
  if constexpr (std::is_integral_v<Value>) {
    return value ^ static_cast<Value>(job->turn);
  } else if constexpr (std::is_floating_point_v<Value>) {
    return value * (job->turn != 0 ? Value{-1} : Value{1});
  } else {
    return {value.real, turned(job, value.imaginary)};
  }
}

template <typename Value>
INLINE Value multiply_add(Value a, Value b, Value sum) {
  if constexpr (std::is_integral_v<Value>) {
    return a * b + sum;
  } else if constexpr (std::is_floating_point_v<Value>) {
    return fma(a, b, sum);
  } else {
    return {fma(-a.imaginary, b.imaginary, fma(a.real, b.real, sum.real)),
            fma(a.imaginary, b.real, fma(a.real, b.imaginary, sum.imaginary))};
  }
}

template <typename Value>
INLINE bool is_nan(Value value) {
  return value != value;
}

/// Integers are compared as unsigned.
template <typename Value>
INLINE Value lowest_value() {
  if constexpr (std::is_integral_v<Value>) {
    return 0;
  } else {
    return -INFINITY;
  }
}

/// A NaN wins, which fmax would not let it.
template <typename Value>
INLINE Value larger(Value a, Value b) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<Value, float>) {
    __asm__("max.NaN.f32 %0, %0, %1;" : "+f"(b) : "f"(a));
    return b;
  }
#endif
  return a > b || is_nan(a) ? a : b;
}

INLINE int exponent_of(float positive) { return (__float_as_int(positive) >> 23) - 127; }
INLINE int exponent_of(double positive) { return (__double2hiint(positive) >> 20) - 1023; }

template <typename Real>
INLINE Real real_power_of_two(int exponent) {
  if constexpr (sizeof(Real) == 4) {
    return __int_as_float((exponent + 127) << 23);
  } else {
    return __hiloint2double((exponent + 1023) << 20, 0);
  }
}

template <int encoding, typename Total>
INLINE void store_as_wanted(const ReduceJob* job, Total total, void* output, int64_t at) {
  if constexpr (std::is_same_v<Total, double>) {
    if (job->wants_f32) {
      static_cast<float*>(output)[at] = static_cast<float>(total);
      return;
    }
  } else if constexpr (encoding == ENCODING_HALF) {
    if (!job->wants_f32) {
      uint16_t f16;
      __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(f16) : "f"(total));
      const uint32_t bits = __float_as_uint(total);
      const uint16_t bf16 = is_nan(total) ? 0x7FC0 : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
      static_cast<uint16_t*>(output)[at] = job->is_bf16 ? bf16 : f16;
      return;
    }
  }
  static_cast<Total*>(output)[at] = total;
}

/// Begins a class template that has ENCODING, Word, Value and Total, with the helpers that depend on them.
#define ELEMENT_MEMBERS                                                                                  \
  using Real = typename PartOf<Total>::Type;                                                             \
  INLINE Value widen(const ReduceJob* job, Word word) { return widen_word<ENCODING, Value>(job, word); } \
  INLINE Value lowest() { return lowest_value<Value>(); }                                                \
  INLINE Total power_of_two(int exponent) { return real_power_of_two<Total>(exponent); }                 \
  INLINE void store_total(const ReduceJob* job, Total total, void* output, int64_t at) {                 \
    store_as_wanted<ENCODING>(job, total, output, at);                                                   \
  }
