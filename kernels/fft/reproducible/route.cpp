// Cuts the stages of a reproducible transform into passes. Only Bluestein's padding changes any bit.
#include <algorithm>
#include <utility>
#include <vector>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/powers.hpp"
#include "kernels/common/version.hpp"
#include "kernels/fft/factors.hpp"
#include "kernels/fft/reproducible/passes.hpp"

namespace troika::kernels::fft_reproducible {
namespace {

using Factors = std::vector<std::int64_t>;

const Version& version_of(const DeviceInfo& device) {
  return *version_for(device, &on_gpu, &on_gpu, &on_cpu, &on_cpu);
}

/// The products of runs of a smooth length's stages, each as long as `most` allows.
Factors longest_runs(std::int64_t length, std::int64_t most) {
  Factors runs{1};
  for (const int prime : {2, 3, 5, 7}) {
    for (; length % prime == 0; length /= prime) {
      if (runs.back() * prime > most) runs.push_back(1);
      runs.back() *= prime;
    }
  }
  return runs;
}

/// As few runs as that, with the longest as short as can be.
Factors even_runs(std::int64_t length, std::int64_t most) {
  Factors runs = longest_runs(length, most);
  while (std::ranges::max(runs) > 7) {
    Factors shorter = longest_runs(length, std::ranges::max(runs) - 1);
    if (shorter.size() > runs.size()) break;
    runs = std::move(shorter);
  }
  return runs;
}

/// Adds the passes of a plain forward transform of route.points, in Stockham's order.
void add_transform(const FftTask& task, const Factors& factors, FftRoute& route) {
  std::int64_t done = 1;
  for (const std::int64_t factor : factors) {
    const std::int64_t columns = route.points / factor * task.lanes;
    route.passes.push_back({.type = task.type,
                            .length = factor,
                            .columns = columns,
                            .lanes = task.lanes,
                            .input = {.run = columns, .count = route.points},
                            .output = {.run = done * task.lanes, .count = route.points},
                            .done = done,
                            .unit = task.lanes,
                            .reproducible = true});
    done *= factor;
  }
}

void adopt(FftSide& end, FftSide side, bool chirped) {
  side.run = end.run;
  side.chirped = chirped;
  end = side;
}

}  // namespace

FftRoute route_of(const DeviceInfo& device, const FftTask& task, const FftRoom& room) {
  const bool is_padded = !is_smooth(task.length);
  FftPass whole = task;
  if (is_padded) whole.length = power_of_two_from(2 * task.length - 2);
  const Version& version = version_of(device);
  const bool is_whole = version.takes_whole(device, whole);
  if (is_whole && !is_padded) return {.passes = {task}, .points = task.length};

  const Factors factors =
      is_whole
          ? Factors{whole.length}
          : even_runs(whole.length, std::min(version.longest_factor(device, task.type), whole.length - 1));
  FftRoute route{.passes = {}, .points = whole.length};
  add_transform(task, factors, route);
  if (is_padded) {
    route.passes.back().filtered = true;
    add_transform(task, factors, route);
  }
  adopt(route.passes.front().input, task.input, is_padded);
  adopt(route.passes.back().output, task.output, is_padded);
  route.passes.back().scale = task.scale;

  if (task.output.form != FftForm::complex || task.output.count != route.points) {
    route.order = FftRoute::Order::chain;
    route.scratch_arrays = route.passes.size() > 2 ? 2 : 1;
  }
  const std::int64_t slab = route.scratch_arrays * route.points * task.lanes;
  const std::int64_t most = std::max<std::int64_t>((is_padded ? room.padded : room.plain) / slab, 1);
  for (FftPass& pass : route.passes) pass.slabs = divide_up(task.slabs, divide_up(task.slabs, most));
  return route;
}

FftLauncher prepare(const Device& device, const FftPass& pass) {
  return version_of(device.info()).prepare(device, pass);
}

std::uint64_t groups_of(std::int64_t length) {
  std::uint64_t groups = 0;
  unsigned shift = 0;
  for (const int radix : {8, 4, 2, 9, 3, 5, 7}) {
    for (; length % radix == 0; length /= radix, shift += 4)
      groups |= static_cast<std::uint64_t>(radix) << shift;
  }
  return groups;
}

}  // namespace troika::kernels::fft_reproducible
