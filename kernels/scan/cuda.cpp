#include <fmt/format.h>

#include "embedded/scan/tiles.cu.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/scan/gpu.hpp"

namespace troika::kernels {

void scan_cuda(const Queue& queue, const ScanProblem& problem) {
  const auto find = [&](std::string_view name) {
    return cuda_kernel(queue.device(), embedded::scan_tiles_cu,
                       fmt::format("{}_{}", name, name_of(problem.arithmetic)));
  };
  scanning::scan_in_tiles(queue, problem, {scan_thread_bits, true, find});
}

}  // namespace troika::kernels
