#include "kernels/histogram/edges.h"

#include <algorithm>
#include <vector>

#include "embedded/histogram/edges.cl.hpp"
#include "embedded/histogram/kernels.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/histogram/problem.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/reduce.hpp"

namespace troika::kernels {
namespace {

constexpr int gpu_block_edges = 64;
constexpr int cpu_block_edges = 16384;

void write_edges(const Block& block, const EdgesJob& job, const double* range, void* edges) {
  const std::int64_t first = block.index.x * block.size.x;
  for (std::int64_t index = first; index < std::min(first + block.size.x, job.bins + 1); ++index)
    write_edge(job, index, range, edges);
}

Kernel edges_kernel(const Device& device) {
  switch (device.backend()) {
    case Backend::cuda: return cuda_kernel(device, embedded::histogram_kernels_cu, "histogram_edges");
    case Backend::opencl: return opencl_kernel(device, embedded::histogram_edges_cl, "histogram_edges");
    default: return cpu_kernel(device, "histogram_edges", write_edges);
  }
}

/// The least and the greatest value, as two f64.
Array range_of(const Queue& queue, const Array& input) {
  const Array extremes = queue.scratch(input.type(), {2});
  reduce(queue, input, extremes.selected(0, 0), {.op = ReduceOp::min});
  reduce(queue, input, extremes.selected(0, 1), {.op = ReduceOp::max});
  Array range = queue.scratch(Type::f64, {2});
  copy(queue, extremes, range);
  return range;
}

/// For a device without f64.
Array edges_by_host(const Device& device, const EdgesJob& job) {
  const DefaultFloatModes modes;
  std::vector<float> edges(job.bins + 1);
  for (std::int64_t index = 0; index <= job.bins; ++index) write_edge(job, index, nullptr, edges.data());
  return {Buffer{device, edges}, Type::f32, {edges.size()}};
}

}  // namespace

Array equal_edges(const Queue& queue, const Array& input, std::int64_t bins, const HistogramOptions& options,
                  Type type, bool for_counting) {
  const Device& device = queue.device();
  const HistogramRange given = options.range.value_or(HistogramRange{});
  const EdgesJob job{.low = given.low,
                     .high = given.high,
                     .bins = bins,
                     .reads_range = !options.range && input.size() > 0,
                     .is_f64 = type == Type::f64,
                     .rounds_to_f32 = !is_integer(input.type()) && input.type() != Type::f64,
                     .rounds_to_integers = for_counting && is_integer(input.type()) && type == Type::f32};
  if (!device.info().has_f64) return edges_by_host(device, job);
  Array edges = queue.scratch(type, {bins + 1});
  const Array range = job.reads_range != 0 ? range_of(queue, input) : edges;
  const int block = device.backend() == Backend::cpu ? cpu_block_edges : gpu_block_edges;
  queue.launch(edges_kernel(device), {.grid = {divide_up(bins + 1, block)}, .block = {block}}, job,
               range.buffer(), edges.buffer());
  return edges;
}

}  // namespace troika::kernels
