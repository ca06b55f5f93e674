// The vectors of cpu_walk.h, in Highway. vectors_cpu.cl is its twin. It is part of the body of cpu.cpp's
// class template, which gives Value.

static constexpr bool is_integer = std::is_integral_v<Value>;
static constexpr hn::ScalableTag<Value> tag{};
static constexpr hn::RebindToUnsigned<hn::ScalableTag<Value>> index_tag{};
using Vector = hn::Vec<hn::ScalableTag<Value>>;
using Index = hwy::MakeUnsigned<Value>;
static constexpr int lanes = hn::MaxLanes(tag);
static constexpr int lane_bits = std::countr_zero(unsigned{lanes});

INLINE Vector splat(Value value) { return hn::Set(tag, value); }
INLINE int count_ones(std::int64_t bits) { return std::popcount(static_cast<std::uint64_t>(bits)); }

INLINE Vector load_array(const Value* first) { return hn::LoadU(tag, first); }
INLINE Vector load_work(const Value* first) { return hn::LoadU(tag, first); }
INLINE Vector load_spare(const Value* first) { return hn::LoadU(tag, first); }
INLINE void store_array(Vector values, Value* first) { hn::StoreU(values, tag, first); }
INLINE void store_work(Vector values, Value* first) { hn::StoreU(values, tag, first); }
INLINE void store_spare(Vector values, Value* first) { hn::StoreU(values, tag, first); }
INLINE void stream_array(Vector values, Value* first) { hn::Stream(values, tag, first); }
INLINE void finish_streaming() { hwy::FlushStream(); }

// Whether the first `count` lanes alone can be moved, touching no memory beyond them.
#define HAS_MASKS (!HWY_MEM_OPS_MIGHT_FAULT && HWY_TARGET != HWY_SCALAR)
INLINE Vector load_some(const Value* first, int count) {
  return hn::MaskedLoad(hn::FirstN(tag, count), tag, first);
}
INLINE void store_some(Vector values, Value* first, int count) {
  hn::BlendedStore(values, hn::FirstN(tag, count), tag, first);
}

/// 64-bit integers from narrower ones, whose sign bit, if they have one, is `sign`.
INLINE Vector load_widened(const char* first, int bytes, Vector sign) {
  if constexpr (std::is_same_v<Value, std::uint64_t>) {
    const hn::Rebind<std::uint32_t, hn::ScalableTag<Value>> words;
    const hn::Rebind<std::uint16_t, hn::ScalableTag<Value>> halves;
    const hn::Rebind<std::uint8_t, hn::ScalableTag<Value>> octets;
    const auto narrow =
        bytes == 4   ? hn::LoadU(words, reinterpret_cast<const std::uint32_t*>(first))
        : bytes == 2 ? hn::PromoteTo(words, hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(first)))
                     : hn::PromoteTo(words, hn::LoadU(octets, reinterpret_cast<const std::uint8_t*>(first)));
    return hn::Xor(hn::PromoteTo(tag, narrow), sign) - sign;
  }
  return sign;
}

/// Each lane gets the value of the lane whose number differs in `bit`.
INLINE Vector swapped(Vector values, int bit) {
#if HWY_TARGET != HWY_SCALAR  // Shuffles within 16 bytes are the cheapest.
  if constexpr (sizeof(Value) == 4) {
    if (bit < 2) return bit == 0 ? hn::Shuffle2301(values) : hn::Shuffle1032(values);
  } else if (bit == 0) {
    return hn::Shuffle01(values);
  }
#endif
  const auto others = hn::Xor(hn::Iota(index_tag, 0), hn::Set(index_tag, Index{1} << bit));
  return hn::TableLookupLanes(values, hn::IndicesFromVec(tag, others));
}

/// Adds `terms` in the lanes whose numbers have `bit` set.
INLINE Vector add_where_set(Vector sums, Vector terms, int bit) {
  const auto is_set = hn::TestBit(hn::Iota(index_tag, 0), hn::Set(index_tag, Index{1} << bit));
  if constexpr (is_integer) return sums + hn::IfThenElseZero(hn::RebindMask(tag, is_set), terms);
  return hn::IfThenElse(hn::RebindMask(tag, is_set), sums + terms, sums);
}

/// Each lane gets the value of the next, and the last gets that of `last`.
INLINE Vector shifted_down(Vector values, Vector last) {
  const auto next = hn::And(hn::Iota(index_tag, 1), hn::Set(index_tag, lanes - 1));
  return hn::IfThenElse(hn::FirstN(tag, lanes - 1),
                        hn::TableLookupLanes(values, hn::IndicesFromVec(tag, next)), last);
}
