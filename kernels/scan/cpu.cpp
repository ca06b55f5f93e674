// The scan on the CPU backend. A block runs one task of cpu_walk.h, or is one worker of cpu_chain.hpp.
#include <algorithm>
#include <array>
#include <type_traits>

#include "kernels/common/cpu_portable.h"
#include "kernels/common/highway.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/scan/cpu_chain.hpp"
#include "kernels/scan/cpu_plan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/scan/cpu.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define INLINE static HWY_INLINE
#define OUT_OF_LINE static HWY_NOINLINE
#define UNROLLED _Pragma("GCC unroll 8")

HWY_BEFORE_NAMESPACE();
namespace troika::kernels::scanning::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// OpenCL compiles the shared headers once a program. Here they are the body of a class template.
template <typename Value>
struct Scan {
  // clang-format off
#include "kernels/scan/cpu_vectors-inl.hpp"
#include "kernels/scan/cpu_memory.h"
#include "kernels/scan/cpu_sums.h"
#include "kernels/scan/cpu_walk.h"
  // clang-format on

  static Chunk chunk_of(const ScanCpuJob& job, std::int64_t piece) {
    return chunk_at(&job, piece / job.scan.chunks, piece % job.scan.chunks);
  }

  static Value publish_total(Task* task, std::int64_t piece, Link* links) {
    if (piece >= task->job->pieces) return 0;
    const Value total = total_of_row(task, chunk_of(*task->job, piece), 0);
    links[1 + piece].publish(std::bit_cast<Index>(total));
    return total;
  }

  static Value total_of(Task* task, std::int64_t piece, Link* links) {
    const std::optional<std::uint64_t> bits = links[1 + piece].wait_briefly();
    return bits ? std::bit_cast<Value>(static_cast<Index>(*bits)) : publish_total(task, piece, links);
  }

  static void work_along_chain(Task* task, Link* links) {
    const ScanCpuJob& job = *task->job;
    std::array<Value, 2 * 64 * lanes> stack;
    store_work(splat(origin_of(&job.scan)), stack.data());
    std::array<std::int64_t, 2> held{};
    for (std::int64_t& piece : held) {
      piece = links->take_ticket();
      publish_total(task, piece, links);
    }
    for (std::int64_t taken_in = 0; held[0] < job.pieces;) {
      const std::int64_t piece = held[0];
      const std::int64_t row_start = piece - piece % job.scan.chunks;
      Value before = 0;
      Value after = 0;
      for (taken_in = std::max(taken_in, row_start); taken_in <= piece; ++taken_in) {
        const Value total = total_of(task, taken_in, links);
        before = hn::GetLane(top_of(stack.data(), lanes, taken_in - row_start));
        after = hn::GetLane(push(stack.data(), lanes, taken_in - row_start, splat(total)));
      }
      held = {held[1], links->take_ticket()};
      const Chunk chunk = chunk_of(job, piece);
      scan_row(task, chunk, piece == row_start, before, after, chunk_of(job, held[1]).first - chunk.first);
      publish_total(task, held[1], links);
    }
    finish_streaming();
  }

  static void run(const Block& block, const ScanCpuJob& job, const char* input, char* output, char* carries) {
    Task task{&job, input, output, reinterpret_cast<Value*>(block.shared.data()), {}};
    if (job.scan.pass == scan_whole && job.scan.chunks > 1) {
      work_along_chain(&task, reinterpret_cast<Link*>(carries));
    } else {
      run_task(&task, block.index.x, reinterpret_cast<Value*>(carries));
    }
  }
};

void run_block(const Block& block, Type arithmetic, const ScanCpuJob& job, const char* input, char* output,
               char* carries) {
  switch (arithmetic) {
    case Type::u32: return Scan<std::uint32_t>::run(block, job, input, output, carries);
    case Type::u64: return Scan<std::uint64_t>::run(block, job, input, output, carries);
    case Type::f32: return Scan<float>::run(block, job, input, output, carries);
    default: return Scan<double>::run(block, job, input, output, carries);
  }
}

}  // namespace
}  // namespace troika::kernels::scanning::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace troika::kernels {
namespace scanning {
namespace {

HWY_EXPORT(run_block);

void scan_chunks(const Block& block, Type arithmetic, const ScanCpuJob& job, const char* input, char* output,
                 char* carries) {
  HWY_DYNAMIC_DISPATCH(run_block)(block, arithmetic, job, input, output, carries);
}

}  // namespace
}  // namespace scanning

void scan_cpu(const Queue& queue, const ScanProblem& problem) {
  const DeviceInfo& device = queue.device().info();
  const Kernel kernel = cpu_kernel(queue.device(), "scan_chunks", scanning::scan_chunks);
  scanning::CpuPlan plan = scanning::plan_for_cpu(device, problem);
  const auto launch = [&](const Buffer& carries) {
    queue.launch(kernel, plan.launch, problem.arithmetic, plan.job, problem.input.buffer(),
                 problem.output.buffer(), carries);
  };
  ScanJob& job = plan.job.scan;
  if (job.chunks == 1 || job.inner > 1 || may_overlap(problem.input, problem.output)) {
    return scanning::for_each_pass(queue, problem, job, launch);
  }
  const Buffer links = queue.scratch((1 + plan.job.pieces) * sizeof(scanning::Link));
  queue.fill(links, 0);
  plan.launch.grid = {device.units};
  launch(links);
}

}  // namespace troika::kernels
#endif
