// The states of cpu_job.h's folds: how a vector of them is made from a group's rows, and how two are merged.
// Highway includes this once a target.
#if defined(TROIKA_REDUCE_STATES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TROIKA_REDUCE_STATES_INL
#undef TROIKA_REDUCE_STATES_INL
#else
#define TROIKA_REDUCE_STATES_INL
#endif

#include <hwy/highway.h>

#include <limits>

#include "kernels/reduce/cpu_widen-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::folding::HWY_NAMESPACE {

template <typename T>
using Mask = hn::Mask<Tag<T>>;

/// A vector of each plane.
template <typename T, int count>
struct States {
  using Lane = T;
  static constexpr int planes = count;
  Vector<T> part[count];
};

/// A vector's width of each row of a group.
template <typename T, typename In = T>
struct Rows {
  const char* first;
  std::int64_t step;
  int count;

  HWY_INLINE Vector<T> operator[](int row) const {
    return load_widened<T>(reinterpret_cast<const In*>(first + row * step));
  }

  [[nodiscard]] HWY_INLINE States<T, 2> complex(int row) const {
    States<T, 2> value;
    hn::LoadInterleaved2(Tag<T>{}, reinterpret_cast<const T*>(first + row * step), value.part[0],
                         value.part[1]);
    return value;
  }
};

template <typename T>
HWY_INLINE Vector<T> splat(T value) {
  return hn::Set(Tag<T>{}, value);
}

template <typename T>
HWY_INLINE Vector<T> with_bits(std::int64_t bits) {
  return hn::BitCast(Tag<T>{}, splat(static_cast<hwy::MakeSigned<T>>(bits)));
}

/// Integers wrap. Only AVX-512 multiplies them whole, so they go by halves.
template <typename T>
HWY_INLINE Vector<T> product(Vector<T> a, Vector<T> b) {
  if constexpr (std::is_floating_point_v<T>) {
    return hn::Mul(a, b);
  } else if constexpr (HWY_TARGET == HWY_SCALAR) {
    return splat(static_cast<T>(static_cast<std::uint64_t>(hn::GetLane(a)) * hn::GetLane(b)));
  } else {
    const auto of_low_halves = [](auto x, auto y) HWY_ATTR {
      constexpr Tag<std::uint32_t> halves;
      return hn::BitCast(Tag<T>{}, hn::MulEven(hn::BitCast(halves, x), hn::BitCast(halves, y)));
    };
    const auto high = [](auto x)
                          HWY_ATTR { return hn::ShiftRight<32>(hn::BitCast(Tag<std::uint64_t>{}, x)); };
    return hn::Add(of_low_halves(a, b),
                   hn::ShiftLeft<32>(hn::Add(of_low_halves(high(a), b), of_low_halves(a, high(b)))));
  }
}

template <typename T, int planes>
HWY_INLINE States<T, planes> add(States<T, planes> a, States<T, planes> b) {
#pragma GCC unroll 4
  for (int plane = 0; plane < planes; ++plane) a.part[plane] = hn::Add(a.part[plane], b.part[plane]);
  return a;
}

/// Adds `term(row)` in fours, which is at most one rounding deeper than a balanced tree.
template <typename T, int planes, typename Term>
HWY_INLINE States<T, planes> add_rows(int rows, const Term& term) {
  States<T, planes> sum;
#pragma GCC unroll 4
  for (Vector<T>& part : sum.part) part = splat(-T{0});
  int row = 0;
#pragma GCC unroll 1
  for (; row < (rows & 3); ++row) sum = add(sum, term(row));
#pragma GCC unroll 1
  for (; row < rows; row += 4)
    sum = add(sum, add(add(term(row), term(row + 1)), add(term(row + 2), term(row + 3))));
  return sum;
}

template <typename T, int count>
struct Additive {
  using State = States<T, count>;
  static constexpr int value_parts = count;

  static HWY_INLINE State merge(State a, State b) { return add(a, b); }
  /// Makes the other lanes neutral.
  static HWY_INLINE State keep(Mask<T> kept, State state) {
#pragma GCC unroll 4
    for (Vector<T>& part : state.part) part = hn::IfThenElse(kept, part, splat(-T{0}));
    return state;
  }
};

template <typename T>
struct Sum : Additive<T, 1> {
  template <typename In>
  static HWY_INLINE States<T, 1> fold(const FoldJob& /*job*/, Rows<T, In> a, Rows<T, In> /*b*/) {
    return add_rows<T, 1>(a.count, [&](int row) HWY_ATTR { return States<T, 1>{a[row]}; });
  }
};

template <typename T>
struct Dot : Additive<T, 1> {
  template <typename In>
  static HWY_INLINE States<T, 1> fold(const FoldJob& /*job*/, Rows<T, In> a, Rows<T, In> b) {
    return add_rows<T, 1>(a.count,
                          [&](int row) HWY_ATTR { return States<T, 1>{product<T>(a[row], b[row])}; });
  }
};

template <typename T>
struct ComplexSum : Additive<T, 2> {
  static HWY_INLINE States<T, 2> fold(const FoldJob& /*job*/, Rows<T> a, Rows<T> /*b*/) {
    return add_rows<T, 2>(a.count, [&](int row) HWY_ATTR { return a.complex(row); });
  }
};

template <typename T>
struct ComplexDot : Additive<T, 2> {
  static HWY_INLINE States<T, 2> fold(const FoldJob& job, Rows<T> a, Rows<T> b) {
    const Vector<T> sign = splat<T>(job.conjugate != 0 ? -T{0} : T{0});
    return add_rows<T, 2>(a.count, [&](int row) HWY_ATTR {
      const States<T, 2> x = a.complex(row);
      const States<T, 2> y = b.complex(row);
      const Vector<T> imaginary = hn::Xor(x.part[1], sign);
      return States<T, 2>{{hn::NegMulAdd(imaginary, y.part[1], hn::Mul(x.part[0], y.part[0])),
                           hn::MulAdd(imaginary, y.part[0], hn::Mul(x.part[0], y.part[1]))}};
    });
  }
};

template <typename T>
struct Extreme {
  using State = States<T, 1>;
  static constexpr int value_parts = 1;

  /// What `pick` leaves of the rows, or NaN.
  template <typename In, typename Pick>
  static HWY_INLINE Vector<T> pick_among(Rows<T, In> a, const Pick& pick) {
    Vector<T> picked = a[0];
    Mask<T> nans = hn::FirstN(Tag<T>{}, 0);
    // Min and Max may drop a NaN, so those are noted apart.
    const auto noted = [&](int row) HWY_ATTR {
      const Vector<T> x = a[row];
      if constexpr (std::is_floating_point_v<T>) nans = hn::Or(nans, hn::IsNaN(x));
      return x;
    };
    int row = 0;
#pragma GCC unroll 1
    for (; row < (a.count & 3); ++row) picked = pick(picked, noted(row));
#pragma GCC unroll 1
    for (; row < a.count; row += 4) {
      picked = pick(picked, pick(pick(noted(row), noted(row + 1)), pick(noted(row + 2), noted(row + 3))));
    }
    return hn::Or(picked, hn::VecFromMask(Tag<T>{}, nans));  // A mask's set bits are a NaN.
  }

  template <typename In>
  static HWY_INLINE State fold(const FoldJob& job, Rows<T, In> a, Rows<T, In> /*b*/) {
    const Vector<T> reversal = with_bits<T>(job.reversal);
    const auto least = [](auto x, auto y) HWY_ATTR { return hn::Min(x, y); };
    const auto greatest = [](auto x, auto y) HWY_ATTR { return hn::Max(x, y); };
    if constexpr (std::is_same_v<In, std::int64_t>) {
      // These may be u64, which compare only once reversed.
      return {hn::Xor(reversal, pick_among(a, [=](auto x, auto y) HWY_ATTR {
                        return hn::IfThenElse(hn::Gt(hn::Xor(x, reversal), hn::Xor(y, reversal)), x, y);
                      }))};
    } else {
      return {hn::Xor(reversal, job.reversal != 0 ? pick_among(a, least) : pick_among(a, greatest))};
    }
  }

  static HWY_INLINE State merge(State a, State b) {
    Mask<T> first_wins = hn::Gt(a.part[0], b.part[0]);
    if constexpr (std::is_floating_point_v<T>) first_wins = hn::Or(first_wins, hn::IsNaN(a.part[0]));
    return {hn::IfThenElse(first_wins, a.part[0], b.part[0])};
  }

  /// A repeated value changes nothing.
  static HWY_INLINE State keep(Mask<T> /*kept*/, State state) { return state; }
};

/// Its merge is the same for every type, so that indices have 64 bits.
struct Index {
  using State = States<std::int64_t, 2>;

  template <typename T, typename Key = hwy::MakeSigned<T>>
  static HWY_INLINE Vector<Key> key_of(Vector<T> value) {
    if constexpr (std::is_floating_point_v<T>) {
      // Sign and magnitude become two's complement, in which the zeros are equal. NaN goes above them all.
      constexpr Tag<Key> keys;
      const Vector<Key> sign = hn::BroadcastSignBit(hn::BitCast(keys, value));
      const Vector<Key> key = hn::Sub(hn::Xor(hn::BitCast(keys, hn::Abs(value)), sign), sign);
      return hn::IfThenElse(hn::RebindMask(keys, hn::IsNaN(value)), splat(std::numeric_limits<Key>::max()),
                            key);
    } else {
      return value;
    }
  }

  /// The inverse of key_of. The least key gives a NaN.
  template <typename T, typename Key = hwy::MakeSigned<T>>
  static T value_of(std::int64_t key) {
    if constexpr (std::is_floating_point_v<T>) {
      constexpr std::int64_t greatest = std::numeric_limits<Key>::max();
      const T magnitude = std::bit_cast<T>(static_cast<Key>(key >= 0 ? key : -HWY_MAX(key, -greatest)));
      return key >= 0 ? magnitude : -magnitude;
    } else {
      return key;
    }
  }

  /// In each lane, the first row that holds `wanted`, which one does.
  template <typename T, typename Key = hwy::MakeSigned<T>>
  static HWY_INLINE Vector<Key> first_row(Rows<T> a, Vector<T> wanted) {
    constexpr Tag<Key> keys;
    Vector<Key> first = hn::Zero(keys);
    Mask<Key> missing = hn::Eq(first, first);
#pragma GCC unroll 2
    for (int row = 0; row < a.count - 1; ++row) {
      Mask<T> found = hn::Eq(a[row], wanted);
      // Only a lane that wants a NaN holds any.
      if constexpr (std::is_floating_point_v<T>) found = hn::Or(found, hn::IsNaN(a[row]));
      missing = hn::AndNot(hn::RebindMask(keys, found), missing);
      first = hn::Sub(first, hn::VecFromMask(keys, missing));
    }
    return first;
  }

  static HWY_INLINE State merge(State a, State b) {
    const auto tie_to_first = hn::And(hn::Eq(a.part[0], b.part[0]), hn::Lt(a.part[1], b.part[1]));
    const auto first_wins = hn::Or(hn::Gt(a.part[0], b.part[0]), tie_to_first);
    return {
        {hn::IfThenElse(first_wins, a.part[0], b.part[0]), hn::IfThenElse(first_wins, a.part[1], b.part[1])}};
  }
};

/// The mean is kept as one of the values and the distance from it. Differences between means then keep their
/// digits, however far the values lie from zero.
template <typename T>
struct Variance {
  using State = States<T, 4>;
  static constexpr int value_parts = 1;

  static HWY_INLINE State fold(const FoldJob& /*job*/, Rows<T> a, Rows<T> /*b*/) {
    const Vector<T> pivot = a[0];
    const States<T, 2> sums = add_rows<T, 2>(a.count, [&](int row) HWY_ATTR {
      const Vector<T> distance = hn::Sub(a[row], pivot);
      return States<T, 2>{{distance, hn::Mul(distance, distance)}};
    });
    const auto count = static_cast<T>(a.count);
    const Vector<T> mean = hn::Mul(sums.part[0], splat(1 / count));
    // Squares that overflow leave infinity, and an infinite value leaves NaN.
    const Vector<T> excess = hn::Min(hn::Mul(sums.part[0], mean), splat(std::numeric_limits<T>::max()));
    return {{splat(count), pivot, mean, hn::Add(hn::Sub(sums.part[1], excess), hn::Sub(mean, mean))}};
  }

  /// Chan's update.
  static HWY_INLINE State merge(State a, State b) {
    const Vector<T> count = hn::Add(a.part[0], b.part[0]);
    const Vector<T> gap = hn::Add(hn::Sub(b.part[1], a.part[1]), hn::Sub(b.part[2], a.part[2]));
    const Vector<T> shift = hn::Mul(gap, hn::Div(b.part[0], hn::Max(count, splat<T>(1))));
    const Vector<T> between = hn::Mul(hn::Mul(shift, a.part[0]), gap);
    return {{count, a.part[1], hn::Add(a.part[2], shift), hn::Add(hn::Add(a.part[3], b.part[3]), between)}};
  }

  static HWY_INLINE State keep(Mask<T> kept, State state) {
    return {{hn::IfThenElseZero(kept, state.part[0]), state.part[1], state.part[2],
             hn::IfThenElseZero(kept, state.part[3])}};
  }
};

/// Scaling by powers of two is exact, and keeps the squares from overflowing or vanishing.
template <typename T>
struct Norm {
  using State = States<T, 2>;
  static constexpr int value_parts = 1;
  static constexpr T least_scale = std::numeric_limits<T>::min();

  /// Of a power of two, by negating its exponent.
  static HWY_INLINE Vector<T> reciprocal(Vector<T> scale) {
    constexpr Tag<hwy::MakeSigned<T>> bits;
    const auto one = hn::BitCast(bits, splat<T>(1));
    return hn::BitCast(Tag<T>{}, hn::Sub(hn::Add(one, one), hn::BitCast(bits, scale)));
  }

  static HWY_INLINE State fold(const FoldJob& /*job*/, Rows<T> a, Rows<T> /*b*/) {
    const Vector<T> exponent = splat(std::numeric_limits<T>::infinity());
    Vector<T> scale = splat(least_scale);
#pragma GCC unroll 2
    for (int row = 0; row < a.count; ++row) scale = hn::Max(scale, hn::And(a[row], exponent));
    scale = hn::Min(scale, splat(1 / least_scale));
    const Vector<T> factor = reciprocal(scale);
    const States<T, 1> squares = add_rows<T, 1>(a.count, [&](int row) HWY_ATTR {
      const Vector<T> scaled = hn::Mul(a[row], factor);
      return States<T, 1>{hn::Mul(scaled, scaled)};
    });
    return {{scale, squares.part[0]}};
  }

  static HWY_INLINE State merge(State a, State b) {
    const Vector<T> scale = hn::Max(a.part[0], b.part[0]);
    const auto rescaled = [factor = reciprocal(scale)](State state) HWY_ATTR {
      const Vector<T> ratio = hn::Mul(state.part[0], factor);
      return hn::Mul(state.part[1], hn::Mul(ratio, ratio));
    };
    return {{scale, hn::Add(rescaled(a), rescaled(b))}};
  }

  static HWY_INLINE State keep(Mask<T> kept, State state) {
    return {{state.part[0], hn::IfThenElseZero(kept, state.part[1])}};
  }
};

}  // namespace troika::kernels::folding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
