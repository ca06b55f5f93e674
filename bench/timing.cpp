#include "bench/timing.hpp"

#include <benchmark/benchmark.h>

#include <chrono>
#include <ctime>
#include <thread>

namespace troika::bench {
namespace {

bool any_failed = false;

/// Seconds a call, by benchmark and by the length of the run. The longest runs are the repetitions, and the
/// others Google Benchmark's search for that length.
std::map<std::string, std::map<std::int64_t, std::vector<double>>> times;

/// A library's threads spin for a while after its last call, and would take cores from the next library.
void wait_for_idle_threads() {
  using namespace std::chrono_literals;
  constexpr std::clock_t two_milliseconds = CLOCKS_PER_SEC / 500;
  for (int tries = 0; tries < 50; ++tries) {
    const std::clock_t used = std::clock();
    std::this_thread::sleep_for(20ms);
    if (std::clock() - used < two_milliseconds) return;
  }
}

/// Called before each run. Work on a GPU leaves no threads spinning, so it is not followed by a wait.
void take_turn(const std::string& name, DeviceKind kind) {
  static std::string last_name;
  static DeviceKind last_kind = DeviceKind::cpu;
  if (name != last_name && last_kind == DeviceKind::cpu) wait_for_idle_threads();
  last_name = name;
  last_kind = kind;
}

void report_rate(benchmark::State& state, const char* name, double amount) {
  if (amount > 0) state.counters[name] = {amount, benchmark::Counter::kIsIterationInvariantRate};
}

/// Turns an exception into the error of this repetition and of all later ones.
benchmark::internal::Benchmark* add(const std::string& name,
                                    const std::function<void(benchmark::State&)>& body) {
  const auto failure = std::make_shared<std::optional<std::string>>();
  const auto guarded = [=](benchmark::State& state) {
    try {
      if (!*failure) body(state);
    } catch (const std::exception& error) {
      *failure = error.what();
      any_failed = true;
      times.erase(name);
    }
    if (*failure) state.SkipWithError((*failure)->c_str());
  };
  return benchmark::RegisterBenchmark(name.c_str(), guarded)->Unit(benchmark::kMicrosecond);
}

}  // namespace

void add_benchmark(const std::string& name, const Target& target, const Work& work,
                   const std::function<Call()>& prepare) {
  const Lazy<Call> prepared{prepare};
  add(name, [=](benchmark::State& state) {
    take_turn(name, target.info.kind);  // First, since some peers plan by timing.
    const Call& call = *prepared;
    const Queue& queue = *target.queue;
    while (state.KeepRunningBatch(state.max_iterations)) {
      const double seconds = compare::time_run(queue, call, state.max_iterations);
      state.SetIterationTime(seconds);
      times[name][state.max_iterations].push_back(seconds / static_cast<double>(state.max_iterations));
    }
    report_rate(state, "flops", work.flops);
    report_rate(state, "bytes", work.bytes);
  })->UseManualTime();
}

void add_self_timed_benchmark(const std::string& name, const std::function<double()>& measure, double limit) {
  add(name,
      [=](benchmark::State& state) {
        wait_for_idle_threads();
        while (state.KeepRunning()) {
          const double seconds = measure();
          state.SetIterationTime(seconds);
          if (limit > 0) state.counters["of_limit"] = seconds / limit;
        }
      })
      ->UseManualTime()
      ->Iterations(1);
}

void add_context(const std::string& key, const std::string& value) {
  benchmark::AddCustomContext(key, value);
}

std::map<std::string, double> median_times() {
  std::map<std::string, double> medians;
  for (const auto& [name, runs] : times) medians[name] = compare::median(runs.rbegin()->second);
  return medians;
}

bool any_benchmark_failed() { return any_failed; }

}  // namespace troika::bench
