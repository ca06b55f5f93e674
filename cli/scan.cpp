#include "troika/scan.hpp"

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {

void run_scan(const ScanArguments& arguments) {
  ScanOptions options{.exclusive = arguments.exclusive, .reproducible = arguments.reproducible};
  NamedArray x = read_array(arguments, arguments.input);
  const Shape& shape = x.array.shape();
  if (!arguments.axis.empty()) {
    options.axis = checked_axis(x.path, shape, parse_number<int>("--axis", arguments.axis));
  }
  const Type own = real_input_type(arguments, x);
  const Type type = own == Type::f16 ? Type::f32 : own;
  const Type result = arguments.type.empty() ? scan_type(type) : type;
  const Shape result_shape = options.axis ? shape : Shape{shape.size()};
  check_result(arguments, result, result_shape);

  const Queue queue{open_for(arguments, scan_work(type, shape, result))};
  check_arithmetic(queue.device(), type);
  const Array sums{queue.device(), result, result_shape};
  scan(queue, upload(queue, x.array, type), sums, options);
  deliver(arguments, queue, sums);
}

}  // namespace troika::cli
