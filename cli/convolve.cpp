#include "troika/convolve.hpp"

#include "cli/commands.hpp"
#include "cli/filter.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/copy.hpp"

namespace troika::cli {
namespace {

ConvolveOptions parse_options(const ConvolveArguments& arguments) {
  ConvolveOptions options{.correlate = arguments.correlate};
  options.border = parse_choice<Border>("--border", arguments.border,
                                        {{"reflect", Border::reflect},
                                         {"constant", Border::constant},
                                         {"nearest", Border::nearest},
                                         {"mirror", Border::mirror},
                                         {"wrap", Border::wrap}});
  if (!arguments.border_value.empty()) {
    if (options.border != Border::constant) refuse("--border-value needs --border constant");
    options.border_value = parse_number<float>("--border-value", arguments.border_value);
  }
  return options;
}

}  // namespace

void run_convolve(const ConvolveArguments& arguments) {
  const ConvolveOptions options = parse_options(arguments);
  const Filter filter = parse_filter(arguments.filter);
  const io::Contents input = read_input(arguments.image, Type::f32, arguments);
  const Shape& shape = input.array.shape();
  if (shape.rank() != 2 && shape.rank() != 3) {
    refuse("'" + arguments.image + "' has shape " + to_string(shape) +
           ", but an image is (rows, columns) or (rows, columns, channels)");
  }
  const bool writes_image = !arguments.output.empty() && io::is_image(io::output_format(arguments.output));
  const Type result_type = writes_image ? input.array.type() : Type::f32;
  check_result(arguments, result_type, shape);

  const Queue queue{open_device(arguments.backend)};
  const Array image = upload(queue, input.array, Type::f32);
  const Array filtered{queue.device(), Type::f32, shape};
  convolve(queue, image, filter, filtered, options);
  // Filtering alpha too and putting it back is cheaper than packing the other channels and unpacking them.
  if (io::is_image(input.format) && io::has_alpha(shape)) {
    copy(queue, image.selected(2, shape[2] - 1), filtered.selected(2, shape[2] - 1));
  }
  deliver(arguments, queue, converted(queue, filtered, result_type));
}

}  // namespace troika::cli
