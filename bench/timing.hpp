// Registering with Google Benchmark, whose header no other file but main.cpp needs.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "bench/peer.hpp"

namespace troika::bench {

/// A value that is made on first use and then kept. Copies share it.
/// Only the benchmarks that the filter selects pay for their set-up, and only once.
template <typename T>
class Lazy {
 public:
  explicit Lazy(std::function<T()> make) : state_{std::make_shared<State>()} {
    state_->make = std::move(make);
  }

  const T& operator*() const {
    if (!state_->value) state_->value.emplace(state_->make());
    return *state_->value;
  }

 private:
  struct State {
    std::function<T()> make;
    std::optional<T> value;
  };
  std::shared_ptr<State> state_;
};

/// The device behind one of the names "cuda", "opencl-gpu", "opencl-cpu" and "cpu".
struct Target {
  std::string name;
  DeviceInfo info;
  Lazy<Queue> queue;
};

/// Registers a benchmark that times a run of calls and one wait. `prepare` is called once, before the first
/// run. It checks its Call's result, and what it throws becomes the benchmark's error.
void add_benchmark(const std::string& name, const Target& target, const Work& work,
                   const std::function<Call()>& prepare);

/// Registers a benchmark of one iteration, which returns its own time in seconds. If there is a limit on
/// that, the counter `of_limit` gives their ratio.
void add_self_timed_benchmark(const std::string& name, const std::function<double()>& measure,
                              double limit = 0);

/// Adds a line to the head of the report.
void add_context(const std::string& key, const std::string& value);

/// Seconds a call, by name, for each benchmark of add_benchmark that has run without an error.
[[nodiscard]] std::map<std::string, double> median_times();

[[nodiscard]] bool any_benchmark_failed();

}  // namespace troika::bench
