#include "bench/runtime.hpp"

#include <array>
#include <stdexcept>

#include "bench/compare/sampling.hpp"
#include "bench/empty_source.hpp"
#include "bench/first_call.hpp"
#include "bench/phase_correlation.hpp"
#include "troika/program.hpp"

namespace troika::bench {
namespace {

/// Queues the empty kernel, with a buffer and a scalar.
auto empty_launcher(const Device& device) {
  const auto on_cpu = [](const Block& /*block*/, float* /*data*/, int /*count*/) {};
  const Program program{device, {.cuda = empty_cuda, .opencl = empty_opencl, .cpu = {{"empty", on_cpu}}}};
  return [kernel = program.kernel("empty"), data = Buffer{device, sizeof(float)}](const Queue& queue) {
    queue.launch(kernel, Launch{.block = {empty_block}}, data, 1);
  };
}

Call prepare_launch(const Queue& queue) {
  return [&queue, launch = empty_launcher(queue.device())] { launch(queue); };
}

Call prepare_graph(const Queue& queue) {
  const auto launch = empty_launcher(queue.device());
  const Graph graph{queue.device(), [&](const Queue& recorder) {
                      for (int i = 0; i < graph_launches; ++i) launch(recorder);
                    }};
  if (graph.size() != graph_launches) throw std::runtime_error{"the graph lacks some of its launches"};
  return [&queue, graph] { queue.replay(graph); };
}

Call prepare_allocation(const Queue& queue) {
  return [&queue] { const Buffer buffer{queue.device(), allocation_bytes}; };
}

Call prepare_troika_upload(const Queue& queue) {
  return prepare_upload(
      queue, [&queue](std::span<const float> host, const Buffer& target) { queue.upload(host, target); });
}

constexpr std::size_t upload_bytes = 256 << 20;

struct Job {
  std::string_view name;
  Call (*prepare)(const Queue&);
  double bytes = 0;
};

constexpr std::array jobs{
    Job{"launch", prepare_launch},
    Job{"graph-100-launches", prepare_graph},
    Job{"allocate-1MiB", prepare_allocation},
    Job{"upload-pageable-256MiB", prepare_troika_upload, upload_bytes},
    Job{"phase-correlation-1920x1080", prepare_phase_correlation},
};

void add_job(const Job& job, const Target& target) {
  const auto add = [&](const std::string& implementation, Call (*prepare)(const Queue&)) {
    const std::string name = "runtime/" + std::string{job.name} + "/" + target.name + "/" + implementation;
    add_benchmark(name, target, {.bytes = job.bytes}, [=] {
      Call call = prepare(*target.queue);
      call();
      (*target.queue).finish();
      return call;
    });
  };
  add("troika", job.prepare);
  for (const Native& native : natives()) {
    if (native.job == job.name && native.backend == target.info.backend) add("native", native.prepare);
  }
}

}  // namespace

Call prepare_upload(const Queue& queue, const Upload& upload) {
  const compare::Input host = compare::random_input(Type::f32, {upload_bytes / sizeof(float)}, 1);
  const Array target{queue.device(), host.type, host.shape};
  Call call = [=] { upload(*host.values, target.buffer()); };
  compare::poison(queue, target);
  call();
  if (queue.download<float>(target) != *host.values) throw std::runtime_error{"the upload changed the data"};
  return call;
}

void add_runtime_benchmarks(std::string_view job, const std::vector<Target>& targets) {
  if (job == "first-matmul-512") {
    for (const Target& target : targets) add_first_call_benchmarks(job, "matmul/f32-512", target);
    return;
  }
  if (constexpr std::string_view stem = "plan-fft-"; job.starts_with(stem)) {
    for (const Target& target : targets) add_planning_benchmark(job, job.substr(stem.size()), target);
    return;
  }
  std::string known;
  for (const Job& candidate : jobs) {
    if (candidate.name == job) {
      for (const Target& target : targets) add_job(candidate, target);
      return;
    }
    known += std::string{candidate.name} + ", ";
  }
  throw Error{ErrorCode::invalid_argument, "runtime has no case '" + std::string{job} + "'; choose from " +
                                               known + "first-matmul-512, plan-fft-N"};
}

}  // namespace troika::bench
