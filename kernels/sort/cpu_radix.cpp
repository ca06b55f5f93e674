// The CPU backend's radix sort. A range that exceeds the second-level cache is split by its highest varying
// bits, by all threads, into buckets that fit. One thread then sorts a bucket within its cache, a byte at a
// time from the lowest. So memory sees the keys about twice, and bytes that do not vary cost nothing.
//
// A bucket is sorted by only as many of its highest bytes as make ties rare, and each run of ties is then a
// small range of its own. That is why 64-bit keys take no more passes than 32-bit ones.
#include "kernels/sort/cpu_radix.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>
#include <vector>

namespace troika::kernels::sorting {
namespace {

/// The most that is sorted in the cache, which holds it twice, and what a split aims at.
constexpr std::size_t cached_bytes = 384 << 10;
constexpr std::size_t bucket_bytes = 128 << 10;
/// The lines that a split is filling must stay in the cache.
constexpr int most_split_bits = 11;
/// With this many more bits than number the keys, about one key in 32 has a tie.
constexpr int tie_bits = 5;

/// The pieces of a large range that threads share.
class Chunks {
 public:
  explicit Chunks(std::size_t keys)
      : keys_{keys},
        count_{std::clamp<std::size_t>(keys / least_keys, 1, 4 * tbb::this_task_arena::max_concurrency())} {}

  [[nodiscard]] std::size_t count() const { return count_; }

  /// Calls body(chunk, first, keys) for each.
  template <typename Body>
  void for_each(const Body& body) const {
    if (count_ == 1) return body(0, 0, keys_);
    tbb::parallel_for(std::size_t{0}, count_, [&](std::size_t chunk) {
      const std::size_t first = keys_ * chunk / count_;
      body(chunk, first, keys_ * (chunk + 1) / count_ - first);
    });
  }

 private:
  static constexpr std::size_t least_keys = 32768;

  std::size_t keys_;
  std::size_t count_;
};

Items other_side(const Range& range) { return range.now.keys == range.spare.keys ? range.home : range.spare; }

Range part_of(const Loops& loops, const Range& range, std::size_t first, std::size_t count) {
  return {loops.after(range.now, first), loops.after(range.home, first), loops.after(range.spare, first),
          count};
}

bool fits_cache(const Loops& loops, const Range& range) {
  return range.count * (loops.key_bytes + loops.value_bytes) <= cached_bytes;
}

void bring_home(const Loops& loops, const Range& range) {
  const auto bring = [&](const char* now, char* home, std::size_t bytes) {
    if (now == home || bytes == 0) return;
    if (fits_cache(loops, range)) return static_cast<void>(std::memcpy(home, now, range.count * bytes));
    Chunks{range.count}.for_each([&](std::size_t /*chunk*/, std::size_t first, std::size_t count) {
      std::memcpy(home + first * bytes, now + first * bytes, count * bytes);
    });
  };
  bring(range.now.keys, range.home.keys, loops.key_bytes);
  bring(range.now.values, range.home.values, loops.value_bytes);
}

/// For a range beyond the cache only the highest varying bit counts, which a sample may show.
Survey survey(const Loops& loops, Order order, const Range& range) {
  if (fits_cache(loops, range)) return loops.survey(range.now.keys, range.count, order);
  Survey whole = loops.survey(range.now.keys, 1024, order);
  if (whole.varying() >> (8 * loops.key_bytes - 1) != 0) return whole;
  const Chunks chunks{range.count};
  std::vector<Survey> parts(chunks.count());
  chunks.for_each([&](std::size_t chunk, std::size_t first, std::size_t count) {
    parts[chunk] = loops.survey(loops.after(range.now, first).keys, count, order);
  });
  for (const Survey& part : parts) whole = {whole.in_some | part.in_some, whole.in_all & part.in_all};
  return whole;
}

/// Floats of one sign, none of them a NaN, are in the order of their bits or the reverse. That is cheaper.
Order as_integers_if_possible(const Loops& loops, Order order, const Survey& bits) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * loops.key_bytes - 1);
  const std::uint64_t exponent = loops.key_bytes == 4 ? 0x7F800000 : 0x7FF0000000000000;
  if (!order.is_float || (bits.varying() & sign) != 0 || (bits.in_some & exponent) == exponent) return order;
  return {.flip = ((bits.in_all ^ order.flip) & sign) != 0 ? 2 * sign - 1 : 0};
}

/// The bin that comes at `rank` is rank ^ this.
std::size_t bin_flip(const Digit& digit) {
  return digit.order.is_float ? 0 : digit.order.flip >> digit.shift & ((std::size_t{1} << digit.bits) - 1);
}

void sort_in_cache(const Loops& loops, Order order, Range range, std::uint64_t varying) {
  int lowest = 8 * static_cast<int>(loops.key_bytes);
  const int enough_bits = static_cast<int>(std::bit_width(range.count - 1)) + tie_bits;
  do {
    lowest -= 8;
  } while (lowest > 0 && std::popcount(varying >> lowest) < enough_bits);

  bool is_cold = true;
  for (int shift = lowest; shift < 8 * static_cast<int>(loops.key_bytes); shift += 8) {
    if ((varying >> shift & 0xFF) == 0) continue;
    const Digit digit{order, shift};
    std::array<std::size_t, 256> bins{};
    loops.count_digits(range.now.keys, range.count, digit, bins.data());
    const std::size_t flip = bin_flip(digit);
    for (std::size_t rank = 0, position = 0; rank < bins.size(); ++rank) {
      position += std::exchange(bins[rank ^ flip], position);
    }
    const Items target = other_side(range);
    loops.scatter(range.now, target, range.count, digit, bins.data(), std::exchange(is_cold, false));
    range.now = target;
  }
  bring_home(loops, range);
  range.now = range.home;

  if ((varying & ((std::uint64_t{1} << lowest) - 1)) == 0) return;
  for (std::size_t end = 0;;) {
    const std::size_t first = loops.find_run(range.now.keys, end, range.count, order, lowest, end);
    if (first == range.count) return;
    sort_range(loops, order, part_of(loops, range, first, end - first));
  }
}

void split(const Loops& loops, Order order, Range range, std::uint64_t varying) {
  const std::size_t buckets = range.count * (loops.key_bytes + loops.value_bytes) / bucket_bytes;
  const int bits = std::clamp(static_cast<int>(std::bit_width(buckets - 1)), 8, most_split_bits);
  const Digit digit{order, std::max(static_cast<int>(std::bit_width(varying)) - bits, 0), bits};
  const std::size_t bins = std::size_t{1} << bits;
  const Chunks chunks{range.count};
  std::vector<std::size_t> positions(chunks.count() * bins);
  chunks.for_each([&](std::size_t chunk, std::size_t first, std::size_t count) {
    loops.count_digits(loops.after(range.now, first).keys, count, digit, &positions[chunk * bins]);
  });

  std::vector<std::size_t> starts(bins + 1);
  const std::size_t flip = bin_flip(digit);
  for (std::size_t rank = 0, position = 0; rank < bins; starts[++rank] = position) {
    for (std::size_t chunk = 0; chunk < chunks.count(); ++chunk) {
      position += std::exchange(positions[chunk * bins + (rank ^ flip)], position);
    }
  }
  const Items target = other_side(range);
  chunks.for_each([&](std::size_t chunk, std::size_t first, std::size_t count) {
    loops.scatter(loops.after(range.now, first), target, count, digit, &positions[chunk * bins], true);
  });

  range.now = target;
  if (digit.shift == 0) return bring_home(loops, range);
  tbb::parallel_for(std::size_t{0}, bins, [&](std::size_t rank) {
    sort_range(loops, order, part_of(loops, range, starts[rank], starts[rank + 1] - starts[rank]));
  });
}

}  // namespace

void sort_range(const Loops& loops, Order order, const Range& range) {
  if (range.count <= few_keys) return loops.sort_few(range.now, range.home, range.count, order);
  Survey bits = survey(loops, {}, range);
  order = as_integers_if_possible(loops, order, bits);
  if (order.is_float) bits = survey(loops, order, range);
  if (bits.varying() == 0) return bring_home(loops, range);
  (fits_cache(loops, range) ? sort_in_cache : split)(loops, order, range, bits.varying());
}

}  // namespace troika::kernels::sorting
