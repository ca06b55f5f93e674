#include "troika/matmul.hpp"

#include <fmt/core.h>

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/tuning.hpp"

namespace troika::cli {
namespace {

Type result_type(const MatmulArguments& arguments, Type type) {
  if (arguments.output_type.empty()) return type;
  const Type result = parse_floating_type("--output-type", arguments.output_type);
  const bool is_half = size_of(type) == 2;
  if (result != type && (!is_half || result != Type::f32)) {
    refuse(fmt::format(
        "--output-type is {0}, but the product of {1} matrices is {1}{2}; --type converts the inputs",
        name_of(result), name_of(type), is_half ? " or f32" : ""));
  }
  return result;
}

void note_unused_precision(const Device& device, Type type, Precision precision) {
  const DeviceInfo& info = device.info();
  if (precision == Precision::full) return;
  if (floating_type(type) != Type::f32) {
    note(fmt::format("--precision {} is for f32 and c32, so it does nothing for {}", name_of(precision),
                     name_of(type)));
  } else if (matmul_precision(device, precision) != precision) {
    note(fmt::format("{} has no {} precision, so the product is in full f32", info.id, name_of(precision)));
  }
}

/// The library goes without a tuning file that it cannot use, and has no one to tell.
void note_unusable_tuning(const Device& device) {
  try {
    static_cast<void>(list_tuning(device.info()));
  } catch (const Error& error) {
    note(fmt::format("going on untuned: {}", error.what()));
  }
}

}  // namespace

void run_matmul(const MatmulArguments& arguments) {
  const Precision precision = parse_precision(arguments.precision);
  NamedArray a = read_array(arguments, arguments.a);
  NamedArray b = read_array(arguments, arguments.b);
  const Type type = common_floating_type(arguments, a, b);
  const Type result = result_type(arguments, type);
  const Shape shape = matmul_shape(a.array.shape(), b.array.shape());
  check_result(arguments, result, shape);

  const Executor executor{arguments, matmul_work(type, a.array.shape(), b.array.shape(), precision)};
  executor.check_arithmetic(type);
  for (const Device& device : executor.devices()) {
    if (!arguments.reproducible) note_unused_precision(device, type, precision);
    note_unusable_tuning(device);
  }
  const Queue& queue = executor.queue();
  const Array c{queue.device(), result, shape};
  executor.run([&](const auto& on) {
    matmul(on, upload(queue, a.array, type), upload(queue, b.array, type), c,
           {.precision = precision, .reproducible = arguments.reproducible});
  });
  deliver(arguments, queue, c);
}

}  // namespace troika::cli
