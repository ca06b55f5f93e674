#include "bench/first_call.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <stdexcept>

#include "bench/compare/cases.hpp"
#include "bench/kernels.hpp"

namespace troika::bench {
namespace {

/// The child says why it failed on the standard error that it shares with us.
double read_seconds_from(const std::string& command) {
  std::FILE* child = popen(command.c_str(), "r");
  if (child == nullptr) throw std::runtime_error{"cannot start " + command};
  double seconds = 0;
  const bool has_answer = std::fscanf(child, "%lf", &seconds) == 1;
  if (pclose(child) != 0 || !has_answer) throw std::runtime_error{command + " failed"};
  return seconds;
}

}  // namespace

void add_first_call_benchmarks(std::string_view job, const std::string& case_name, const Target& target) {
  const compare::Case subject = compare::parse_case(case_name);
  for (const std::string& implementation : implementations_of(subject, target.info.backend)) {
    const std::string command = fmt::format("/proc/{}/exe {} {} {} {}", getpid(), first_call_flag, case_name,
                                            target.info.id, implementation);
    add_self_timed_benchmark(fmt::format("runtime/{}/{}/{}", job, target.name, implementation),
                             [=] { return read_seconds_from(command); });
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

}  // namespace troika::bench
