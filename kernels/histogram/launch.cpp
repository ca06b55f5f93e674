// Every backend takes the same job. They differ in the kernel, and in how many blocks share the input.
#include <fmt/format.h>

#include <algorithm>

#include "embedded/histogram/kernels.cu.hpp"
#include "embedded/histogram/pieces_gpu.cl.hpp"
#include "embedded/histogram/runs_cpu.cl.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/histogram/job.h"
#include "kernels/histogram/problem.hpp"
#include "kernels/walk/plan.hpp"

namespace troika::kernels {
namespace {

/// Copies are made while the slots stay this small: several blocks' share of a GPU's shared memory, or a
/// CPU's first-level cache.
constexpr std::int64_t copied_words = 8192;
/// About what a CPU's second-level cache holds.
constexpr std::int64_t most_words = 1 << 18;
constexpr int gpu_copy_bits = 5;
constexpr std::int64_t blocks_per_unit = 4;
/// A block counts enough to pay for clearing and adding its slots, and too few to overflow one.
constexpr std::int64_t least_values_per_word = 4;
constexpr std::int64_t most_block_values = std::int64_t{1} << 31;

Kernel kernel_for(const Device& device, Type arithmetic, bool counts_bytes) {
  const std::string_view name = counts_bytes ? "histogram_bytes" : "histogram_values";
  if (device.backend() == Backend::cpu) return cpu_histogram_kernel(device, arithmetic);
  if (device.backend() == Backend::cuda) {
    return cuda_kernel(device, embedded::histogram_kernels_cu,
                       fmt::format("{}_{}", name, name_of(arithmetic)));
  }
  if (device.info().kind == DeviceKind::gpu)
    return opencl_walker(device, embedded::histogram_pieces_gpu_cl, name, arithmetic);
  return opencl_walker(device, embedded::histogram_runs_cpu_cl, "histogram_runs", arithmetic);
}

void choose_slots(HistogramJob& job, const DeviceInfo& device, const KernelInfo& kernel) {
  const auto room = std::min<std::int64_t>(
      static_cast<std::int64_t>((device.max_shared_bytes - kernel.static_shared_bytes) /
                                sizeof(std::uint32_t)),
      most_words);
  job.slots = job.counts_bytes != 0 ? byte_values : job.bins <= room ? job.bins : 0;
  job.copy_bits = device.kind == DeviceKind::gpu ? gpu_copy_bits : byte_copy_bits;
  while (job.copy_bits > 0 && job.slots << job.copy_bits > std::min(room, copied_words)) --job.copy_bits;
}

}  // namespace

void launch_histogram(const Queue& queue, const Array& input, const Array& edges, const Array& counts) {
  const DeviceInfo& device = queue.device().info();
  HistogramJob job{.walk = plan_walk({&input}, device, edges.type()),
                   .edges = edges.offset(),
                   .counts = counts.offset(),
                   .bins = static_cast<std::int32_t>(counts.size()),
                   .slots = 0,
                   .copy_bits = 0,
                   .counts_bytes = 0};
  job.counts_bytes = job.walk.views[0].step == 1 && job.walk.columns == input.size();
  const Kernel kernel = kernel_for(queue.device(), edges.type(), job.counts_bytes != 0);
  choose_slots(job, device, kernel.info());

  const std::int64_t words = job.slots << job.copy_bits;
  Launch launch = launch_for(job.walk, kernel);
  const std::int64_t worthwhile = std::min(
      {launch.grid.x, blocks_per_unit * device.units, input.size() / (least_values_per_word * words + 1)});
  launch.grid = {
      std::max(worthwhile, divide_up(job.walk.segments * job.walk.segment_length, most_block_values))};
  launch.shared_bytes = words * sizeof(std::uint32_t);
  queue.launch(kernel, launch, job, input.buffer(), edges.buffer(), counts.buffer());
}

}  // namespace troika::kernels
