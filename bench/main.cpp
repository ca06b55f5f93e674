// troika-bench: Troika and its peers under Google Benchmark. See docs/benchmarks.md.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "bench/accuracy.hpp"
#include "bench/crossover.hpp"
#include "bench/first_call.hpp"
#include "bench/suite.hpp"
#include "bench/sweep.hpp"

namespace troika::bench {
namespace {

void print_help() {
  std::puts(
      "troika-bench [--case=KERNEL/CASE]... [--sweep] [--neighbours] [--crossover] [--variants]\n"
      "             [Google Benchmark's flags]\n"
      "troika-bench --accuracy\n\n"
      "--case        times that case on every device, in place of the standard suite.\n"
      "              For example: --case=matmul/bf16-3000x2000x1000-tn\n"
      "--sweep       times 30 matmuls of random shapes, in f32 and bf16, and 30 FFTs of random\n"
      "              lengths, in place of the suite, and sums them up.\n"
      "--neighbours  times filters of 3 to 31 a side, uneven sizes and views, in place of the suite.\n"
      "--crossover   times large filters by each method, in place of the suite, and sums them up.\n"
      "--variants    also times each of matmul's kernels, as troika-variant-NAME, and each method of\n"
      "              convolution, as troika-direct and troika-fft.\n"
      "--accuracy    times nothing, and holds the FFT's error on every device against FFTW's.\n");
  benchmark::PrintDefaultHelp();
}

int run(std::vector<char*> arguments) {
  if (arguments.size() == 5 && arguments[1] == first_call_flag) {
    std::printf("%.9f\n", time_first_call(arguments[2], arguments[3], arguments[4]));
    return 0;
  }
  if (arguments.size() == 4 && arguments[1] == planning_flag) {
    const PlanningTimes times = time_planning(arguments[2], arguments[3]);
    std::printf("%.9f %.9f\n", times.plan, times.first_result);
    return 0;
  }
  if (arguments.size() == 2 && std::string_view{arguments[1]} == "--accuracy")
    return compare_accuracy() ? 0 : 1;

  // Google Benchmark's half a second would make the suite take minutes. A flag of the user's comes later, and
  // wins.
  std::string shorter_runs = "--benchmark_min_time=0.1";
  arguments.insert(arguments.begin() + 1, shorter_runs.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data(), print_help);

  constexpr std::string_view case_flag = "--case=";
  std::vector<Entry> entries;
  bool with_sweep = false;
  bool with_neighbours = false;
  bool with_crossover = false;
  bool with_variants = false;
  for (const std::string argument : std::span{arguments}.subspan(1, count - 1)) {
    if (argument.starts_with(case_flag)) {
      entries.push_back({argument.substr(case_flag.size())});
    } else if (argument == "--sweep") {
      with_sweep = true;
    } else if (argument == "--neighbours") {
      with_neighbours = true;
    } else if (argument == "--crossover") {
      with_crossover = with_variants = true;
    } else if (argument == "--variants") {
      with_variants = true;
    } else {
      throw Error{ErrorCode::invalid_argument, "unknown argument " + argument + "; see --help"};
    }
  }
  if (with_sweep) std::ranges::copy(sweep_cases(), std::back_inserter(entries));
  if (with_crossover) std::ranges::copy(crossover_cases(), std::back_inserter(entries));

  add_suite(entries, with_neighbours, with_variants);
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks();
  // Standard output may be JSON or CSV.
  if (with_sweep) std::fputs(sweep_summary().c_str(), stderr);
  if (with_crossover) std::fputs(crossover_summary().c_str(), stderr);
  benchmark::ClearRegisteredBenchmarks();  // The peers' plans must go while their libraries still run.
  benchmark::Shutdown();
  return selected == 0 || any_benchmark_failed() ? 1 : 0;
}

}  // namespace
}  // namespace troika::bench

int main(int argc, char** argv) {
  try {
    return troika::bench::run({argv, argv + argc});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "troika-bench: %s\n", failure.what());
    const auto* error = dynamic_cast<const troika::Error*>(&failure);
    return error != nullptr && error->code() == troika::ErrorCode::invalid_argument ? 2 : 1;
  }
}
