// troika-bench: Troika and its peers under Google Benchmark. See docs/compare.md.
#include <benchmark/benchmark.h>

#include <cstdio>
#include <span>

#include "bench/first_call.hpp"
#include "bench/suite.hpp"

namespace troika::bench {
namespace {

void print_help() {
  std::puts(
      "troika-bench [--case=KERNEL/CASE]... [Google Benchmark's flags]\n\n"
      "--case times that case on every device, in place of the standard suite.\n"
      "For example: --case=matmul/f32-3000x2000x1000\n");
  benchmark::PrintDefaultHelp();
}

int run(std::vector<char*> arguments) {
  if (arguments.size() == 5 && arguments[1] == first_call_flag) {
    std::printf("%.9f\n", time_first_call(arguments[2], arguments[3], arguments[4]));
    return 0;
  }

  // Google Benchmark's half a second would make the suite take minutes. A flag of the user's comes later, and
  // wins.
  std::string shorter_runs = "--benchmark_min_time=0.1";
  arguments.insert(arguments.begin() + 1, shorter_runs.data());
  int count = static_cast<int>(arguments.size());
  arguments.push_back(nullptr);
  benchmark::Initialize(&count, arguments.data(), print_help);

  constexpr std::string_view case_flag = "--case=";
  std::vector<std::string> case_names;
  for (const std::string argument : std::span{arguments}.subspan(1, count - 1)) {
    if (!argument.starts_with(case_flag)) {
      throw Error{ErrorCode::invalid_argument, "unknown argument " + argument + "; see --help"};
    }
    case_names.push_back(argument.substr(case_flag.size()));
  }

  add_suite(case_names);
  const std::size_t selected = benchmark::RunSpecifiedBenchmarks();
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
