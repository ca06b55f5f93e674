// Widening each input type to the type of the lanes. Highway includes this once a target.
#if defined(TROIKA_REDUCE_WIDEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_REDUCE_WIDEN_INL
#undef TROIKA_REDUCE_WIDEN_INL
#else
#define TROIKA_REDUCE_WIDEN_INL
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>
#include <type_traits>

#include "kernels/copy/number.h"
#include "kernels/reduce/cpu_job.h"
#include "troika/type.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::folding::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Tag = hn::ScalableTag<T>;
template <typename T>
using Vector = hn::Vec<Tag<T>>;
template <typename T>
inline constexpr int lanes = hn::MaxLanes(Tag<T>{});

template <typename T, typename In>
HWY_INLINE Vector<T> load_widened(const In* from) {
  constexpr Tag<T> tag;
  constexpr hn::Rebind<std::int32_t, Tag<T>> words;
  if constexpr (std::is_same_v<In, T>) {
    return hn::LoadU(tag, from);
  } else if constexpr (std::is_same_v<In, hwy::bfloat16_t>) {
    const auto bits =
        hn::LoadU(hn::Rebind<std::uint16_t, Tag<T>>{}, reinterpret_cast<const std::uint16_t*>(from));
    return hn::BitCast(tag, hn::ShiftLeft<16>(hn::PromoteTo(words, bits)));
  } else if constexpr (std::is_same_v<In, hwy::float16_t> && HWY_TARGET == HWY_SCALAR) {
    // Highway's portable conversion knows no infinity.
    const std::uint64_t bits =
        convert(std::bit_cast<std::uint16_t>(*from), {16, 1, 10, 15}, {32, 1, 23, 127});
    return hn::Set(tag, std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  } else {
    const auto narrow = hn::LoadU(hn::Rebind<In, Tag<T>>{}, from);
    if constexpr (std::is_same_v<In, hwy::float16_t> || std::is_same_v<In, std::int32_t>) {
      return hn::PromoteTo(tag, narrow);
    } else if constexpr (sizeof(In) == 8) {
      return hn::ConvertTo(tag, narrow);
    } else if constexpr (sizeof(In) == 4) {
      const auto wide = hn::BitCast(Tag<std::int64_t>{}, hn::PromoteTo(Tag<std::uint64_t>{}, narrow));
      if constexpr (std::is_integral_v<T>) {
        return wide;
      } else {
        return hn::ConvertTo(tag, wide);
      }
    } else if constexpr (sizeof(T) == 4) {
      return hn::ConvertTo(tag, hn::PromoteTo(words, narrow));
    } else {
      return hn::PromoteTo(tag, hn::PromoteTo(words, narrow));
    }
  }
}

template <typename T, typename In>
HWY_NOINLINE void widen_from(Source source, int groups, int rows, T* to) {
  for (int group = 0; group < groups; ++group) {
    const char* from = start_group(&source, group);
    for (int row = 0; row < rows; ++row, from += source.row, to += group_lanes) {
#pragma GCC unroll 4
      for (int lane = 0; lane < group_lanes; lane += lanes<T>) {
        hn::StoreU(load_widened<T>(reinterpret_cast<const In*>(from) + lane), Tag<T>{}, to + lane);
      }
    }
  }
}

template <typename T>
void widen_to(const FoldJob& job, const Source& source, int groups, int rows, T* to) {
  const auto type = static_cast<Type>(job.input_type);
  if constexpr (sizeof(T) == 4) {
    if (type == Type::f16) return widen_from<T, hwy::float16_t>(source, groups, rows, to);
    if (type == Type::bf16) return widen_from<T, hwy::bfloat16_t>(source, groups, rows, to);
  } else {
    if (type == Type::u32) return widen_from<T, std::uint32_t>(source, groups, rows, to);
    if (type == Type::i32) return widen_from<T, std::int32_t>(source, groups, rows, to);
  }
  if constexpr (std::is_same_v<T, double>) {
    if (type == Type::u64) return widen_from<T, std::uint64_t>(source, groups, rows, to);
    if (type == Type::i64) return widen_from<T, std::int64_t>(source, groups, rows, to);
  }
  switch (type) {
    case Type::i8: return widen_from<T, std::int8_t>(source, groups, rows, to);
    case Type::u16: return widen_from<T, std::uint16_t>(source, groups, rows, to);
    default: return widen_from<T, std::int16_t>(source, groups, rows, to);
  }
}

}  // namespace troika::kernels::folding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
