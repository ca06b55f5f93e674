#include "bench/suite.hpp"

#include <algorithm>

#include "bench/kernels.hpp"
#include "bench/runtime.hpp"

namespace troika::bench {
namespace {

struct Entry {
  std::string case_name;
  std::vector<std::string_view> targets;
};

std::vector<Entry> standard_suite() {
  return {
      {"matmul/f32-4096", {"cuda", "opencl-gpu"}},
      {"matmul/f32-1024", {"cuda", "opencl-gpu", "opencl-cpu"}},
      {"matmul/f32-4095x4097x4093", {"cuda"}},
      {"matmul/f32-8192x16x8192", {"cuda"}},
      {"matmul/f32-64x64x262144", {"cuda"}},
      {"matmul/f32-32-batch16384", {"cuda"}},
      {"matmul/tf32-4096", {"cuda"}},
      {"matmul/bf16-1024", {"cuda"}},
      {"matmul/bf16-4096", {"cuda", "opencl-gpu"}},
      {"matmul/f16-8192", {"cuda"}},
      {"matmul/bf16-4095x4097x4093", {"cuda"}},
      {"matmul/f64-4096", {"cuda", "opencl-gpu"}},
      {"matmul/f32-64", {"cpu"}},
      {"matmul/f32-256", {"cpu"}},
      {"matmul/f32-2048", {"cpu"}},
      {"matmul/f32-1023x1025x1021", {"cpu"}},
      {"matmul/f64-2048", {"cpu"}},

      {"reduce/sum-f32-2^28", {"cuda", "opencl-gpu"}},
      {"reduce/sum-f32-2^16", {"cuda"}},
      {"reduce/sum-f32-2^26", {"cpu", "opencl-cpu"}},

      {"convolve/f32-3x3-8192", {"cuda"}},
      {"convolve/f32-5x5-8192", {"cuda"}},
      {"convolve/f32-7x7-8192", {"cuda", "opencl-gpu"}},
      {"convolve/f32-15x15-8192", {"cuda", "opencl-gpu"}},
      {"convolve/f32-31x31-8192", {"cuda"}},
      {"convolve/f32-3x3-4096", {"cpu"}},
      {"convolve/f32-7x7-4096", {"cpu", "opencl-cpu"}},
      {"convolve/f32-15x15-4096", {"cpu"}},

      {"fft/c32-64-batch1048576", {"cuda"}},
      {"fft/c32-1024-batch65536", {"cuda", "opencl-gpu"}},
      {"fft/c32-4096-batch16384", {"cuda"}},
      {"fft/c32-16384-batch4096", {"cuda"}},
      {"fft/c32-65536-batch1024", {"cuda"}},
      {"fft/c32-1048576-batch64", {"cuda", "opencl-gpu"}},
      {"fft/c32-4096x4096", {"cuda", "opencl-gpu"}},
      {"fft/c32-256x256x256", {"cuda"}},
      {"fft/c32-1024-batch2048", {"cpu", "opencl-cpu"}},
      {"fft/c32-4096", {"cpu"}},
      {"fft/c32-65536-batch32", {"cpu"}},
      {"fft/c32-2048x2048", {"cpu"}},

      {"runtime/launch", {"cuda", "opencl-gpu"}},
      {"runtime/graph-100-launches", {"cuda"}},
      {"runtime/allocate-1MiB", {"cuda"}},
      {"runtime/upload-pageable-256MiB", {"cuda"}},
      {"runtime/first-matmul-512", {"cuda"}},
  };
}

/// The first device of each sort. None is opened yet.
std::vector<Target> find_targets() {
  std::vector<Target> targets;
  for (const DeviceInfo& info : list_devices().devices) {
    std::string name{name_of(info.backend)};
    if (info.backend == Backend::opencl) name.append("-").append(name_of(info.kind));
    if (std::ranges::find(targets, name, &Target::name) != targets.end()) continue;
    targets.push_back({name, info, Lazy<Queue>{[id = info.id] { return Queue{open_device(id)}; }}});
    add_context(name, info.name + ", " + info.driver);
  }
  return targets;
}

void add_case(const std::string& name, const std::vector<Target>& targets, bool with_variants) {
  constexpr std::string_view runtime = "runtime/";
  if (name.starts_with(runtime)) {
    add_runtime_benchmarks(name.substr(runtime.size()), targets);
  } else {
    add_kernel_benchmarks(name, targets, with_variants);
  }
}

}  // namespace

void add_suite(const std::vector<std::string>& case_names, bool with_variants) {
  const std::vector<Target> present = find_targets();
  for (const Peer& peer : peers()) {
    if (peer.describe != nullptr) add_context(std::string{peer.name}, peer.describe());
  }
  for (const std::string& name : case_names) add_case(name, present, with_variants);
  if (!case_names.empty()) return;

  for (const Entry& entry : standard_suite()) {
    std::vector<Target> targets = present;
    std::erase_if(targets,
                  [&](const Target& target) { return std::ranges::count(entry.targets, target.name) == 0; });
    add_case(entry.case_name, targets, with_variants);
  }
}

}  // namespace troika::bench
