#include "bench/first_call.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "bench/compare/cases.hpp"
#include "bench/kernels.hpp"
#include "troika/fft.hpp"

namespace troika::bench {
namespace {

/// One of the times that it prints. It says why it failed on the standard error that it shares with us.
double seconds_from_child(const std::string& arguments, int index = 0) {
  const std::string command = fmt::format("/proc/{}/exe {}", getpid(), arguments);
  std::FILE* child = popen(command.c_str(), "r");
  if (child == nullptr) throw std::runtime_error{"cannot start " + command};
  double seconds = 0;
  bool has_answer = true;
  for (int i = 0; i <= index; ++i) has_answer = std::fscanf(child, "%lf", &seconds) == 1 && has_answer;
  if (pclose(child) != 0 || !has_answer) throw std::runtime_error{command + " failed"};
  return seconds;
}

Shape signal_of(std::string_view length) {
  return compare::parse_case(fmt::format("fft/c32-{}", length)).output_shape;
}

}  // namespace

void add_first_call_benchmarks(std::string_view job, const std::string& case_name, const Target& target) {
  const compare::Case subject = compare::parse_case(case_name);
  for (const std::string& implementation : implementations_of(subject, target.info.backend)) {
    const std::string arguments =
        fmt::format("{} {} {} {}", first_call_flag, case_name, target.info.id, implementation);
    add_self_timed_benchmark(fmt::format("runtime/{}/{}/{}", job, target.name, implementation),
                             [=] { return seconds_from_child(arguments); });
  }
}

double time_first_call(std::string_view case_name, std::string_view device_id,
                       std::string_view implementation) {
  const compare::Case subject = compare::parse_case(case_name);
  const compare::Data data = subject.make_data();
  const Queue queue{open_device(device_id)};
  const Operands operands = compare::make_operands(queue, subject, data);
  compare::poison(queue, operands.output);

  Call call;  // Out here, so that tearing the library down is not timed.
  const auto set_up_and_call = [&] {
    call = prepare_call(implementation, subject, queue, operands);
    call();
  };
  const double seconds = compare::time_run(queue, set_up_and_call, 1);
  require_correct(compare::error_of(queue, operands.output, data.expected), subject);
  return seconds;
}

void add_planning_benchmark(std::string_view job, std::string_view length, const Target& target) {
  constexpr double limit = 0.01;
  const std::string arguments = fmt::format("{} {} {}", planning_flag, signal_of(length)[-1], target.info.id);
  const auto measure = [=](int index) {
    return [=] {
      seconds_from_child(arguments);  // This one may have to fill the program cache.
      return seconds_from_child(arguments, index);
    };
  };
  const std::string name = fmt::format("runtime/{}/{}/troika", job, target.name);
  add_self_timed_benchmark(name, measure(0), limit);
  add_self_timed_benchmark(name + "-first-result", measure(1));
}

PlanningTimes time_planning(std::string_view length, std::string_view device_id) {
  const Queue queue{open_device(device_id)};
  const Shape shape = signal_of(length);
  // Other lengths load the programs and start the threads, but leave no table for this one.
  for (const int other : {45, 103, 3 * 7 * 7 * 7 * 7 * 7, 50'021}) {
    const Array data{queue.device(), Type::c32, {other}};
    queue.fill(data.buffer(), 0);
    if (other != shape[-1]) fft(queue, data, data);
  }
  const Array data{queue.device(), Type::c32, shape};
  queue.fill(data.buffer(), 0);
  queue.finish();

  const auto elapsed = [start = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
  };
  const FftPlan plan{queue.device(), Type::c32, shape};
  const double planned = elapsed();
  fft(queue, data, data, plan);
  queue.finish();
  return {planned, elapsed()};
}

}  // namespace troika::bench
