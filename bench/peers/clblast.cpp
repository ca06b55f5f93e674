#include <clblast.h>

#include <algorithm>

#include "bench/peer.hpp"
#include "troika/interop/opencl.hpp"

namespace troika::bench {
namespace {

template <typename T>
Call prepare_as(const Queue& queue, const Operands& operands) {
  constexpr auto layout = clblast::Layout::kRowMajor;
  const MatmulSizes size{operands};
  const auto on_a = size.a.is_transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo;
  const auto on_b = size.b.is_transposed ? clblast::Transpose::kYes : clblast::Transpose::kNo;
  cl_command_queue native = opencl_queue(queue);
  cl_mem a = opencl_memory(operands.inputs[0].buffer());
  cl_mem b = opencl_memory(operands.inputs[1].buffer());
  cl_mem c = opencl_memory(operands.output.buffer());

  if (size.batch > 1) {
    return [=]() mutable {
      const auto status = clblast::GemmStridedBatched<T>(
          layout, on_a, on_b, size.m, size.n, size.k, 1, a, 0, size.a.pitch, size.a.size, b, 0, size.b.pitch,
          size.b.size, 0, c, 0, size.c.pitch, size.c.size, size.batch, &native);
      require_success(static_cast<int>(status), "clblast::GemmStridedBatched");
    };
  }

  std::size_t bytes = 0;
  const auto sized =
      clblast::GemmTempBufferSize<T>(layout, on_a, on_b, size.m, size.n, size.k, 0, size.a.pitch, 0,
                                     size.b.pitch, 0, size.c.pitch, &native, bytes);
  require_success(static_cast<int>(sized), "clblast::GemmTempBufferSize");
  const Buffer workspace{queue.device(), std::max<std::size_t>(bytes, 1)};

  return [=]() mutable {
    const auto status =
        clblast::Gemm<T>(layout, on_a, on_b, size.m, size.n, size.k, 1, a, 0, size.a.pitch, b, 0,
                         size.b.pitch, 0, c, 0, size.c.pitch, &native, nullptr, opencl_memory(workspace));
    require_success(static_cast<int>(status), "clblast::Gemm");
  };
}

Call prepare(const Queue& queue, const Operands& operands) {
  return operands.output.type() == Type::f64 ? prepare_as<double>(queue, operands)
                                             : prepare_as<float>(queue, operands);
}

const Registration registration{Peer{"matmul", "clblast", Backend::opencl, prepare, nullptr, is_f32_or_f64}};

}  // namespace
}  // namespace troika::bench
