#include "bench/kernels.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "bench/peers/copy.hpp"
#include "troika/reproducible.hpp"

namespace troika::bench {
namespace {

using compare::Case;

bool takes(const Peer& peer, const Case& subject, Backend backend) {
  return peer.kernel == subject.kernel && peer.backend == backend &&
         (peer.takes == nullptr || peer.takes(subject));
}

/// The case, with the bound that an implementation is held to.
Case as_judged(Case subject, std::string_view implementation, Backend backend) {
  for (const Peer& peer : peers()) {
    if (peer.name == implementation && takes(peer, subject, backend) && is_integer(subject.output_type)) {
      subject.error_bound += peer.stray_levels;
    }
  }
  return subject;
}

/// The other ways to ask Troika for a matmul, by their names as implementations.
std::map<std::string, MatmulOptions> other_matmuls(const Case& subject, const Target& target,
                                                   bool with_variants) {
  std::map<std::string, MatmulOptions> ways;
  const bool may_split = subject.output_type == Type::f32 && subject.precision == Precision::full &&
                         target.info.kind == DeviceKind::gpu;
  if (subject.kernel != "matmul" || (!may_split && !with_variants)) return ways;
  try {
    const Device& device = (*target.queue).device();
    std::vector precisions{subject.precision};
    if (may_split && matmul_precision(device, Precision::split) == Precision::split) {
      precisions.push_back(Precision::split);
      ways["troika-split"] = {.precision = Precision::split};
    }
    if (!with_variants) return ways;
    for (const Precision precision : precisions) {
      for (const std::string& variant : matmul_variants(device, subject.output_type, precision)) {
        ways.emplace("troika-variant-" + variant, MatmulOptions{.precision = precision, .variant = variant});
      }
    }
  } catch (const Error&) {
    return {};  // The device does not open, or lacks the type. The benchmark of "troika" will say which.
  }
  return ways;
}

/// A convolution by each method, by their names as implementations.
std::map<std::string, Case> forced_methods(const Case& subject, bool with_variants) {
  if (!subject.convolution || !with_variants) return {};
  const auto by = [spec = *subject.convolution](ConvolveMethod method) {
    compare::ConvolveCase forced = spec;
    forced.method = method;
    return compare::convolve_case(forced);
  };
  return {{"troika-direct", by(ConvolveMethod::direct)}, {"troika-fft", by(ConvolveMethod::fft)}};
}

/// Whether the reproducible mode is a choice for this case: other results are refused in it, or always alike.
bool has_reproducible_mode(const Case& subject, const Target& target) {
  const Type type = real_type(subject.work.type);
  return (type == Type::f32 || type == Type::f64) && !is_integer(subject.output_type) &&
         size_of(subject.output_type) >= 4 && subject.precision == Precision::full && !subject.sorting &&
         !subject.drawing && subject.kernel != "elementwise" && subject.kernel != "take" && !subject.sparse &&
         can_reproduce(target.info);
}

}  // namespace

void add_kernel_benchmarks(const std::string& case_name, const std::vector<Target>& targets,
                           bool with_variants) {
  const Case subject = compare::parse_case(case_name);
  const Lazy<compare::Data> data{subject.make_data};
  for (const Target& target : targets) {
    const Lazy<Operands> operands{[=] { return compare::make_operands(*target.queue, subject, *data); }};
    const std::string prefix = case_name + "/" + target.name + "/";
    const auto add_checked = [&](const std::string& implementation, const std::function<Call()>& prepare) {
      add_benchmark(prefix + implementation, target, subject.work, [=] {
        Call call = prepare();
        const bool draws_others = (*data).of_other_generators && implementation != "troika";
        const compare::Expected& expected = draws_others ? *(*data).of_other_generators : (*data).expected;
        require_correct(compare::check(*target.queue, call, (*operands).output, expected),
                        as_judged(subject, implementation, target.info.backend));
        return call;
      });
    };
    for (const std::string& implementation : implementations_of(subject, target.info.backend)) {
      add_checked(implementation,
                  [=] { return prepare_call(implementation, subject, *target.queue, *operands); });
    }
    if (has_reproducible_mode(subject, target)) {
      add_checked("troika-reproducible", [=]() -> Call {
        Operands arrays = *operands;
        arrays.reproducible = true;
        return [run = subject.run, &queue = *target.queue, arrays] { run(queue, arrays); };
      });
    }
    for (const auto& way : other_matmuls(subject, target, with_variants)) {
      add_checked(way.first, [=]() -> Call {
        return [&queue = *target.queue, &arrays = *operands, options = way.second] {
          matmul(queue, arrays.inputs[0], arrays.inputs[1], arrays.output, options);
        };
      });
    }
    for (const auto& way : forced_methods(subject, with_variants)) {
      add_checked(way.first, [=] { return prepare_call("troika", way.second, *target.queue, *operands); });
    }
    // An OpenCL CPU driver copies on one thread; the CPU's own copy is the ceiling there.
    if (subject.rate == compare::Rate::bytes && target.name != "opencl-cpu" &&
        !(subject.sparse && subject.sparse->solver)) {
      add_benchmark(prefix + "copy", target, {.bytes = subject.work.bytes}, [=] {
        // In whole vectors, since a copy of a ragged size may take a slower path.
        const auto bytes = std::max<std::size_t>(static_cast<std::size_t>(subject.work.bytes / 32), 1) * 16;
        const std::vector<Array>& inputs = (*operands).inputs;
        if (!inputs.empty() && inputs[0].buffer().size() >= bytes) {
          return prepare_copy(*target.queue, inputs[0].buffer(), bytes);
        }
        const Buffer source{(*target.queue).device(), bytes};
        compare::upload_repeated(*target.queue, *compare::random_sequence(Type::f32, 1).bytes, source);
        (*target.queue).finish();  // The CPU's own copies read at once, outside the queue.
        return prepare_copy(*target.queue, source, bytes);
      });
    }
  }
}

std::vector<std::string> implementations_of(const Case& subject, Backend backend) {
  std::vector<std::string> names{"troika"};
  for (const Peer& peer : peers()) {
    if (takes(peer, subject, backend)) names.emplace_back(peer.name);
  }
  return names;
}

Call prepare_call(std::string_view implementation, const Case& subject, const Queue& queue,
                  const Operands& operands) {
  if (implementation == "troika") return [run = subject.run, &queue, &operands] { run(queue, operands); };
  for (const Peer& peer : peers()) {
    if (peer.name == implementation && takes(peer, subject, queue.device().backend())) {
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
