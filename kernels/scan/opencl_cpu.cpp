#include <algorithm>

#include "embedded/scan/chunks_cpu.cl.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/scan/cpu_plan.hpp"

namespace troika::kernels {

void scan_opencl_cpu(const Queue& queue, const ScanProblem& problem) {
  const DeviceInfo& device = queue.device().info();
  const auto word_bytes = static_cast<std::int64_t>(size_of(problem.arithmetic));
  const Kernel kernel = opencl_kernel(queue.device(), embedded::scan_chunks_cpu_cl, "scan_chunks",
                                      {{"WORD_BYTES", word_bytes},
                                       {"IS_INTEGER", is_integer(problem.arithmetic)},
                                       {"LANES", std::clamp(device.warp_width, 4, 16) * 4 / word_bytes}});
  scanning::CpuPlan plan = scanning::plan_for_cpu(device, problem);
  scanning::for_each_pass(queue, problem, plan.job.scan, [&](const Buffer& carries) {
    queue.launch(kernel, plan.launch, plan.job, problem.input.buffer(), problem.output.buffer(), carries);
  });
}

}  // namespace troika::kernels
