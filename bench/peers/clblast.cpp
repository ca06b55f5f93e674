#include <clblast.h>

#include <algorithm>

#include "bench/peer.hpp"
#include "troika/interop/opencl.hpp"

namespace troika::bench {
namespace {

Call prepare(const Queue& queue, const Operands& operands) {
  constexpr auto layout = clblast::Layout::kRowMajor;
  constexpr auto as_is = clblast::Transpose::kNo;
  const MatmulSizes size{operands};
  cl_command_queue native = opencl_queue(queue);

  std::size_t bytes = 0;
  const auto sized = clblast::GemmTempBufferSize<float>(layout, as_is, as_is, size.m, size.n, size.k, 0,
                                                        size.k, 0, size.n, 0, size.n, &native, bytes);
  require_success(static_cast<int>(sized), "clblast::GemmTempBufferSize");
  const Buffer workspace{queue.device(), std::max<std::size_t>(bytes, 1)};

  return [=, a = opencl_memory(operands.inputs[0].buffer()), b = opencl_memory(operands.inputs[1].buffer()),
          c = opencl_memory(operands.output.buffer())]() mutable {
    const auto status =
        clblast::Gemm<float>(layout, as_is, as_is, size.m, size.n, size.k, 1, a, 0, size.k, b, 0, size.n, 0,
                             c, 0, size.n, &native, nullptr, opencl_memory(workspace));
    require_success(static_cast<int>(status), "clblast::Gemm");
  };
}

const Registration registration{Peer{"matmul", "clblast", Backend::opencl, prepare}};

}  // namespace
}  // namespace troika::bench
