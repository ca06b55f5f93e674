// The installed library's way in.
#include <fmt/core.h>

#include <atomic>
#include <cmath>

#include "bench/compare/cases.hpp"
#include "bench/compare/given_data.hpp"
#include "bench/compare/run.hpp"

namespace troika::compare {
namespace {

Type element_type(const ConstHostSpan& values) { return values.type().value_or(Type::u8); }

bool has_part_for(const ProgramSource& program, Backend backend) {
  if (backend == Backend::cpu) return !program.cpu.empty();
  return backend == Backend::opencl ? !program.opencl.empty()
                                    : !program.cuda.empty() || !program.cuda_binary.empty();
}

void check(const CustomCase& custom) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (holds) return;
    throw Error{ErrorCode::invalid_argument,
                fmt::format("Suite::add: the case '{}' {}", custom.kernel, fault)};
  };
  require(!custom.kernel.empty(), "needs a name in `kernel`");
  require(custom.size > 0, "needs a positive `size`");
  require(has_part_for(custom.program, Backend::cpu) || has_part_for(custom.program, Backend::cuda) ||
              has_part_for(custom.program, Backend::opencl),
          "has an empty `program`");
  require(custom.output_shape.size() > 0, "has an empty `output_shape`");
  require(custom.run != nullptr, "has no `run`");
  require(custom.reference != nullptr, "has no `reference`");
  require(custom.tolerance >= 0 && custom.tolerance < INFINITY, "needs a finite `tolerance` of 0 or more");
  require(custom.checked_values > 0, "needs a positive `checked_values`");
  for (const double count :
       {custom.work.flops, custom.work.bytes, custom.work.input_bytes, custom.work.output_bytes}) {
    require(count == 0 || (count >= 1 && count < INFINITY),
            "needs counts in `work` that are 0, or finite and at least 1");
  }
}

Work completed_work(const CustomCase& custom) {
  Work work = custom.work;
  if (work.input_bytes == 0) {
    for (const HostInput& input : custom.inputs)
      work.input_bytes += static_cast<double>(input.bytes()->size());
  }
  if (work.output_bytes == 0) {
    work.output_bytes = static_cast<double>(custom.output_shape.size() * size_of(custom.output_type));
  }
  if (work.bytes == 0) work.bytes = work.input_bytes + work.output_bytes;
  return work;
}

/// A case, and the machine code that its program only points to.
struct Held {
  explicit Held(CustomCase given)
      : custom{std::move(given)},
        binary{custom.program.cuda_binary.begin(), custom.program.cuda_binary.end()} {
    custom.program.cuda_binary = binary;
  }

  CustomCase custom;
  std::vector<std::byte> binary;
};

/// Compiles in the first call on each device, as a built-in kernel does.
void run_custom(const CustomCase& custom, const std::string& key, const Queue& queue,
                const Operands& operands) {
  const Device& device = queue.device();
  const auto program = device.cached<Program>(key, [&] {
    if (has_part_for(custom.program, device.backend())) return Program{device, custom.program};
    throw Error{ErrorCode::unsupported, fmt::format("the program has no {} part", name_of(device.backend()))};
  });
  custom.run(queue, *program, operands);
}

}  // namespace

HostInput::HostInput(ConstHostSpan values)
    : HostInput{values, Shape{values.bytes().size() / size_of(element_type(values))}} {}

HostInput::HostInput(ConstHostSpan values, const Shape& shape)
    : HostInput{values, element_type(values), shape} {}

HostInput::HostInput(ConstHostSpan values, Type type, const Shape& shape) : type_{type}, shape_{shape} {
  const std::span<const std::byte> bytes = values.bytes();
  if (bytes.empty()) throw Error{ErrorCode::invalid_argument, "HostInput: the array is empty"};
  if (bytes.size() != shape.size() * size_of(type)) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("HostInput: {} of shape {} takes {} bytes, but {} were given", name_of(type),
                            to_string(shape), shape.size() * size_of(type), bytes.size())};
  }
  bytes_ = std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end());
}

void Suite::add(CustomCase custom) {
  static std::atomic<int> programs;
  check(custom);
  const auto held = std::make_shared<const Held>(std::move(custom));
  const CustomCase& given = held->custom;
  const std::string prefix = given.variant.empty() ? "" : given.variant + "-";
  append({.kernel = given.kernel,
          .name = prefix + std::to_string(given.size),
          .series = prefix + "N",
          .size = given.size,
          .work = completed_work(given),
          .rate = given.work.flops > 0 ? given.rate : Rate::bytes,
          .error_bound = given.tolerance,
          .output_type = given.output_type,
          .output_shape = given.output_shape,
          .make_data = [held] { return custom_data(held->custom); },
          .run = [held, key = fmt::format("compare.{}", programs++)](
                     const Queue& queue,
                     const Operands& operands) { run_custom(held->custom, key, queue, operands); }});
}

void Suite::add_built_in(std::string_view name, std::span<const std::int64_t> sizes) {
  for (Case& subject : select_cases({.names = {std::string{name}}, .sizes = {sizes.begin(), sizes.end()}})) {
    append(std::move(subject));
  }
}

void Suite::append(Case subject) {
  for (const std::shared_ptr<const Case>& other : cases_) {
    if (other->kernel != subject.kernel || other->name != subject.name) continue;
    throw Error{ErrorCode::invalid_argument,
                fmt::format("Suite: the case '{} {}' was added before", subject.kernel, subject.name)};
  }
  cases_.push_back(std::make_shared<const Case>(std::move(subject)));
}

Report Suite::run(const Options& options) const {
  std::vector<Case> cases;
  cases.reserve(cases_.size());
  for (const std::shared_ptr<const Case>& subject : cases_) cases.push_back(*subject);
  return run_cases(cases, options);
}

}  // namespace troika::compare
