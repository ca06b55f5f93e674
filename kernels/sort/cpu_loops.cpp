#include "kernels/sort/cpu_loops.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "kernels/sort/order.h"

namespace troika::kernels::sorting {
namespace {

template <typename Key>
Key key_at(const char* keys, std::size_t index) {
  Key key = 0;
  std::memcpy(&key, keys + index * sizeof(Key), sizeof(Key));
  return key;
}

/// Calls `loop` with a function from an index to the key there, in the form that Digit names.
template <typename Key, typename Loop>
auto with_words(const char* keys, Order order, const Loop& loop) {
  if (!order.is_float) return loop([keys](std::size_t i) { return key_at<Key>(keys, i); });
  return loop([keys, flip = static_cast<Key>(order.flip)](std::size_t i) {
    return ordered(key_at<Key>(keys, i), flip, true);
  });
}

/// The same for a digit. One that is a byte in memory costs a load and nothing else.
template <typename Key, typename Loop>
void with_digits(const char* keys, Digit digit, const Loop& loop) {
  static_assert(std::endian::native == std::endian::little);
  if (!digit.order.is_float && digit.bits == 8 && digit.shift % 8 == 0) {
    const auto* bytes = reinterpret_cast<const unsigned char*>(keys) + digit.shift / 8;
    return loop([bytes](std::size_t i) { return bytes[i * sizeof(Key)]; });
  }
  with_words<Key>(keys, digit.order, [&](auto word_at) {
    loop([word_at, shift = digit.shift, mask = (Key{1} << digit.bits) - 1](std::size_t i) {
      return word_at(i) >> shift & mask;
    });
  });
}

template <typename Key>
Survey survey(const char* keys, std::size_t count, Order order) {
  return with_words<Key>(keys, order, [count](auto word_at) {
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
void count_digits(const char* keys, std::size_t count, Digit digit, std::size_t* bins) {
  with_digits<Key>(keys, digit, [=](auto digit_at) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) ++bins[digit_at(i)];
  });
}

template <typename Key, std::size_t value_bytes, bool is_cold, typename DigitAt>
void scatter_by(Items source, Items target, std::size_t count, std::size_t* positions, DigitAt digit_at) {
  constexpr std::size_t cache_line = 64;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t position = positions[digit_at(i)]++;
    char* key = target.keys + position * sizeof(Key);
    std::memcpy(key, source.keys + i * sizeof(Key), sizeof(Key));
    if constexpr (is_cold) __builtin_prefetch(key + cache_line, 1, 2);
    if constexpr (value_bytes != 0) {
      char* value = target.values + position * value_bytes;
      std::memcpy(value, source.values + i * value_bytes, value_bytes);
      if constexpr (is_cold) __builtin_prefetch(value + cache_line, 1, 2);
    }
  }
}

template <typename Key, std::size_t value_bytes>
void scatter(Items source, Items target, std::size_t count, Digit digit, std::size_t* positions,
             bool is_cold) {
  with_digits<Key>(source.keys, digit, [&](auto digit_at) {
    is_cold ? scatter_by<Key, value_bytes, true>(source, target, count, positions, digit_at)
            : scatter_by<Key, value_bytes, false>(source, target, count, positions, digit_at);
  });
}

template <typename Key>
std::size_t find_run(const char* keys, std::size_t first, std::size_t count, Order order, int shift,
                     std::size_t& end) {
  return with_words<Key>(keys, order, [&, apart = Key{1} << shift](auto word_at) {
    std::size_t next = first + 1;
    while (next < count && (word_at(next - 1) ^ word_at(next)) >= apart) ++next;
    if (next >= count) return count;
    const std::size_t start = next - 1;
    while (next < count && (word_at(next - 1) ^ word_at(next)) < apart) ++next;
    end = next;
    return start;
  });
}

/// A key's place is the number of those that go before it. Counting them has no branch to mispredict.
template <typename Key, std::size_t value_bytes>
void sort_few(Items source, Items target, std::size_t count, Order order) {
  std::array<Key, few_keys> keys;
  std::array<Key, few_keys> words;
  std::array<std::array<char, value_bytes>, few_keys> values;
  for (std::size_t i = 0; i < count; ++i) {
    keys[i] = key_at<Key>(source.keys, i);
    words[i] = ordered(keys[i], static_cast<Key>(order.flip), order.is_float);
    if constexpr (value_bytes != 0) std::memcpy(&values[i], source.values + i * value_bytes, value_bytes);
  }
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t place = 0;
    for (std::size_t other = 0; other < i; ++other) place += words[other] <= words[i];
    for (std::size_t other = i + 1; other < count; ++other) place += words[other] < words[i];
    std::memcpy(target.keys + place * sizeof(Key), &keys[i], sizeof(Key));
    if constexpr (value_bytes != 0) std::memcpy(target.values + place * value_bytes, &values[i], value_bytes);
  }
}

template <typename Key, std::size_t value_bytes>
constexpr Loops loops{sizeof(Key),
                      value_bytes,
                      survey<Key>,
                      count_digits<Key>,
                      scatter<Key, value_bytes>,
                      find_run<Key>,
                      sort_few<Key, value_bytes>};

template <typename Key>
constexpr std::array loops_by_value{loops<Key, 0>, loops<Key, 1>, loops<Key, 2>,
                                    loops<Key, 4>, loops<Key, 8>, loops<Key, 16>};

}  // namespace

Loops loops_for(int key_bytes, int value_bytes) {
  const auto index = std::bit_width(static_cast<unsigned>(value_bytes));
  return key_bytes == 4 ? loops_by_value<std::uint32_t>[index] : loops_by_value<std::uint64_t>[index];
}

}  // namespace troika::kernels::sorting
