#include "bench/kernels.hpp"

#include <stdexcept>

#include "bench/compare/cases.hpp"
#include "bench/peers/copy.hpp"

namespace troika::bench {

using compare::Case;

void add_kernel_benchmarks(const std::string& case_name, const std::vector<Target>& targets) {
  const Case subject = compare::parse_case(case_name);
  const Lazy<compare::Data> data{subject.make_data};
  for (const Target& target : targets) {
    const Lazy<Operands> operands{[=] { return compare::make_operands(*target.queue, subject, *data); }};
    const std::string prefix = case_name + "/" + target.name + "/";
    for (const std::string& implementation : implementations_of(subject.kernel, target.info.backend)) {
      add_benchmark(prefix + implementation, target, subject.work, [=] {
        Call call = prepare_call(implementation, subject, *target.queue, *operands);
        require_correct(compare::check(*target.queue, call, (*operands).output, (*data).expected), subject);
        return call;
      });
    }
    // An OpenCL CPU driver copies on one thread; the CPU's own copy is the ceiling there.
    if (subject.rate == compare::Rate::bytes && target.name != "opencl-cpu") {
      add_benchmark(prefix + "copy", target, {.bytes = subject.work.bytes}, [=] {
        const auto bytes = static_cast<std::size_t>(subject.work.bytes / 2);
        return prepare_copy(*target.queue, (*operands).inputs[0].buffer(), bytes);
      });
    }
  }
}

std::vector<std::string> implementations_of(std::string_view kernel, Backend backend) {
  std::vector<std::string> names{"troika"};
  for (const Peer& peer : peers()) {
    if (peer.kernel == kernel && peer.backend == backend) names.emplace_back(peer.name);
  }
  return names;
}

Call prepare_call(std::string_view implementation, const Case& subject, const Queue& queue,
                  const Operands& operands) {
  if (implementation == "troika") return [run = subject.run, &queue, &operands] { run(queue, operands); };
  for (const Peer& peer : peers()) {
    if (peer.name == implementation && peer.kernel == subject.kernel &&
        peer.backend == queue.device().backend()) {
      return peer.prepare(queue, operands);
    }
  }
  throw std::invalid_argument{std::string{implementation} + " has no " + subject.kernel + " on this device"};
}

void require_correct(double error, const Case& subject) {
  if (error <= subject.error_bound) return;
  throw std::runtime_error{"wrong result: " + compare::why_wrong(error, subject)};
}

}  // namespace troika::bench
