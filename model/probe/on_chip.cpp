// The probes that stay on the chip: reading a small table from each kind of memory, and atomic adds.
#include <algorithm>

#include "model/probe/groups.hpp"

namespace troika::probing {
namespace {

constexpr std::size_t most_rounds = std::size_t{1} << 24;
constexpr std::string_view no_shared_memory = "a CPU's shared memory is ordinary memory";

/// What a thread reads in a round: `count` places, `gap` apart, of `width` words each.
struct Reads {
  std::size_t stride = 1;  ///< From one thread's first place to the next one's.
  std::size_t gap = probe_side;
  std::size_t count = probe_reads;
  std::size_t width = 1;
  Word (*word_at)(std::size_t index) = [](std::size_t index) { return PROBE_WORD(index); };
};

constexpr std::size_t texel_words = 4;

/// The bits of a normal f32, which sampling leaves as they are.
Word texel_word(std::size_t index) { return PROBE_WORD(index) >> 3 | 1U << 29; }

Texture texture_of_words(const Lab& lab) {
  std::vector<Word> words(probe_table_words);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = texel_word(i);
  Texture texture{lab.device(), Type::f32, {words.size() / texel_words, texel_words}, {.has_channels = true}};
  lab.queue().copy(Buffer{lab.device(), words}, texture);
  return texture;
}

void measure_reads(const Lab& lab, const std::string& name, const std::string& kernel, const Reads& reads,
                   const Argument& table) {
  const Grid grid = lab.filling(kernel);
  const Buffer out = lab.zeros(grid.threads());
  ProbeJob job{};
  const double seconds = lab.time_counted(most_rounds, [&](std::size_t rounds) {
    job = job_of(rounds, reads.stride);
    lab.run(grid, job, table, out);
  });

  const std::vector<Word> sums = lab.download(out);
  const std::size_t words = reads.count * reads.width;
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const std::size_t first = i % grid.block_threads % probe_side * reads.stride;
    Word sum = 0;
    for (std::size_t k = 0; k < words; ++k)
      sum += reads.word_at((first + k / reads.width * reads.gap) * reads.width + k % reads.width);
    lab.require(sums[i] == sum * job.rounds, name);
  }
  lab.record(name, static_cast<double>(grid.threads() * words * sizeof(Word)) / seconds, "B/s");
}

/// Each thread adds to the word that is `stride` after its neighbour's.
void measure_adds(const Lab& lab, const std::string& name, const std::string& kernel, std::size_t stride) {
  const Grid grid = lab.filling(kernel);
  const Buffer out = lab.zeros(std::max<std::size_t>(grid.threads() * stride, 1));
  std::size_t adds = 0;
  const double seconds = lab.time_counted(most_rounds, [&](std::size_t rounds) {
    lab.run(grid, job_of(rounds, stride), lab.table(), out);
    adds += rounds;
  });

  std::vector<Word> expected(out.size() / sizeof(Word));
  for (std::size_t thread = 0; thread < grid.threads(); ++thread)
    expected[thread * stride] += static_cast<Word>(adds);
  lab.require(lab.download(out) == expected, name);
  lab.record(name, static_cast<double>(grid.threads()) / seconds, "op/s");
}

}  // namespace

void measure_onchip(const Lab& lab) {
  if (!lab.is_gpu()) {
    measure_reads(lab, "onchip.cache", "probe_cached", {.gap = 1, .count = probe_cached_words}, lab.table());
    return lab.omit({"onchip.shared", "onchip.constant.same", "onchip.constant.different", "onchip.texture"},
                    "a CPU reads every kind of memory through the same caches");
  }
  measure_reads(lab, "onchip.cache", "probe_cached", {}, lab.table());
  measure_reads(lab, "onchip.shared", "probe_shared", {.gap = 1}, lab.table());
  measure_reads(lab, "onchip.constant.same", "probe_constant", {.stride = 0}, lab.table());
  measure_reads(lab, "onchip.constant.different", "probe_constant", {}, lab.table());
  if (!lab.info().has_textures) return lab.omit({"onchip.texture"}, "the device has no images");
  measure_reads(lab, "onchip.texture", "probe_texture", {.width = texel_words, .word_at = texel_word},
                texture_of_words(lab));
}

void measure_banks(const Lab& lab) {
  if (!lab.is_gpu()) return lab.omit({"banks.32x33", "banks.32x32"}, no_shared_memory);
  measure_reads(lab, "banks.32x33", "probe_shared", {.stride = probe_side + 1, .gap = 1}, lab.table());
  measure_reads(lab, "banks.32x32", "probe_shared", {.stride = probe_side, .gap = 1}, lab.table());
}

void measure_atomics(const Lab& lab) {
  constexpr std::size_t line_pair_words = 32;  // Cores that write neighbouring lines still slow one another.
  measure_adds(lab, "atomics.spread", "probe_atomics", lab.is_gpu() ? 1 : line_pair_words);
  measure_adds(lab, "atomics.contended", "probe_atomics", 0);
  if (!lab.is_gpu()) return lab.omit({"atomics.shared"}, no_shared_memory);
  measure_adds(lab, "atomics.shared", "probe_shared_atomics", 1);
}

}  // namespace troika::probing
