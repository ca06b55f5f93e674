// One thread chases pointers through buffers of growing size.
#include <fmt/core.h>

#include "model/probe/groups.hpp"
#include "model/probe/levels.hpp"

namespace troika::probing {
namespace {

constexpr std::size_t least_bytes = 4096;
constexpr std::size_t most_levels = 4;

/// Seconds for a load, in a cycle through the first `bytes` of `links`.
double chase(const Lab& lab, const std::string& name, const Buffer& links, std::size_t bytes) {
  constexpr std::size_t most_steps = std::size_t{1} << 26;
  constexpr std::size_t most_warming_steps = std::size_t{1} << 19;
  const Word line_words = lab.is_gpu() ? 32 : 16;
  const auto lines = static_cast<Word>(bytes / sizeof(Word) / line_words);

  Grid linking = lab.filling("probe_link");
  linking.block_threads =
      std::min<std::size_t>(linking.block_threads, least_bytes / sizeof(Word) / line_words);
  linking.blocks = lines / linking.block_threads;
  lab.run(linking, job_of(lines, line_words), lab.table(), links);

  const Grid alone{lab.kernel("probe_chase"), 1, 1};
  const Buffer position = lab.zeros(1);
  std::size_t steps = 0;
  const auto walk = [&](std::size_t count) {
    lab.run(alone, job_of(count), links, position);
    steps += count;
  };
  walk(std::min<std::size_t>(lines, most_warming_steps));
  const double seconds = lab.time_counted(most_steps, walk);

  Word line = 0;
  for (steps %= lines; steps > 0; --steps) line = PROBE_NEXT(line);
  lab.require(lab.download(position)[0] == line % lines * line_words, name);
  return seconds;
}

}  // namespace

void measure_latency(const Lab& lab) {
  const Buffer links{lab.device(), 2 * lab.large_words() * sizeof(Word)};
  std::vector<Latency> curve;
  for (std::size_t bytes = least_bytes; bytes <= links.size(); bytes *= 2) {
    const std::string name = fmt::format("latency.at.{}", bytes);
    curve.push_back({bytes, chase(lab, name, links, bytes)});
    lab.record(name, curve.back().seconds, "s");
  }

  const bool reaches_memory = links.size() >= 4 * lab.info().cache_bytes;
  const std::vector<Latency> caches = reaches_memory ? caches_of(curve) : plateaus_of(curve);
  for (std::size_t level = 0; level < most_levels; ++level) {
    const std::string name = fmt::format("latency.l{}", level + 1);
    if (level < caches.size()) {
      lab.record(name, caches[level].seconds, "s");
      lab.record(name + ".bytes", static_cast<double>(caches[level].bytes), "B");
    } else {
      lab.omit({name, name + ".bytes"}, "the latencies show no further plateau");
    }
  }
  if (!reaches_memory)
    return lab.omit({"latency.memory"}, "there is too little memory to get past the caches");
  lab.record("latency.memory", curve.back().seconds, "s");
}

}  // namespace troika::probing
