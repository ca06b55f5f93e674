// The probes that step chains of arithmetic in registers.
#include <fmt/core.h>

#include "model/probe/groups.hpp"

namespace troika::probing {
namespace {

/// A chain counts up by 1 or 2 a step, and f32 holds it and a half exactly while it is below 2^23.
constexpr std::size_t most_rounds = ((std::size_t{1} << 22) - 256) / probe_steps;
constexpr double steps_a_round = probe_chains * probe_steps;

/// What a lane's chains add up to, after each has gone up by `rise`.
Word sum_of_chains(std::size_t lane, std::size_t rise) {
  Word sum = 0;
  for (int chain = 0; chain < probe_chains; ++chain) sum += PROBE_START(PROBE_WORD(lane), chain);
  return sum + static_cast<Word>(probe_chains * rise);
}

/// Steps a second over all lanes, with the kernel running on each of `others` too.
/// `expected(lane, steps)` is the sum for a lane of a block.
template <typename Expected>
double step_rate(const Lab& lab, std::string_view name, const Grid& grid, Type type, const Expected& expected,
                 std::size_t stride = 0, const std::vector<Queue>& others = {}) {
  const std::size_t block_lanes = grid.block_threads * lab.lanes(type);
  std::vector<Buffer> outs;
  while (outs.size() <= others.size()) outs.push_back(lab.zeros(grid.blocks * block_lanes));

  ProbeJob job{};
  const double seconds = lab.time_counted(most_rounds, [&](std::size_t rounds) {
    job = job_of(rounds, stride);
    lab.run(grid, job, lab.table(), outs.back());
    for (std::size_t i = 0; i < others.size(); ++i)
      others[i].launch(grid.kernel, grid.launch(), job, lab.table(), outs[i]);
    for (const Queue& other : others) other.finish();
  });
  for (const Buffer& out : outs) {
    const std::vector<Word> sums = lab.download(out);
    for (std::size_t i = 0; i < sums.size(); ++i)
      lab.require(sums[i] == expected(i % block_lanes, job.rounds * probe_steps), name);
  }
  return static_cast<double>(outs.size() * grid.blocks * block_lanes) * steps_a_round / seconds;
}

}  // namespace

void measure_rate(const Lab& lab) {
  for (const Type type : {Type::f32, Type::f64, Type::i32}) {
    const std::string name = fmt::format("rate.{}", name_of(type));
    if (type == Type::f64 && !lab.info().has_f64) {
      lab.omit({name}, "the device has no f64");
      continue;
    }
    const Grid grid = lab.filling(fmt::format("probe_{}", name_of(type)));
    lab.record(name, 2 * step_rate(lab, name, grid, type, sum_of_chains), "op/s");
  }
  // From any start, a round of reciprocal square roots brings a chain close to 1.
  const auto ones = [](std::size_t /*lane*/, std::size_t /*steps*/) { return Word{probe_chains}; };
  lab.record("rate.rsqrt", step_rate(lab, "rate.rsqrt", lab.filling("probe_rsqrt"), Type::f32, ones), "op/s");
}

void measure_divergence(const Lab& lab) {
  if (!lab.is_gpu())
    return lab.omit({"divergence.none", "divergence.split"}, "a CPU's threads do not run in warps");
  const Grid grid = lab.filling("probe_branch");
  const auto measure = [&](const std::string& name, std::size_t run) {
    const auto expected = [&](std::size_t thread, std::size_t steps) {
      return sum_of_chains(thread, steps * (1 + thread / run % 2));
    };
    lab.record(name, 2 * step_rate(lab, name, grid, Type::f32, expected, run), "op/s");
  };
  measure("divergence.none", 128);  // No warp is wider.
  measure("divergence.split", 1);
}

void measure_concurrency(const Lab& lab) {
  Grid grid = lab.filling("probe_f32");
  grid.blocks = 1;
  std::vector<Queue> others;
  for (const std::size_t queues : {1, 4}) {
    while (others.size() + 1 < queues) others.emplace_back(lab.device());
    const std::string name = fmt::format("concurrency.{}", queues);
    lab.record(name, 2 * step_rate(lab, name, grid, Type::f32, sum_of_chains, 0, others), "op/s");
  }
}

}  // namespace troika::probing
