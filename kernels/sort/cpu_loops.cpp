#include "kernels/sort/cpu_loops.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace troika::kernels::sorting {
namespace {

constexpr std::size_t batch = 256;
constexpr std::size_t cache_line = 64;

/// A store that misses the cache holds up all later ones, so each bin's next line is fetched a few items
/// early.
template <std::size_t bytes>
void put(const char* source, std::size_t from, char* target, std::size_t to) {
  if constexpr (bytes != 0) {
    std::memcpy(target + to * bytes, source + from * bytes, bytes);
    __builtin_prefetch(target + (to + 3) * bytes);
  }
}

template <std::size_t key_bytes, std::size_t value_bytes>
void scatter_batch(Items source, Items target, std::size_t count, const std::uint16_t* digits,
                   std::size_t* positions) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t position = positions[digits[i]]++;
    put<key_bytes>(source.keys, i, target.keys, position);
    put<value_bytes>(source.values, i, target.values, position);
  }
}

template <std::size_t bytes, std::size_t most>
void permute_elements(const char* source, char* target, std::size_t count, const std::uint8_t* places) {
  if constexpr (bytes != 0) {
    std::array<char, bytes * most> saved;
    if (source == target) source = static_cast<const char*>(std::memcpy(saved.data(), source, count * bytes));
    for (std::size_t i = 0; i < count; ++i)
      std::memcpy(target + places[i] * bytes, source + i * bytes, bytes);
  }
}

template <std::size_t key_bytes, std::size_t value_bytes>
void permute(Items source, Items target, std::size_t count, const std::uint8_t* places) {
  permute_elements<key_bytes, few_bytes / key_bytes>(source.keys, target.keys, count, places);
  permute_elements<value_bytes, few_bytes / key_bytes>(source.values, target.values, count, places);
}

template <std::size_t key_bytes, std::size_t... value_bytes>
constexpr std::array movers_for{
    Loops::Movers{scatter_batch<key_bytes, value_bytes>, permute<key_bytes, value_bytes>}...};

constexpr std::array movers{movers_for<4, 0, 1, 2, 4, 8, 16>, movers_for<8, 0, 1, 2, 4, 8, 16>};

/// Keys are read in bursts, between which the hardware would not keep fetching.
void fetch_next_batch(const char* keys, std::size_t key_bytes) {
  for (std::size_t at = 0; at < batch * key_bytes; at += cache_line) {
    __builtin_prefetch(keys + 2 * batch * key_bytes + at, 0, 2);
  }
}

}  // namespace

Loops::Loops(int key_bytes, int value_bytes, Order order)
    : key_bytes_(key_bytes),
      value_bytes_(value_bytes),
      order_{order},
      vectors_{&best_vector_loops(key_bytes)},
      movers_{movers[key_bytes / 8][std::bit_width(value_bytes_)]} {}

void Loops::count_digits(const char* keys, std::size_t count, Digit digit, std::size_t* bins) const {
  alignas(cache_line) std::array<std::uint16_t, batch> digits;
  for (std::size_t first = 0; first < count; first += batch) {
    const std::size_t taken = std::min(batch, count - first);
    fetch_next_batch(keys + first * key_bytes_, key_bytes_);
    vectors_->find_digits(keys + first * key_bytes_, taken, order_, digit, digits.data());
#pragma GCC unroll 4
    for (std::size_t i = 0; i < taken; ++i) ++bins[digits[i]];
  }
}

void Loops::scatter(Items source, Items target, std::size_t count, Digit digit,
                    std::size_t* positions) const {
  alignas(cache_line) std::array<std::uint16_t, batch> digits;
  for (std::size_t first = 0; first < count; first += batch, source = after(source, batch)) {
    const std::size_t taken = std::min(batch, count - first);
    fetch_next_batch(source.keys, key_bytes_);
    vectors_->find_digits(source.keys, taken, order_, digit, digits.data());
    movers_.scatter(source, target, taken, digits.data(), positions);
  }
}

void Loops::sort_few(Items source, Items target, std::size_t count) const {
  std::array<std::uint8_t, few_bytes / 4> places;
  vectors_->rank_few(source.keys, count, order_, places.data());
  movers_.permute(source, target, count, places.data());
}

void Loops::for_each_tie(const char* keys, std::size_t count, int shift,
                         const std::function<void(std::size_t, std::size_t)>& visit) const {
  std::array<std::uint8_t, batch> marks;
  // The run that has been found so far, from its first key to its last.
  std::size_t start = 0;
  std::size_t last = 0;
  for (std::size_t first = 0; first + 1 < count; first += batch) {
    const std::size_t taken = std::min(batch, count - 1 - first);
    vectors_->mark_ties(keys + first * key_bytes_, taken, order_, shift, marks.data());
    for (std::size_t i = 0; i < taken; ++i) {
      const auto* mark = static_cast<const std::uint8_t*>(std::memchr(&marks[i], 1, taken - i));
      if (mark == nullptr) break;
      i = mark - marks.data();
      if (first + i != last) {
        if (last != start) visit(start, last + 1 - start);
        start = first + i;
      }
      last = first + i + 1;
    }
  }
  if (last != start) visit(start, last + 1 - start);
}

}  // namespace troika::kernels::sorting
