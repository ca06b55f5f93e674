#include "troika/convolve.hpp"

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/filter.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"
#include "troika/copy.hpp"

namespace troika::cli {
namespace {

ConvolveOptions parse_options(const ConvolveArguments& arguments) {
  ConvolveOptions options{.correlate = arguments.correlate, .reproducible = arguments.reproducible};
  options.border = parse_choice<Border>("--border", arguments.border,
                                        {{"reflect", Border::reflect},
                                         {"constant", Border::constant},
                                         {"nearest", Border::nearest},
                                         {"mirror", Border::mirror},
                                         {"wrap", Border::wrap}});
  options.method = parse_choice<ConvolveMethod>("--method", arguments.method,
                                                {{"automatic", ConvolveMethod::automatic},
                                                 {"direct", ConvolveMethod::direct},
                                                 {"fft", ConvolveMethod::fft}});
  if (!arguments.border_value.empty()) {
    if (options.border != Border::constant) refuse("--border-value needs --border constant");
    options.border_value = parse_number<double>("--border-value", arguments.border_value);
  }
  return options;
}

void check_image(const std::string& path, const io::HostArray& image) {
  if (is_complex(image.type())) refuse("'" + path + "' holds complex numbers, but an image is real");
  if (image.shape().rank() < 2 || image.shape().rank() > 4) {
    refuse(
        "'" + path + "' has shape " + to_string(image.shape()) +
        ", but an image is (rows, columns), (rows, columns, channels) or (batch, rows, columns, channels)");
  }
}

}  // namespace

void run_convolve(const ConvolveArguments& arguments) {
  const ConvolveOptions options = parse_options(arguments);
  const Filter filter = parse_filter(arguments);
  io::Contents contents = read_input(arguments, arguments.image);
  io::HostArray& input = contents.array;
  check_image(arguments.image, input);
  const Shape& shape = input.shape();
  const Type sums = arithmetic_type(arguments, arguments.image, input);
  const Type result = writes_image(arguments) ? input.type() : sums;
  check_result(arguments, result, shape);

  const Executor executor{arguments, convolve_work(sums, shape, filter)};
  executor.check_arithmetic(sums);
  const Queue& queue = executor.queue();
  // The kernels widen and round u8 and u16 themselves, but only to and from f32.
  const bool keeps_levels = sums == Type::f32 && (input.type() == Type::u8 || input.type() == Type::u16);
  const Array image = upload(queue, input, keeps_levels ? input.type() : sums);
  const Array filtered{queue.device(), keeps_levels ? result : sums, shape};
  executor.run([&](const auto& on) { convolve(on, image, filter, filtered, options); });
  // Filtering alpha too and putting it back keeps the filter's reads and writes dense.
  if (io::is_image(contents.format) && io::has_alpha(shape)) {
    copy(queue, image.selected(2, shape[2] - 1), filtered.selected(2, shape[2] - 1));
  }
  deliver(arguments, queue, converted(queue, filtered, result));
}

}  // namespace troika::cli
