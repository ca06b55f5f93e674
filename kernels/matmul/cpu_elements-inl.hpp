// Loading and storing vectors of sums in each of matmul's types. Highway includes this once a target.
#if defined(TROIKA_MATMUL_ELEMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_MATMUL_ELEMENTS_INL
#undef TROIKA_MATMUL_ELEMENTS_INL
#else
#define TROIKA_MATMUL_ELEMENTS_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>
#include <type_traits>

#include "kernels/copy/number.h"
#include "kernels/matmul/microkernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The type in which products of T are added.
template <typename T>
using SumOf = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <typename Sum>
inline constexpr int lanes = hn::MaxLanes(hn::ScalableTag<Sum>{});

/// Vectors in a row of a tile. AVX-512 and NEON have 32 registers, the others 16.
inline constexpr int panel_vectors = lanes<float> == 16 || HWY_ARCH_ARM_A64 ? 4 : 2;

template <typename Sum>
inline constexpr int panel_columns = panel_vectors * lanes<Sum>;

inline constexpr int line_bytes = 64;

// Highway's portable f16 conversions know no infinity and do not round, so that target uses troika::copy's.
inline constexpr Format f16_format{16, 1, 10, 15};
inline constexpr Format f32_format{32, 1, 23, 127};

template <typename Tag, typename T>
HWY_INLINE hn::Vec<Tag> load(Tag tag, const T* from) {
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    const auto bits =
        hn::LoadU(hn::Rebind<std::uint16_t, Tag>{}, reinterpret_cast<const std::uint16_t*>(from));
    return hn::BitCast(tag, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<Tag>{}, bits)));
  } else if constexpr (std::is_same_v<T, hwy::float16_t> && HWY_TARGET == HWY_SCALAR) {
    const std::uint64_t bits = convert(std::bit_cast<std::uint16_t>(*from), f16_format, f32_format);
    return hn::Set(tag, std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  } else if constexpr (std::is_same_v<T, hwy::float16_t>) {
    return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<T, Tag>{}, from));
  } else {
    return hn::LoadU(tag, from);
  }
}

/// Rounds to the nearest T, ties to even.
template <typename Tag, typename T>
HWY_INLINE void store(hn::Vec<Tag> value, Tag tag, T* to) {
  if constexpr (std::is_same_v<T, hwy::bfloat16_t>) {
    // Just under half of the last kept bit, plus that bit, carries into it when the value should round up.
    // A NaN is cut short instead. Arithmetic has made it quiet, so its upper half is a NaN too.
    const hn::RebindToUnsigned<Tag> words;
    const auto bits = hn::BitCast(words, value);
    const auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
    const auto sum = hn::Add(bits, hn::Add(odd, hn::Set(words, 0x7FFF)));
    const auto rounded =
        hn::ShiftRight<16>(hn::IfThenElse(hn::RebindMask(words, hn::IsNaN(value)), bits, sum));
    const hn::Rebind<std::uint16_t, Tag> halves;
    hn::StoreU(hn::DemoteTo(halves, hn::BitCast(hn::RebindToSigned<Tag>{}, rounded)), halves,
               reinterpret_cast<std::uint16_t*>(to));
  } else if constexpr (std::is_same_v<T, hwy::float16_t> && HWY_TARGET == HWY_SCALAR) {
    const std::uint64_t bits =
        convert(std::bit_cast<std::uint32_t>(hn::GetLane(value)), f32_format, f16_format);
    *to = std::bit_cast<T>(static_cast<std::uint16_t>(bits));
  } else if constexpr (std::is_same_v<T, hwy::float16_t>) {
    hn::StoreU(hn::DemoteTo(hn::Rebind<T, Tag>{}, value), hn::Rebind<T, Tag>{}, to);
  } else {
    hn::StoreU(value, tag, to);
  }
}

/// Calls `body(tag, j)` for whole vectors of a row, and then for single lanes.
template <typename Sum, typename Body>
HWY_INLINE void along_row(int columns, const Body& body) {
  int j = 0;
  for (; j + lanes<Sum> <= columns; j += lanes<Sum>) body(hn::ScalableTag<Sum>{}, j);
#pragma GCC unroll 1
  for (; j < columns; ++j) body(hn::CappedTag<Sum, 1>{}, j);
}

template <typename In>
void widen_row(HostMatrix row, int columns, std::byte* wide) {
  using Sum = SumOf<In>;
  const auto widen = [&](auto tag, int j) HWY_ATTR {
    hn::StoreU(load(tag, row.at<In>(0, j)), tag, reinterpret_cast<Sum*>(wide) + j);
  };
  if (row.column_bytes == sizeof(In)) return along_row<Sum>(columns, widen);
  for (int j = 0; j < columns; ++j) widen(hn::CappedTag<Sum, 1>{}, j);
}

template <typename Out>
void finish_row(const std::byte* sums, int columns, double alpha, double beta, std::byte* c) {
  using Sum = SumOf<Out>;
  along_row<Sum>(columns, [=](auto tag, int j) HWY_ATTR {
    Out* const place = reinterpret_cast<Out*>(c) + j;
    const auto sum = hn::LoadU(tag, reinterpret_cast<const Sum*>(sums) + j);
    const auto scale = hn::Set(tag, static_cast<Sum>(alpha));
    if (beta == 0) return store(hn::Mul(scale, sum), tag, place);
    store(hn::MulAdd(scale, sum, hn::Mul(hn::Set(tag, static_cast<Sum>(beta)), load(tag, place))), tag,
          place);
  });
}

}  // namespace troika::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
