#include "troika/matmul.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/tuning.hpp"

namespace troika::cli {
namespace {

/// The narrowest floating type that NumPy deems to hold a type, or its parts.
Type floating_type(Type type) {
  if (is_complex(type)) return type == Type::c32 ? Type::f32 : Type::f64;
  if (!is_integer(type)) return type;
  if (size_of(type) == 1) return Type::f16;
  return size_of(type) == 2 ? Type::f32 : Type::f64;
}

/// What both inputs are converted to: numpy.result_type, but f64 for two arrays of integers, unless --type is
/// given.
Type common_type(const MatmulArguments& arguments, const io::HostArray& a, const io::HostArray& b) {
  Type type = Type::f64;
  if (!arguments.type.empty()) {
    type = parse_floating_type("--type", arguments.type);
  } else if (!is_integer(a.type()) || !is_integer(b.type())) {
    type = std::max(floating_type(a.type()), floating_type(b.type()));
  }
  if (arguments.type.empty() && type == Type::f64) {
    check_exact(arguments.a, a, type);
    check_exact(arguments.b, b, type);
  }
  if (!is_complex(a.type()) && !is_complex(b.type())) return type;
  if (size_of(type) == 2) {
    refuse(fmt::format("'{}' holds complex numbers, which have no {} form; use --type c32",
                       is_complex(a.type()) ? arguments.a : arguments.b, name_of(type)));
  }
  return floating_type(type) == Type::f32 ? Type::c32 : Type::c64;
}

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

void check_device(const Device& device, Type type, Precision precision) {
  const DeviceInfo& info = device.info();
  if (floating_type(type) == Type::f64 && !info.has_f64) {
    throw Error{
        ErrorCode::unsupported,
        fmt::format("{} has no f64 arithmetic; add --type f32 to round the inputs, or choose another device",
                    info.id)};
  }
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
  const io::HostArray a = io::read_file(arguments.a).array;
  const io::HostArray b = io::read_file(arguments.b).array;
  const Type type = common_type(arguments, a, b);
  const Type result = result_type(arguments, type);
  const Shape shape = matmul_shape(a.shape(), b.shape());
  check_result(arguments, result, shape);

  const Queue queue{open_device(arguments.backend)};
  check_device(queue.device(), type, precision);
  note_unusable_tuning(queue.device());
  const Array c{queue.device(), result, shape};
  matmul(queue, upload(queue, a, type), upload(queue, b, type), c, {.precision = precision});
  deliver(arguments, queue, c);
}

}  // namespace troika::cli
