#include "backends/cpu/program.hpp"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

#include "core/fail.hpp"

namespace troika::backend::cpu {
namespace {

struct Callable final : Kernel {
  const CpuKernel::Function* function = nullptr;
};

class CpuProgram final : public Program {
 public:
  explicit CpuProgram(std::vector<CpuKernel> kernels) : kernels_{std::move(kernels)} {}

  [[nodiscard]] std::unique_ptr<Kernel> kernel(const std::string& name) const override {
    const auto found = std::ranges::find(kernels_, name, &CpuKernel::name);
    if (found == kernels_.end()) return nullptr;
    auto kernel = std::make_unique<Callable>();
    kernel->info.max_block_threads = INT32_MAX;
    kernel->parameters = found->parameters();
    kernel->function = &found->function();
    return kernel;
  }

 private:
  std::vector<CpuKernel> kernels_;
};

void run_blocks(const KernelCall& call, const tbb::blocked_range<std::int64_t>& range,
                SharedMemory& shared_memory) {
  const Launch& launch = call.launch;
  SharedMemory::Lease lease =
      launch.shared_bytes > 0 ? shared_memory.take(launch.shared_bytes) : SharedMemory::Lease{};
  Block block{.grid = launch.grid, .size = launch.block, .shared = {lease.memory.get(), launch.shared_bytes}};
  const std::int64_t row = range.begin() / launch.grid.x;
  block.index = {range.begin() % launch.grid.x, row % launch.grid.y, row / launch.grid.y};
  for (std::size_t left = range.size(); left > 0; --left) {
    (*static_cast<const Callable*>(call.kernel)->function)(block, call.arguments.data());
    if (++block.index.x < launch.grid.x) continue;
    block.index.x = 0;
    if (++block.index.y < launch.grid.y) continue;
    block.index.y = 0;
    ++block.index.z;
  }
  if (lease.memory) shared_memory.give_back(std::move(lease));
}

}  // namespace

std::unique_ptr<Program> CpuDevice::build(const ProgramSource& source) {
  if (source.cpu.empty()) refuse("its source has no `cpu` kernels");
  return std::make_unique<CpuProgram>(source.cpu);
}

void run_grid(const KernelCall& call, SharedMemory& shared_memory) {
  const Dim3& grid = call.launch.grid;
  const tbb::blocked_range<std::int64_t> blocks{0, grid.x * grid.y * grid.z};
  try {
    if (blocks.size() == 1) return run_blocks(call, blocks, shared_memory);
    // A context of its own, so that cancelling a host's task that happens to be waiting cannot skip blocks.
    // It also hands this thread's floating-point modes to the others, in place of the arena's.
    tbb::task_group_context context{tbb::task_group_context::isolated, tbb::task_group_context::fp_settings};
    tbb::parallel_for(blocks, [&](const auto& range) { run_blocks(call, range, shared_memory); }, context);
  } catch (const std::exception& error) {
    fail(ErrorCode::kernel_failed, "kernel '{}' threw: {}", call.kernel->info.name, error.what());
  } catch (...) {
    fail(ErrorCode::kernel_failed, "kernel '{}' threw something that is not a std::exception",
         call.kernel->info.name);
  }
}

}  // namespace troika::backend::cpu
