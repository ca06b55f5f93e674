// The CPU backend's vector code for cpu_walk.h: the loops over groups and over states, in Highway.
#include <algorithm>

#include "kernels/common/highway.hpp"
#include "kernels/reduce/cpu_job.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reduce/cpu_folds.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reduce/cpu_bytes-inl.hpp"
#include "kernels/reduce/cpu_states-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::folding::HWY_NAMESPACE {
namespace {

/// States in memory, a plane for each part.
template <typename State, typename T = typename State::Lane>
struct Planes {
  T* first;
  int plane;

  Planes(const FoldJob& job, const char* states)
      : first{reinterpret_cast<T*>(const_cast<char*>(states))}, plane{job.plane_bytes / int{sizeof(T)}} {}

  [[nodiscard]] HWY_INLINE State load(int at) const {
    State state;
#pragma GCC unroll 4
    for (int i = 0; i < State::planes; ++i) state.part[i] = hn::LoadU(Tag<T>{}, first + i * plane + at);
    return state;
  }

  HWY_INLINE void store(State state, int at) const {
#pragma GCC unroll 4
    for (int i = 0; i < State::planes; ++i) hn::StoreU(state.part[i], Tag<T>{}, first + i * plane + at);
  }
};

/// Stores a vector of states, of which only the tile's lanes count.
template <typename Fold>
HWY_INLINE void store_lanes(const Planes<typename Fold::State>& planes, typename Fold::State state,
                            const Tile& tile, int group, int lane) {
  constexpr Tag<typename Fold::State::Lane> tag;
  if (tile.lanes < group_lanes) state = Fold::keep(hn::FirstN(tag, HWY_MAX(tile.lanes - lane, 0)), state);
  planes.store(state, group * group_lanes + lane);
}

// Tiles come by value, so that the compiler knows that no store changes them.
// NOLINTBEGIN(performance-unnecessary-value-param)
template <typename Fold, bool is_dot = false, typename In = typename Fold::State::Lane>
HWY_NOINLINE void fold_as(const FoldJob& job, Tile tile, char* states) {
  using T = typename Fold::State::Lane;
  const Planes<typename Fold::State> planes{job, states};
  for (int group = 0; group < tile.groups; ++group) {
    const char* const a = start_group(&tile.a, group);
    const char* const b = is_dot ? start_group(&tile.b, group) : a;
#pragma GCC unroll 1
    for (int lane = 0; lane < group_lanes; lane += lanes<T>) {
      const int offset = lane * Fold::value_parts * int{sizeof(In)};
      const auto state = Fold::fold(job, Rows<T, In>{a + offset, tile.a.row, tile.rows},
                                    Rows<T, In>{b + offset, tile.b.row, tile.rows});
      store_lanes<Fold>(planes, state, tile, group, lane);
    }
  }
}

template <typename Fold>
HWY_NOINLINE void fold_bytes_as(const FoldJob& job, Tile tile, char* states) {
  const Planes<typename Fold::State> planes{job, states};
  for (int group = 0; group < tile.groups; ++group) {
    const char* const a = start_group(&tile.a, group);
    ByteSummary summary;
    summarise(job, tile, a, job.fold == fold_dot ? start_group(&tile.b, group) : a, summary);
#pragma GCC unroll 1
    for (int lane = 0; lane < group_lanes; lane += lanes<typename Fold::State::Lane>) {
      store_lanes<Fold>(planes, from_summary<Fold>(job, summary, a, tile.rows, lane), tile, group, lane);
    }
  }
}

/// Stores the states of a group from each lane's key and row. Lanes that repeat a value give it a later
/// index, so they never win.
template <typename Key>
HWY_INLINE void store_indices(const FoldJob& job, const Tile& tile, int group, const Key* keys,
                              const Key* rows, char* states) {
  using Wide = std::int64_t;
  const Planes<Index::State> planes{job, states};
  const Vector<Wide> vector_step = splat(lanes<Wide> * job.lane.result);
  Vector<Wide> first = hn::Add(splat(tile.index + group * job.group.result),
                               product<Wide>(hn::Iota(Tag<Wide>{}, 0), splat(job.lane.result)));
#pragma GCC unroll 1
  for (int lane = 0; lane < group_lanes; lane += lanes<Wide>, first = hn::Add(first, vector_step)) {
    const Vector<Wide> index =
        hn::Add(first, product<Wide>(load_widened<Wide>(rows + lane), splat(tile.row_index)));
    planes.store({{load_widened<Wide>(keys + lane), index}}, group * group_lanes + lane);
  }
}

/// Whether every value, reversed, is less than the leader's. A NaN on either side is not.
template <typename T>
HWY_INLINE bool trails(const FoldJob& job, const Tile& tile) {
  const Vector<T> reversal = with_bits<T>(job.reversal);
  const Vector<T> leader = splat(Index::value_of<T>(tile.leader->key));
  Mask<T> less = hn::FirstN(Tag<T>{}, lanes<T>);
  for (int group = 0; group < tile.groups; ++group) {
    const char* from = start_group(&tile.a, group);
    for (int row = 0; row < tile.rows; ++row, from += tile.a.row) {
#pragma GCC unroll 4
      for (int lane = 0; lane < group_lanes; lane += lanes<T>) {
        const Vector<T> values = hn::LoadU(Tag<T>{}, reinterpret_cast<const T*>(from) + lane);
        less = hn::And(less, hn::Lt(hn::Xor(values, reversal), leader));
      }
    }
    if (!hn::AllTrue(Tag<T>{}, less)) return false;
  }
  return true;
}

template <typename T>
HWY_NOINLINE void fold_indices(const FoldJob& job, Tile tile, char* states) {
  if (tile.leader != nullptr && trails<T>(job, tile)) {
    for (int at = 0; at < tile.groups * group_lanes; at += lanes<std::int64_t>) {
      hn::StoreU(splat(std::numeric_limits<std::int64_t>::min()), Tag<std::int64_t>{},
                 reinterpret_cast<std::int64_t*>(states) + at);
    }
    return;
  }
  using Key = hwy::MakeSigned<T>;
  constexpr Tag<Key> tag;
  Vector<Key> top = splat(std::numeric_limits<Key>::min());
  for (int group = 0; group < tile.groups; ++group) {
    const char* const a = start_group(&tile.a, group);
    HWY_ALIGN Key keys[group_lanes];
    HWY_ALIGN Key rows[group_lanes];
#pragma GCC unroll 1
    for (int lane = 0; lane < group_lanes; lane += lanes<T>) {
      const Rows<T> values{a + lane * sizeof(T), tile.a.row, tile.rows};
      const Vector<T> greatest = Extreme<T>::fold(job, values, values).part[0];
      const Vector<Key> key = Index::key_of<T>(greatest);
      top = hn::Max(top, key);
      hn::Store(key, tag, keys + lane);
      hn::Store(Index::first_row(values, hn::Xor(greatest, with_bits<T>(job.reversal))), tag, rows + lane);
    }
    store_indices(job, tile, group, keys, rows, states);
  }
  if (tile.leader == nullptr) return;
  *tile.leader = {std::max<std::int64_t>(tile.leader->key, hn::GetLane(hn::MaxOfLanes(tag, top))), true};
}

HWY_NOINLINE void fold_byte_indices(const FoldJob& job, Tile tile, char* states) {
  for (int group = 0; group < tile.groups; ++group) {
    const char* const a = start_group(&tile.a, group);
    ByteSummary summary;
    summarise(job, tile, a, a, summary);
    store_indices(job, tile, group, summary.value, summary.row, states);
  }
}
// NOLINTEND(performance-unnecessary-value-param)

/// Merges `others` into `states`, or without them each state's neighbour into it.
template <typename Fold>
HWY_NOINLINE void merge_as(const FoldJob& job, char* states, const char* others, int count) {
  using State = typename Fold::State;
  using T = typename State::Lane;
  const Planes<State> planes{job, states};
  if (others == nullptr) {
    for (int at = 0; at < count; at += lanes<T>) {
      State even;
      State odd;
#pragma GCC unroll 4
      for (int i = 0; i < State::planes; ++i) {
        hn::LoadInterleaved2(Tag<T>{}, planes.first + i * planes.plane + 2 * at, even.part[i], odd.part[i]);
      }
      planes.store(Fold::merge(even, odd), at);
    }
    return;
  }
  const Planes<State> other_planes{job, others};
  for (int at = 0; at < count; at += lanes<T>) {
    const State old = planes.load(at);
    State merged = Fold::merge(old, other_planes.load(at));
    if (count - at < lanes<T>) {
      const Mask<T> inside = hn::FirstN(Tag<T>{}, count - at);
#pragma GCC unroll 4
      for (int i = 0; i < State::planes; ++i)
        merged.part[i] = hn::IfThenElse(inside, merged.part[i], old.part[i]);
    }
    planes.store(merged, at);
  }
}

template <typename T>
void fold_bytes_in(const FoldJob& job, const Tile& tile, char* states) {
  if constexpr (std::is_floating_point_v<T>) {
    if (job.fold == fold_variance) return fold_bytes_as<Variance<T>>(job, tile, states);
    if (job.fold == fold_norm) return fold_bytes_as<Norm<T>>(job, tile, states);
  }
  switch (job.fold) {
    case fold_sum: return fold_bytes_as<Sum<T>>(job, tile, states);
    case fold_dot: return fold_bytes_as<Dot<std::int64_t>>(job, tile, states);
    case fold_extreme: return fold_bytes_as<Extreme<float>>(job, tile, states);
    default: return fold_byte_indices(job, tile, states);
  }
}

/// The folds that widen in registers, as the plan lists them.
template <typename T, typename In>
void fold_narrow(const FoldJob& job, const Tile& tile, char* states) {
  if (job.fold == fold_sum) return fold_as<Sum<T>, false, In>(job, tile, states);
  if constexpr (std::is_floating_point_v<T>) {
    fold_as<Dot<T>, true, In>(job, tile, states);
  } else {
    fold_as<Extreme<T>, false, In>(job, tile, states);
  }
}

template <typename T>
void fold_in(const FoldJob& job, const Tile& tile, char* states) {
  switch (static_cast<Type>(job.widened_bytes == 0 ? job.input_type : job.lane_type)) {
    case Type::u8: return fold_bytes_in<T>(job, tile, states);
    case Type::f16: return fold_narrow<float, hwy::float16_t>(job, tile, states);
    case Type::bf16: return fold_narrow<float, hwy::bfloat16_t>(job, tile, states);
    case Type::i32: return fold_narrow<std::int64_t, std::int32_t>(job, tile, states);
    default: break;
  }
  if constexpr (std::is_floating_point_v<T>) {
    if (job.fold == fold_complex_sum) return fold_as<ComplexSum<T>>(job, tile, states);
    if (job.fold == fold_complex_dot) return fold_as<ComplexDot<T>, true>(job, tile, states);
    if (job.fold == fold_variance) return fold_as<Variance<T>>(job, tile, states);
    if (job.fold == fold_norm) return fold_as<Norm<T>>(job, tile, states);
  }
  switch (job.fold) {
    case fold_sum: return fold_as<Sum<T>>(job, tile, states);
    case fold_dot: return fold_as<Dot<T>, true>(job, tile, states);
    case fold_extreme: return fold_as<Extreme<T>>(job, tile, states);
    default: return fold_indices<T>(job, tile, states);
  }
}

template <typename T>
void merge_in(const FoldJob& job, char* states, const char* others, int count) {
  if (job.fold == fold_extreme) return merge_as<Extreme<T>>(job, states, others, count);
  if (job.fold == fold_index) return merge_as<Index>(job, states, others, count);
  if constexpr (std::is_floating_point_v<T>) {
    if (job.fold == fold_variance) return merge_as<Variance<T>>(job, states, others, count);
    if (job.fold == fold_norm) return merge_as<Norm<T>>(job, states, others, count);
    if (job.planes == 2) return merge_as<Additive<T, 2>>(job, states, others, count);
  }
  merge_as<Additive<T, 1>>(job, states, others, count);
}

/// Calls `body` with a value of the lanes' type.
template <typename Body>
HWY_INLINE void with_lane_type(const FoldJob& job, const Body& body) {
  switch (static_cast<Type>(job.lane_type)) {
    case Type::f32: return body(float{});
    case Type::f64: return body(double{});
    default: return body(std::int64_t{});
  }
}

void widen(const FoldJob& job, const Source& source, int groups, int rows, char* widened) {
  with_lane_type(job,
                 [&]<typename T>(T) { widen_to(job, source, groups, rows, reinterpret_cast<T*>(widened)); });
}

void fold(const FoldJob& job, const Tile& tile, char* states) {
  with_lane_type(job, [&]<typename T>(T) { fold_in<T>(job, tile, states); });
}

void merge(const FoldJob& job, char* states, const char* others, int count) {
  with_lane_type(job, [&]<typename T>(T) { merge_in<T>(job, states, others, count); });
}

}  // namespace
}  // namespace troika::kernels::folding::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels::folding {

HWY_EXPORT(widen);
HWY_EXPORT(fold);
HWY_EXPORT(merge);

void widen_groups(const FoldJob* job, const Source* source, int groups, int rows, char* widened) {
  HWY_DYNAMIC_DISPATCH(widen)(*job, *source, groups, rows, widened);
}

void fold_groups(const FoldJob* job, const Tile* tile, char* states) {
  HWY_DYNAMIC_DISPATCH(fold)(*job, *tile, states);
}

void merge_states(const FoldJob* job, char* states, const char* others, int count) {
  HWY_DYNAMIC_DISPATCH(merge)(*job, states, others, count);
}

void merge_neighbours(const FoldJob* job, char* states, int count) {
  HWY_DYNAMIC_DISPATCH(merge)(*job, states, nullptr, count);
}

}  // namespace troika::kernels::folding
#endif
