#include "troika/random.hpp"

#include <functional>

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

Shape parse_shape(const std::string& text) {
  std::vector<std::int64_t> extents;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('x', start), text.size());
    extents.push_back(parse_number<std::int64_t>("each extent of --shape", text.substr(start, end - start)));
    start = end + 1;
  }
  return Shape{extents};
}

template <typename T>
T number_or(const std::string& option, const std::string& text, T otherwise) {
  return text.empty() ? otherwise : parse_number<T>(option, text);
}

struct Drawing {
  Distribution distribution;
  std::function<void(const Queue&, const Array&)> fill;
};

Drawing parse_drawing(const RandomArguments& arguments, Type type) {
  const auto seed = parse_number<std::uint64_t>("--seed", arguments.seed);
  const auto offset = parse_number<std::uint64_t>("--offset", arguments.offset);
  if (arguments.normal) {
    if (is_integer(type)) refuse("--normal needs --type f32 or f64");
    const NormalOptions options{seed, offset, number_or("--mean", arguments.mean, 0.0),
                                number_or("--deviation", arguments.deviation, 1.0)};
    return {Distribution::normal,
            [=](const Queue& queue, const Array& y) { random_normal(queue, y, options); }};
  }
  if (!is_integer(type)) {
    const UniformOptions options{seed, offset, number_or("--low", arguments.low, 0.0),
                                 number_or("--high", arguments.high, 1.0)};
    return {Distribution::uniform,
            [=](const Queue& queue, const Array& y) { random_uniform(queue, y, options); }};
  }
  const RandomOptions options{seed, offset};
  if (arguments.high.empty()) {
    if (!arguments.low.empty()) refuse("--low needs --high, for integers");
    return {Distribution::bits, [=](const Queue& queue, const Array& y) { random_bits(queue, y, options); }};
  }
  const auto low = number_or<std::int64_t>("--low", arguments.low, 0);
  const auto high = parse_number<std::int64_t>("--high", arguments.high);
  return {Distribution::integers,
          [=](const Queue& queue, const Array& y) { random_integers(queue, low, high, y, options); }};
}

}  // namespace

void run_random(const RandomArguments& arguments) {
  const Shape shape = parse_shape(arguments.shape);
  const Type type = arguments.type.empty() ? Type::f32 : parse_real_type("--type", arguments.type);
  const Drawing drawing = parse_drawing(arguments, type);
  check_result(arguments, type, shape);

  const Queue queue{open_for(arguments, random_work(drawing.distribution, type, shape))};
  const Array values{queue.device(), type, shape};
  drawing.fill(queue, values);
  deliver(arguments, queue, values);
}

}  // namespace troika::cli
