#include "troika/fft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/choice.hpp"
#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"
#include "cli/spectrum.hpp"
#include "cli/words.hpp"
#include "distributed/range.hpp"

namespace troika::cli {
namespace {

using distributed::with_extent;

/// One transform, in the terms of FftPlan.
struct Transform {
  Type type;  ///< Like the shape, the signal's.
  Shape shape;
  FftOptions options;
};

std::vector<int> default_axes(const FftArguments& arguments, const io::Contents& input) {
  const Shape& shape = input.array.shape();
  if (shape.rank() == 0) refuse("'" + arguments.input + "' holds a single value, with no axis to transform");
  if (input.format == io::Format::wav) return {0};
  // Recordings come as (samples, channels) and as (channels, samples).
  if (!arguments.rate.empty()) return {static_cast<int>(std::ranges::max_element(shape) - shape.begin())};
  if (io::is_image(input.format)) return {0, 1};
  return {shape.rank() - 1};
}

/// Counted from the first.
std::vector<int> parse_axes(const FftArguments& arguments, const Shape& shape) {
  const std::string& list = arguments.axes;
  std::vector<int> axes;
  for (std::size_t begin = 0; begin <= list.size();) {
    const std::size_t end = std::min(list.find(',', begin), list.size());
    const int given = parse_number<int>("each of --axes", list.substr(begin, end - begin));
    const int axis = checked_axis(arguments.input, shape, given);
    if (std::ranges::count(axes, axis) > 0) refuse(fmt::format("--axes names axis {} twice", axis));
    axes.push_back(axis);
    begin = end + 1;
  }
  return axes;
}

/// Of the real signal whose halved axis has `bins` in the spectrum.
std::int64_t real_length(const FftArguments& arguments, std::int64_t bins) {
  const std::int64_t even = 2 * (bins - 1);
  if (arguments.length.empty()) return std::max<std::int64_t>(even, 1);
  const auto length = parse_number<std::int64_t>("--length", arguments.length);
  if (length < 1 || length / 2 + 1 != bins) {
    refuse(fmt::format("--length is {}, but a half spectrum of {} comes from {} point(s)", length, bins,
                       bins == 1 ? "1" : fmt::format("{} or {}", even, even + 1)));
  }
  return length;
}

Transform parse_transform(const FftArguments& arguments, const io::Contents& input) {
  Shape shape = input.array.shape();
  FftOptions options{.inverse = arguments.inverse, .reproducible = arguments.reproducible};
  options.norm = parse_choice<FftNorm>(
      "--norm", arguments.norm,
      {{"backward", FftNorm::backward}, {"ortho", FftNorm::ortho}, {"forward", FftNorm::forward}});
  options.axes = arguments.axes.empty() ? default_axes(arguments, input) : parse_axes(arguments, shape);
  for (const int axis : options.axes) {
    if (shape[axis] > 0) continue;
    refuse(fmt::format("'{}' has shape {}, so axis {} has no samples to transform", arguments.input,
                       to_string(shape), axis));
  }
  if (arguments.real && !arguments.inverse && is_complex(input.array.type())) {
    refuse("'" + arguments.input + "' holds complex numbers; leave out --real, or add --inverse");
  }
  if (arguments.real && arguments.inverse) {
    shape = with_extent(shape, options.axes.back(), real_length(arguments, shape[options.axes.back()]));
  } else if (!arguments.length.empty()) {
    refuse("--length needs --inverse --real");
  }
  const Type precision = arithmetic_type(arguments, arguments.input, input.array);
  return {arguments.real ? precision : complex_type(precision), shape, options};
}

Executor executor_for(const FftArguments& arguments, const Transform& transform) {
  Executor executor{arguments, fft_work(transform.type, transform.shape, transform.options)};
  executor.check_arithmetic(transform.type);
  return executor;
}

Array apply(const Executor& executor, const Transform& transform, io::HostArray& input) {
  const auto& [type, shape, options] = transform;
  const Queue& queue = executor.queue();
  const Array source = upload(queue, input, options.inverse ? complex_type(type) : type);
  Array target = source;
  if (!is_complex(type)) {
    const int last = options.axes.back();
    target = options.inverse
                 ? Array{queue.device(), type, shape}
                 : Array{queue.device(), complex_type(type), with_extent(shape, last, shape[last] / 2 + 1)};
  }
  executor.run([&](const auto& on) { fft(on, source, target, transform.options); });
  return target;
}

/// One NaN or infinity in a signal spreads to every bin.
io::HostArray download_finite(const FftArguments& arguments, const Queue& queue, const Array& spectrum) {
  io::HostArray host = download(queue, spectrum);
  for (std::int64_t i = 0; i < spectrum.size(); ++i) {
    if (std::isfinite(std::abs(complex_at(host, i)))) continue;
    refuse(fmt::format("the spectrum of '{}' is not finite: it holds nan or inf, or is too large for {}",
                       arguments.input, name_of(real_type(host.type()))));
  }
  return host;
}

void deliver_values(const FftArguments& arguments, const Transform& transform, io::HostArray& input) {
  const int last = transform.options.axes.back();
  const bool halves = arguments.real && !arguments.inverse;
  check_result(arguments, transform.type,
               halves ? with_extent(transform.shape, last, transform.shape[last] / 2 + 1) : transform.shape);
  const Executor executor = executor_for(arguments, transform);
  const Queue& queue = executor.queue();
  deliver(arguments, queue, apply(executor, transform, input));
}

void report_frequencies(const FftArguments& arguments, Transform transform, io::Contents& input) {
  const double rate =
      arguments.rate.empty() ? input.sample_rate : parse_number<double>("--rate", arguments.rate);
  if (!std::isnormal(rate) || rate < 0) refuse("--rate must be above 0, not " + arguments.rate);
  if (transform.options.axes.size() != 1)
    refuse("frequencies are found along one axis, but --axes names more");
  if (transform.shape.size() == 0) refuse("'" + arguments.input + "' has no channels");
  const int axis = transform.options.axes[0];
  const bool is_real = !is_complex(input.array.type());
  if (is_real) transform.type = real_type(transform.type);
  transform.options.norm = FftNorm::forward;

  const Executor executor = executor_for(arguments, transform);
  const Queue& queue = executor.queue();
  const Array spectrum = apply(executor, transform, input.array);
  std::vector<int> order(spectrum.rank());
  std::iota(order.begin(), order.end(), 0);
  std::rotate(order.begin() + axis, order.begin() + axis + 1, order.end());
  io::HostArray bins = download_finite(arguments, queue, spectrum.permuted(order));
  bins.reshape({spectrum.size() / spectrum.shape()[axis], spectrum.shape()[axis]});
  print_peaks({std::move(bins), transform.shape[axis], is_real}, rate);
}

void write_picture(const FftArguments& arguments, Transform transform, io::Contents& input) {
  const Shape& shape = transform.shape;
  const auto cannot = [&](const std::string& cause) {
    refuse(fmt::format("cannot draw '{}': {}; write .npy instead", arguments.output, cause));
  };
  if (arguments.inverse) cannot("a picture shows a spectrum, and --inverse gives a signal");
  if (input.format == io::Format::wav) cannot("a sound's spectrum has one axis, and a picture needs two");
  if (shape.rank() < 2 || shape.rank() > 3 || io::channels_of(shape) > 4 || shape.size() == 0) {
    cannot("a picture needs rows, columns and 1 to 4 channels, not shape " + to_string(shape));
  }
  if (std::ranges::count(transform.options.axes, 2) > 0)
    cannot("it needs --axes 0,1, since axis 2 holds the channels");
  io::check_output(arguments.output, Type::u8, {shape[0], shape[1]});
  // A picture has both halves of a real signal's spectrum.
  transform.type = complex_type(transform.type);

  const Executor executor = executor_for(arguments, transform);
  const Queue& queue = executor.queue();
  const io::HostArray spectrum = download_finite(arguments, queue, apply(executor, transform, input.array));
  const bool has_alpha = io::is_image(input.format) && io::has_alpha(shape);
  io::write_file(arguments.output, spectrum_picture(spectrum, transform.options.axes,
                                                    io::channels_of(shape) - (has_alpha ? 1 : 0)));
}

}  // namespace

void run_fft(const FftArguments& arguments) {
  const bool may_report = arguments.output.empty() && !arguments.inverse;
  if (!arguments.rate.empty() && !may_report) {
    refuse("--rate prints the strongest frequencies, so it goes with neither -o nor --inverse");
  }
  io::Contents input = read_input(arguments, arguments.input);
  const Transform transform = parse_transform(arguments, input);
  if (may_report && (input.format == io::Format::wav || !arguments.rate.empty())) {
    report_frequencies(arguments, transform, input);
  } else if (writes_image(arguments)) {
    write_picture(arguments, transform, input);
  } else {
    deliver_values(arguments, transform, input.array);
  }
}

}  // namespace troika::cli
