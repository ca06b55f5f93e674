#include "troika/sort.hpp"

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {

void run_sort(const SortArguments& arguments) {
  io::Contents contents = read_input(arguments, arguments.input);
  const int axis = !arguments.axis.empty()              ? parse_number<int>("--axis", arguments.axis)
                   : contents.format == io::Format::wav ? 0
                                                        : -1;
  NamedArray x{arguments.input, std::move(contents.array)};
  const Shape& shape = x.array.shape();
  const SortOptions options{.descending = arguments.descending, .axis = checked_axis(x.path, shape, axis)};
  const Type type = real_input_type(arguments, x);
  const Type wide = key_type(type);
  check_result(arguments, arguments.indices ? Type::i64 : type, shape);

  const Work work = arguments.indices ? argsort_work(wide, shape, axis) : sort_work(wide, shape, axis);
  const Queue queue{open_for(arguments, work)};
  const Array keys = converted(queue, upload(queue, x.array, type), wide);
  if (arguments.indices) {
    const Array indices{queue.device(), Type::i64, shape};
    argsort(queue, keys, indices, options);
    deliver(arguments, queue, indices);
  } else {
    sort(queue, keys, keys, options);
    deliver(arguments, queue, converted(queue, keys, type));
  }
}

}  // namespace troika::cli
