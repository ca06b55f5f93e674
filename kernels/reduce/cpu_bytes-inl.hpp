// Bytes arrive faster than they can be widened, so a group of u8 is first summarised in 16-bit lanes,
// exactly. Highway includes this once a target.
#if defined(TROIKA_REDUCE_BYTES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_REDUCE_BYTES_INL
#undef TROIKA_REDUCE_BYTES_INL
#else
#define TROIKA_REDUCE_BYTES_INL
#endif

#include <hwy/highway.h>

#include "kernels/reduce/cpu_states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::folding::HWY_NAMESPACE {

/// Each fold sets the parts that it needs.
struct ByteSummary {
  HWY_ALIGN std::uint16_t value[group_lanes];  // The sum or the greatest value.
  HWY_ALIGN std::uint16_t high[group_lanes];   // The sums of the products' high
  HWY_ALIGN std::uint16_t low[group_lanes];    // and low bytes.
  HWY_ALIGN std::uint16_t row[group_lanes];    // The first that holds the greatest value.
};

inline void summarise(const FoldJob& job, const Tile& tile, const char* a, const char* b,
                      ByteSummary& summary) {
  constexpr hn::CappedTag<std::uint16_t, group_lanes> tag;
  const auto load = [tag](const char* from) HWY_ATTR {
    constexpr hn::Rebind<std::uint8_t, decltype(tag)> bytes;
    return hn::PromoteTo(tag, hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(from)));
  };
  const std::int64_t b_row = job.fold == fold_dot ? tile.b.row : tile.a.row;
  for (std::size_t lane = 0; lane < group_lanes; lane += hn::Lanes(tag)) {
    auto value = hn::Zero(tag);
    if (job.fold == fold_sum) {
#pragma GCC unroll 2
      for (int row = 0; row < tile.rows; ++row) value = hn::Add(value, load(a + row * tile.a.row + lane));
    } else if (job.fold == fold_extreme || job.fold == fold_index) {
      // Below each value go four bits that are greater the earlier its row.
      auto mark = hn::Set(tag, job.reversal != 0 ? 0xFFF : 0xF);
      for (int row = 0; row < tile.rows; ++row, mark = hn::Sub(mark, hn::Set(tag, 1))) {
        value = hn::Max(value, hn::Xor(hn::ShiftLeft<4>(load(a + row * tile.a.row + lane)), mark));
      }
      hn::Store(hn::AndNot(value, hn::Set(tag, 0xF)), tag, summary.row + lane);
      value = hn::ShiftRight<4>(value);
    } else {
      auto wrapped = hn::Zero(tag);
      auto high = hn::Zero(tag);
      for (int row = 0; row < tile.rows; ++row) {
        const auto x = load(a + row * tile.a.row + lane);
        const auto term = hn::Mul(x, load(b + row * b_row + lane));
        value = hn::Add(value, x);
        wrapped = hn::Add(wrapped, term);
        high = hn::Add(high, hn::ShiftRight<8>(term));
      }
      hn::Store(high, tag, summary.high + lane);
      hn::Store(hn::Sub(wrapped, hn::ShiftLeft<8>(high)), tag, summary.low + lane);
    }
    hn::Store(value, tag, summary.value + lane);
  }
}

/// The states of `Fold` from `lane` on. `first` is the group's first row. Every product here is exact in f32.
template <typename Fold, typename T = typename Fold::State::Lane>
HWY_INLINE typename Fold::State from_summary(const FoldJob& job, const ByteSummary& summary,
                                             const char* first, int rows, int lane) {
  const auto part = [lane](const std::uint16_t* parts) HWY_ATTR { return load_widened<T>(parts + lane); };
  if constexpr (std::is_same_v<Fold, Sum<T>>) {
    return {part(summary.value)};
  } else if constexpr (std::is_same_v<Fold, Extreme<T>>) {
    const Vector<T> greatest = part(summary.value);
    return {job.reversal != 0 ? hn::Neg(hn::Sub(splat<T>(255), greatest)) : greatest};
  } else if constexpr (std::is_same_v<Fold, Dot<T>>) {
    return {hn::Add(hn::ShiftLeft<8>(part(summary.high)), part(summary.low))};
  } else {
    const Vector<T> squares = hn::MulAdd(part(summary.high), splat<T>(256), part(summary.low));
    if constexpr (std::is_same_v<Fold, Norm<T>>) {
      return {{splat<T>(1), squares}};
    } else {
      const Vector<T> count = splat(static_cast<T>(rows));
      const Vector<T> share = splat(1 / static_cast<T>(rows));
      const Vector<T> sum = part(summary.value);
      const Vector<T> pivot = load_widened<T>(reinterpret_cast<const std::uint8_t*>(first) + lane);
      return {{count, pivot, hn::Mul(hn::NegMulAdd(count, pivot, sum), share),
               hn::Mul(hn::NegMulAdd(sum, sum, hn::Mul(count, squares)), share)}};
    }
  }
}

}  // namespace troika::kernels::folding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
