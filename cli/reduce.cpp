#include "troika/reduce.hpp"

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {

void run_reduce(const ReduceArguments& arguments) {
  const auto op = parse_choice<ReduceOp>(
      "--op", arguments.op, {{"sum", ReduceOp::sum}, {"min", ReduceOp::min}, {"max", ReduceOp::max}});
  const io::HostArray input = read_input(arguments.input, Type::f32, arguments).array;
  check_result(arguments, Type::f32, Shape{});

  const Queue queue{open_device(arguments.backend)};
  const Array result{queue.device(), Type::f32, Shape{}};
  reduce(queue, upload(queue, input, Type::f32), result, {.op = op});
  deliver(arguments, queue, result);
}

}  // namespace troika::cli
