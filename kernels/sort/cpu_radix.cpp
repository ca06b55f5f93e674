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
#include <optional>
#include <utility>
#include <vector>

namespace troika::kernels::sorting {
namespace {

/// The most that is sorted in the cache, which holds it twice, and what a split aims at.
constexpr std::size_t cached_bytes = 448 << 10;
constexpr std::size_t bucket_bytes = 256 << 10;
/// The lines that a split is filling must stay in the cache.
constexpr int most_split_bits = 11;
constexpr int most_float_split_bits = 14;
/// A bucket is sorted by more bytes until fewer of its keys than this are likely to tie.
constexpr double rare_ties = 1.0 / 32;

/// The pieces of a large range that threads share.
class Chunks {
 public:
  explicit Chunks(std::size_t keys, std::size_t least = 0)
      : keys_{keys},
        count_{std::clamp<std::size_t>(keys / std::max(least, least_keys), 1,
                                       4 * tbb::this_task_arena::max_concurrency())} {}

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
  return range.count * (loops.key_bytes() + loops.value_bytes()) <= cached_bytes;
}

void bring_home(const Loops& loops, const Range& range) {
  const auto bring = [&](const char* now, char* home, std::size_t bytes) {
    if (now == home || bytes == 0) return;
    if (fits_cache(loops, range)) return static_cast<void>(std::memcpy(home, now, range.count * bytes));
    Chunks{range.count}.for_each([&](std::size_t /*chunk*/, std::size_t first, std::size_t count) {
      std::memcpy(home + first * bytes, now + first * bytes, count * bytes);
    });
  };
  bring(range.now.keys, range.home.keys, loops.key_bytes());
  bring(range.now.values, range.home.values, loops.value_bytes());
}

/// For a range beyond the cache only the highest varying bit counts, which a sample may show.
Survey survey(const Loops& loops, const Range& range) {
  if (fits_cache(loops, range)) return loops.survey(range.now.keys, range.count);
  Survey whole = loops.survey(range.now.keys, 1024);
  if (whole.varying() >> (8 * loops.key_bytes() - 1) != 0) return whole;
  const Chunks chunks{range.count};
  std::vector<Survey> parts(chunks.count());
  chunks.for_each([&](std::size_t chunk, std::size_t first, std::size_t count) {
    parts[chunk] = loops.survey(loops.after(range.now, first).keys, count);
  });
  for (const Survey& part : parts) whole = {whole.in_some | part.in_some, whole.in_all & part.in_all};
  return whole;
}

/// Brings the range home, sorted by its highest bytes. Returns the lowest bit of those.
int sort_by_highest_bytes(const Loops& loops, Range range, std::uint64_t varying) {
  struct Pass {
    Digit digit;
    std::array<std::size_t, 256> bins;
  };
  // Making the bins only as they are needed matters to short rows.
  std::array<std::optional<Pass>, sizeof(varying)> passes;
  int lowest = 8 * static_cast<int>(loops.key_bytes());
  const auto count = static_cast<double>(range.count);
  for (double ties = count; lowest > 0 && ties > rare_ties;) {
    lowest -= 8;
    if ((varying >> lowest & 0xFF) == 0) continue;
    auto& [digit, bins] = passes[lowest / 8].emplace();
    digit = {lowest};
    loops.count_digits(range.now.keys, range.count, digit, bins.data());
    std::size_t squares = 0;
    for (std::size_t bin = 0, position = 0; bin < bins.size(); ++bin) {
      const std::size_t in_bin = std::exchange(bins[bin], position);
      position += in_bin;
      squares += in_bin * in_bin;
    }
    // The chance that two keys agree in this byte.
    ties *= static_cast<double>(squares - range.count) / (count * count);
  }
  for (std::optional<Pass>& pass : passes) {
    if (!pass) continue;
    const Items target = other_side(range);
    loops.scatter(range.now, target, range.count, pass->digit, pass->bins.data());
    range.now = target;
  }
  bring_home(loops, range);
  return lowest;
}

void sort_in_cache(const Loops& loops, Range range, std::uint64_t varying) {
  const int lowest = sort_by_highest_bytes(loops, range, varying);
  range.now = range.home;
  if ((varying & ((std::uint64_t{1} << lowest) - 1)) == 0) return;
  loops.for_each_tie(range.now.keys, range.count, lowest, [&](std::size_t first, std::size_t count) {
    sort_range(loops, part_of(loops, range, first, count));
  });
}

/// The highest varying bits, and enough of them for buckets that fit in the cache.
Digit split_digit(const Loops& loops, const Range& range, std::uint64_t varying) {
  const std::size_t buckets = range.count * (loops.key_bytes() + loops.value_bytes()) / bucket_bytes;
  const auto top = static_cast<int>(std::bit_width(varying));
  int bits = std::clamp(static_cast<int>(std::bit_width(buckets - 1)), 8, most_split_bits);
  // Most floats have one of a few exponents, so those bits fill few bins.
  const int exponent_bits = loops.has_floats() ? top - (loops.key_bytes() == 4 ? 23 : 52) : 0;
  if (exponent_bits > 2) bits = std::min(bits + exponent_bits - 2, most_float_split_bits);
  return {std::max(top - bits, 0), bits};
}

void split(const Loops& loops, Range range, std::uint64_t varying) {
  const Digit digit = split_digit(loops, range, varying);
  const std::size_t bins = std::size_t{1} << digit.bits;
  const Chunks chunks{range.count, 16 * bins};
  std::vector<std::size_t> positions(chunks.count() * bins);
  chunks.for_each([&](std::size_t chunk, std::size_t first, std::size_t count) {
    loops.count_digits(loops.after(range.now, first).keys, count, digit, &positions[chunk * bins]);
  });

  std::vector<std::size_t> starts(bins + 1);
  for (std::size_t bin = 0, position = 0; bin < bins; starts[++bin] = position) {
    for (std::size_t chunk = 0; chunk < chunks.count(); ++chunk) {
      position += std::exchange(positions[chunk * bins + bin], position);
    }
  }
  const Items target = other_side(range);
  chunks.for_each([&](std::size_t chunk, std::size_t first, std::size_t count) {
    loops.scatter(loops.after(range.now, first), target, count, digit, &positions[chunk * bins]);
  });

  range.now = target;
  if (digit.shift == 0) return bring_home(loops, range);
  tbb::parallel_for(std::size_t{0}, bins, [&](std::size_t bin) {
    sort_range(loops, part_of(loops, range, starts[bin], starts[bin + 1] - starts[bin]));
  });
}

}  // namespace

void sort_range(const Loops& loops, const Range& range) {
  if (range.count == 0) return;
  if (range.count * loops.key_bytes() <= few_bytes) return loops.sort_few(range.now, range.home, range.count);
  const std::uint64_t varying = survey(loops, range).varying();
  if (varying == 0) return bring_home(loops, range);
  (fits_cache(loops, range) ? sort_in_cache : split)(loops, range, varying);
}

}  // namespace troika::kernels::sorting
