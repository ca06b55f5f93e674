#include "bench/suite.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bench/group.hpp"
#include "bench/kernels.hpp"
#include "bench/runtime.hpp"

namespace troika::bench {
namespace {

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
      {"reduce/argmax-f32-2^28", {"cuda"}},
      {"reduce/var-f32-2^28", {"cuda", "opencl-gpu"}},
      {"reduce/sum-f32-16384x16384-axis0", {"cuda", "opencl-gpu"}},
      {"reduce/sum-f32-4194304x64-axis1", {"cuda", "opencl-gpu"}},
      {"reduce/sum-f32-2^26", {"cpu", "opencl-cpu"}},
      {"reduce/argmax-f32-2^26", {"cpu"}},

      {"convolve/f32-3x3-8192", {"cuda"}},
      {"convolve/f32-5x5-8192", {"cuda"}},
      {"convolve/f32-7x7-8192", {"cuda", "opencl-gpu"}},
      {"convolve/f32-15x15-8192", {"cuda", "opencl-gpu"}},
      {"convolve/f32-31x31-8192", {"cuda"}},
      {"convolve/u8x4-5x5-8192", {"cuda"}},
      {"convolve/f32-separable15-8192", {"cuda", "opencl-gpu"}},
      {"convolve/f32-3x3-4096", {"cpu"}},
      {"convolve/f32-7x7-4096", {"cpu", "opencl-cpu"}},
      {"convolve/f32-15x15-4096", {"cpu"}},
      {"convolve/u8x3-separable15-4096", {"cpu"}},

      {"fft/c32-64-batch1048576", {"cuda"}},
      {"fft/c32-1024-batch65536", {"cuda", "opencl-gpu"}},
      {"fft/c32-4096-batch16384", {"cuda"}},
      {"fft/c32-1000-batch65536", {"cuda", "opencl-gpu"}},
      {"fft/c32-2187-batch32768", {"cuda"}},
      {"fft/c32-16384-batch4096", {"cuda"}},
      {"fft/c32-65536-batch1024", {"cuda"}},
      {"fft/c32-1048576-batch64", {"cuda", "opencl-gpu"}},
      {"fft/c32-44100-batch1024", {"cuda"}},
      {"fft/c32-1009-batch65536", {"cuda", "opencl-gpu"}},
      {"fft/c32-65537-batch1024", {"cuda"}},
      {"fft/c32-4096x4096", {"cuda", "opencl-gpu"}},
      {"fft/c32-256x256x256", {"cuda"}},
      {"fft/r32-4096-batch32768", {"cuda"}},
      {"fft/c64-1024-batch32768", {"cuda"}},
      {"fft/filter-c32-4096-batch16384", {"cuda"}},
      {"fft/c32-1024-batch2048", {"cpu", "opencl-cpu"}},
      {"fft/c32-1000-batch2048", {"cpu"}},
      {"fft/c32-1009-batch2048", {"cpu"}},
      {"fft/c32-4096", {"cpu"}},
      {"fft/c32-65536-batch32", {"cpu"}},
      {"fft/c32-2048x2048", {"cpu"}},
      {"fft/c64-1024-batch1024", {"cpu"}},

      {"scan/i32-2^28", {"cuda", "opencl-gpu"}},
      {"scan/i32-2^26", {"cpu", "opencl-cpu"}},
      {"sort/u32-2^25"},
      {"random/uniform-f32-2^28", {"cuda", "opencl-gpu"}},
      {"random/normal-f32-2^28", {"cuda", "opencl-gpu"}},
      {"random/uniform-f32-2^26", {"cpu", "opencl-cpu"}},

      {"sparse/spmv-f64-laplace2d-4096", {"cuda", "opencl-gpu"}},
      {"sparse/spmv-f64-powerlaw-2^22", {"cuda"}},
      {"sparse/spmm16-f64-laplace2d-2048", {"cuda"}},
      {"sparse/trsv-f64-laplace3d-128", {"cuda", "opencl-gpu"}},
      {"sparse/cg-f64-laplace3d-128", {"cuda", "opencl-gpu"}},
      {"sparse/spmv-f64-laplace2d-2048", {"cpu", "opencl-cpu"}},
      {"sparse/cg-f64-laplace3d-64", {"cpu", "opencl-cpu"}},
      {"sparse/bicgstab-ilu0-f64-convection3d-128", {"cuda", "cpu"}},

      {"elementwise/add-f32-2^28", {"cuda", "opencl-gpu"}},
      {"elementwise/add-f32-2^26", {"cpu", "opencl-cpu"}},
      {"histogram/u8-2^28"},

      {"runtime/launch", {"cuda", "opencl-gpu"}},
      {"runtime/graph-100-launches", {"cuda"}},
      {"runtime/allocate-1MiB", {"cuda"}},
      {"runtime/upload-pageable-256MiB", {"cuda"}},
      {"runtime/first-matmul-512", {"cuda"}},
      {"runtime/phase-correlation-1920x1080"},
      {"runtime/plan-fft-1009"},
      {"runtime/plan-fft-4096"},
      {"runtime/plan-fft-44100"},
      {"runtime/plan-fft-65537"},
      {"runtime/plan-fft-1048573"},
      {"runtime/plan-fft-1048576"},
  };
}

/// What lies beside the standard suite's convolutions and reductions: other filters, uneven sizes and views.
std::vector<Entry> neighbours() {
  std::vector<Entry> entries;
  const std::vector<std::string_view> gpus{"cuda", "opencl-gpu"};
  const std::vector<std::string_view> cpus{"cpu", "opencl-cpu"};
  const auto add_convolution = [&](const std::string& filter, std::string_view ending = "") {
    entries.push_back({fmt::format("convolve/f32-{}-8192{}", filter, ending), gpus});
    entries.push_back({fmt::format("convolve/f32-{}-4096{}", filter, ending), cpus});
  };
  for (int side = 3; side <= 31; ++side) {
    const bool is_listed = side % 2 == 1 || side == 4 || side == 8 || side == 16;
    if (is_listed) add_convolution(fmt::format("{0}x{0}", side));
  }
  for (const int side : {3, 7, 15, 31}) add_convolution(fmt::format("separable{}", side));
  for (const char* filter : {"3x3", "7x7", "separable15"}) add_convolution(filter, "-offset1");
  for (const char* name : {"convolve/u8x3-5x5-4001x3001", "convolve/u8x3-separable15-4001x3001",
                           "convolve/f32x3-5x5-4001x3001", "reduce/sum-f32-100000007-offset1",
                           "reduce/sum-f32-10007x10009-axis0", "reduce/sum-f32-10007x10009-axis1"}) {
    entries.push_back({name});
  }
  return entries;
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
  } else if (constexpr std::string_view group = "group/"; name.starts_with(group)) {
    add_group_benchmarks(name.substr(group.size()), targets);
  } else {
    add_kernel_benchmarks(name, targets, with_variants);
  }
}

}  // namespace

void add_suite(std::vector<Entry> entries, bool with_neighbours, bool with_variants) {
  const std::vector<Target> present = find_targets();
  for (const Peer& peer : peers()) {
    if (peer.describe != nullptr) add_context(std::string{peer.name}, peer.describe());
  }
  if (with_neighbours) std::ranges::copy(neighbours(), std::back_inserter(entries));
  if (entries.empty()) entries = standard_suite();

  for (const Entry& entry : entries) {
    std::vector<Target> targets = present;
    std::erase_if(targets, [&](const Target& target) {
      return !entry.targets.empty() && std::ranges::count(entry.targets, target.name) == 0;
    });
    add_case(entry.case_name, targets, with_variants);
  }
}

}  // namespace troika::bench
