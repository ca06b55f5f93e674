#include "troika/fft.hpp"

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

std::vector<int> parse_axes(const std::string& list) {
  std::vector<int> axes;
  for (std::size_t begin = 0; !list.empty() && begin <= list.size();) {
    const std::size_t end = std::min(list.find(',', begin), list.size());
    axes.push_back(parse_number<int>("each of --axes", list.substr(begin, end - begin)));
    begin = end + 1;
  }
  return axes;
}

}  // namespace

void run_fft(const FftArguments& arguments) {
  FftOptions options{.inverse = arguments.inverse, .axes = parse_axes(arguments.axes)};
  if (!arguments.type.empty() && arguments.type != name_of(Type::f32)) {
    refuse("--type " + arguments.type + " is not supported: this subcommand computes in f32 only");
  }
  const io::Contents input = io::read_file(arguments.input);
  if (arguments.type.empty()) check_exact(arguments.input, input.array, Type::f32);
  if (options.axes.empty() && io::is_image(input.format)) options.axes = {0, 1};
  check_result(arguments, Type::c32, input.array.shape());

  const Queue queue{open_device(arguments.backend)};
  const Array data = upload(queue, input.array, Type::c32);
  fft(queue, data, data, options);
  deliver(arguments, queue, data);
}

}  // namespace troika::cli
