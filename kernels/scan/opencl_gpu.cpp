#include "embedded/scan/tiles_gpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/scan/gpu.hpp"

namespace troika::kernels {
namespace {

/// The tile of so many work-items fits in the 32 KiB of local memory that every device has.
constexpr int portable_thread_bits = 7;

}  // namespace

void scan_opencl_gpu(const Queue& queue, const ScanProblem& problem) {
  // OpenCL promises no progress to a work-group that another waits for. NVIDIA's GPUs do, from Volta on.
  const bool guarantees_progress = queue.device().info().compute_capability >= 70;
  const int thread_bits = guarantees_progress ? int{scan_thread_bits} : portable_thread_bits;
  const auto find = [&](std::string_view name) {
    return opencl_kernel(queue.device(), embedded::scan_tiles_gpu_cl, name,
                         {{"WORD_BYTES", static_cast<std::int64_t>(size_of(problem.arithmetic))},
                          {"IS_INTEGER", is_integer(problem.arithmetic)},
                          {"THREAD_BITS", thread_bits},
                          {"LOOKS_BACK", guarantees_progress}});
  };
  scanning::scan_in_tiles(queue, problem, {thread_bits, guarantees_progress, find});
}

}  // namespace troika::kernels
