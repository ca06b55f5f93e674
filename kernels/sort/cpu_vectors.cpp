#include "kernels/sort/cpu_vectors.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "kernels/common/highway.hpp"
#include "kernels/sort/order.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sort/cpu_vectors.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::sorting::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <typename Key>
constexpr Key sign = Key{1} << (8 * sizeof(Key) - 1);

template <typename Key>
Key load(const char* keys, std::size_t index) {
  Key key = 0;
  std::memcpy(&key, keys + index * sizeof(Key), sizeof(Key));
  return key;
}

/// Calls `loop` with a function from an index to the ordered form of the key there.
template <typename Key, typename Loop>
HWY_INLINE auto with_words(const char* keys, Order order, const Loop& loop) {
  const auto flip = static_cast<Key>(order.flip);
  if (order.is_float)
    return loop([=](std::size_t i) HWY_ATTR { return ordered(load<Key>(keys, i), flip, true); });
  return loop([=](std::size_t i) HWY_ATTR { return ordered(load<Key>(keys, i), flip, false); });
}

template <typename Key>
Survey survey(const char* keys, std::size_t count, Order order) {
  return with_words<Key>(keys, order, [=](auto word_at) HWY_ATTR {
    Key in_some = 0;
    Key in_all = ~Key{0};
    for (std::size_t i = 0; i < count; ++i) {
      in_some |= word_at(i);
      in_all &= word_at(i);
    }
    return Survey{in_some, in_all};
  });
}

template <typename Key>
void find_digits(const char* keys, std::size_t count, Order order, Digit digit, std::uint16_t* digits) {
  const auto shift = static_cast<Key>(digit.shift);
  const Key mask = (Key{1} << digit.bits) - 1;
  with_words<Key>(keys, order, [=](auto word_at) HWY_ATTR {
    for (std::size_t i = 0; i < count; ++i)
      digits[i] = static_cast<std::uint16_t>(word_at(i) >> shift & mask);
  });
}

template <typename Key>
void mark_ties(const char* keys, std::size_t count, Order order, int shift, std::uint8_t* marks) {
  const Key apart = Key{1} << shift;
  with_words<Key>(keys, order, [=](auto word_at) HWY_ATTR {
    for (std::size_t i = 0; i < count; ++i) marks[i] = (word_at(i) ^ word_at(i + 1)) < apart;
  });
}

/// A key's place is the number of keys that go before it. A vector of keys is held against each key in turn,
/// with no branch to mispredict.
template <typename Key>
void rank_few(const char* keys, std::size_t count, Order order, std::uint8_t* places) {
  using Word = std::make_signed_t<Key>;
  const hn::ScalableTag<Word> tag;
  const std::size_t lanes = hn::Lanes(tag);
  HWY_ALIGN Word words[few_bytes / sizeof(Word)];
  HWY_ALIGN Word ranks[few_bytes / sizeof(Word)];
  hn::Store(hn::Zero(tag), tag, words + (count - 1) / lanes * lanes);
  with_words<Key>(keys, order, [&](auto word_at) HWY_ATTR {
    for (std::size_t i = 0; i < count; ++i) words[i] = static_cast<Word>(word_at(i) ^ sign<Key>);
  });
  for (std::size_t first = 0; first < count; first += lanes) {
    const auto own = hn::Load(tag, words + first);
    const auto indices = hn::Iota(tag, static_cast<Word>(first));
    // A true lane is -1. The keys before this vector count unless they are greater.
    auto rank = hn::Set(tag, static_cast<Word>(first));
    std::size_t other = 0;
    for (; other < first; ++other) {
      rank = hn::Add(rank, hn::VecFromMask(tag, hn::Lt(own, hn::Set(tag, words[other]))));
    }
    for (; other < std::min(first + lanes, count); ++other) {
      const auto word = hn::Set(tag, words[other]);
      const auto is_earlier = hn::Lt(hn::Set(tag, static_cast<Word>(other)), indices);
      rank = hn::Sub(rank,
                     hn::VecFromMask(tag, hn::Or(hn::Lt(word, own), hn::And(hn::Eq(word, own), is_earlier))));
    }
    for (; other < count; ++other) {
      rank = hn::Sub(rank, hn::VecFromMask(tag, hn::Lt(hn::Set(tag, words[other]), own)));
    }
    hn::Store(rank, tag, ranks + first);
  }
  for (std::size_t i = 0; i < count; ++i) places[i] = static_cast<std::uint8_t>(ranks[i]);
}

template <typename Key>
constexpr VectorLoops loops{survey<Key>, find_digits<Key>, mark_ties<Key>, rank_few<Key>};

const VectorLoops* vector_loops(int key_bytes) {
  return key_bytes == 4 ? &loops<std::uint32_t> : &loops<std::uint64_t>;
}

}  // namespace
}  // namespace troika::kernels::sorting::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels::sorting {

HWY_EXPORT(vector_loops);

const VectorLoops& best_vector_loops(int key_bytes) { return *HWY_DYNAMIC_DISPATCH(vector_loops)(key_bytes); }

}  // namespace troika::kernels::sorting
#endif
