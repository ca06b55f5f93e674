// Every backend takes the same job, so they differ only in the kernel.
#include "kernels/take/launch.hpp"

#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "embedded/take/pieces.cu.hpp"
#include "embedded/take/pieces_gpu.cl.hpp"
#include "embedded/take/runs_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/copy/launch.hpp"
#include "kernels/take/job.h"
#include "kernels/walk/elements.h"
#include "kernels/walk/plan.hpp"

namespace troika::kernels {
namespace {

using std::rint;

template <typename Part = int64_t, int parts = 1>
struct Taker {
#include "kernels/walk/arithmetic.h"
#include "kernels/walk/runs.h"
//
#include "kernels/take/indices.h"
#include "kernels/take/runs.h"

  static void run(const Block& block, const Walk& walk, const TakeJob& job, char* output, const char* input,
                  const char* indices) {
    take_runs(&walk, job, block.index.x, block.grid.x, output, input, indices);
  }
};

Kernel kernel_for(const Device& device) {
  if (device.backend() == Backend::cpu) return cpu_kernel(device, "take", Taker<>::run);
  if (device.backend() == Backend::cuda) return cuda_kernel(device, embedded::take_pieces_cu, "take");
  const bool is_gpu = device.info().kind == DeviceKind::gpu;
  return opencl_walker(device, is_gpu ? embedded::take_pieces_gpu_cl : embedded::take_runs_cpu_cl, "take",
                       Type::i64);
}

/// The same bytes, with each two neighbours along the last axis as one element, if they lie so.
std::optional<Array> paired(const Array& array) {
  const std::size_t bytes = 2 * size_of(array.type());
  std::vector<std::int64_t> extents{array.shape().begin(), array.shape().end()};
  std::vector<std::int64_t> strides{array.strides().begin(), array.strides().end()};
  if (bytes > 8 || array.buffer().alignment() < bytes || strides.back() != 1) return {};
  std::int64_t counts = extents.back() | array.offset();
  for (int axis = 0; axis < array.rank() - 1; ++axis) {
    counts |= strides[axis];
    strides[axis] /= 2;
  }
  if (counts % 2 != 0) return {};
  extents.back() /= 2;
  return Array{array.buffer(),
               bytes == 2   ? Type::u16
               : bytes == 4 ? Type::u32
                            : Type::u64,
               Shape{extents}, Strides{strides}, array.offset() / 2};
}

TakeJob job_for(Type type, const TakeOptions& options) {
  TakeJob job{};
  job.mode = options.mode == TakeMode::wrap   ? take_wraps
             : options.mode == TakeMode::clip ? take_clips
                                              : take_fills;
  const std::array<std::uint64_t, 2> parts = bits_of_parts(options.fill_value, type);
  const std::size_t part_bytes = size_of(real_type(type));
  for (std::size_t i = 0; i < sizeof job.fill / part_bytes; ++i) {
    job.fill[i * part_bytes / 8] |= parts[is_complex(type) ? i % 2 : 0] << i * part_bytes % 8 * 8;
  }
  return job;
}

/// Takes whole rows in fewer, wider elements.
void launch_widest(const Queue& queue, TakeJob job, const Array& input, const Array& indices,
                   const Array& output, int axis) {
  if (axis + 1 < input.rank()) {
    const std::optional<Array> wide_input = paired(input);
    const std::optional<Array> wide_output = paired(output);
    if (wide_input && wide_output) return launch_widest(queue, job, *wide_input, indices, *wide_output, axis);
  }
  job.length = input.shape()[axis];
  job.stride = job.length > 1 ? input.strides()[axis] * static_cast<std::int64_t>(size_of(input.type())) : 0;
  job.is_unsigned = indices.type() == Type::u64;

  // Along each of the output's axes, either the input or the indices move.
  std::vector<std::int64_t> of_input(output.rank());
  std::vector<std::int64_t> of_indices(output.rank());
  std::copy_n(input.strides().begin(), axis, of_input.begin());
  std::copy_backward(input.strides().begin() + axis + 1, input.strides().end(), of_input.end());
  std::ranges::copy(indices.strides(), of_indices.begin() + axis);
  const Array sources{input.buffer(), input.type(), output.shape(), Strides{of_input}, input.offset()};
  const Array places{indices.buffer(), indices.type(), output.shape(), Strides{of_indices}, indices.offset()};
  Walk walk = plan_walk({&output, &sources, &places}, queue.device().info(), Type::i64);
  walk.is_vector = 0;

  const Kernel kernel = kernel_for(queue.device());
  queue.launch(kernel, launch_for(walk, kernel), walk, job, output.buffer(), input.buffer(),
               indices.buffer());
}

}  // namespace

void launch_take(const Queue& queue, const Array& input, const Array& indices, const Array& output, int axis,
                 const TakeOptions& options) {
  launch_widest(queue, job_for(input.type(), options), input, indices, output, axis);
}

}  // namespace troika::kernels
