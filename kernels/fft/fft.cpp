#include "troika/fft.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "kernels/fft/plan.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

void check_types(const Checks& check, Type input, Type output, bool inverse) {
  check_fft_type(check, "input", input);
  check_fft_type(check, "output", output);
  const auto refuse = [&](std::string_view cause) {
    check.refuse(fmt::format("input is {} and output is {}, but {}", name_of(input), name_of(output), cause));
  };
  if (complex_type(input) != complex_type(output)) refuse("their precision must be the same");
  if (!is_complex(input) && !is_complex(output)) refuse("a spectrum is complex");
  if (inverse && !is_complex(input)) refuse("an inverse transform takes a complex spectrum");
  if (!inverse && !is_complex(output)) refuse("only an inverse transform gives a real signal");
}

/// The response as complex values of the spectrum's shape, which writing `output` leaves as they are.
Array checked_response(const Checks& check, const Queue& queue, const detail::FftPlanState& plan,
                       const Array& response, const Array& output) {
  const Type type = complex_type(output.type());
  check.on_device("response", response);
  if (response.type() != type && response.type() != real_type(type)) {
    check.refuse(fmt::format(
        "response is {}, but an input of {} needs {} or {}; convert it with troika::copy",
        name_of(response.type()), name_of(output.type()), name_of(type), name_of(real_type(type))));
  }
  const Shape& shape = response.shape();
  const Shape& spectrum = plan.spectrum_shape;
  if (shape.rank() > spectrum.rank() ||
      !std::equal(shape.begin(), shape.end(), spectrum.end() - shape.rank(),
                  [](std::int64_t own, std::int64_t wanted) { return own == wanted || own == 1; })) {
    check.refuse(fmt::format("response has shape {}, which does not broadcast to the spectrum's shape {}",
                             to_string(shape), to_string(spectrum)));
  }
  if (response.type() == type && !may_overlap(response, output)) return response.broadcast_to(spectrum);
  const Array own = queue.scratch(type, shape);
  copy(queue, response, own);
  return own.broadcast_to(spectrum);
}

}  // namespace
}  // namespace kernels

void fft(const Queue& queue, const Array& input, const Array& output, const FftOptions& options) {
  using Kind = kernels::FftProblem::Kind;
  const DefaultFloatModes modes;
  const TraceRange range{queue, "fft"};
  const kernels::Checks check{"fft", queue};
  check.on_device("input", input);
  check.on_device("output", output);
  kernels::check_types(check, input.type(), output.type(), options.inverse);
  const Array& signal = is_complex(output.type()) ? input : output;
  const kernels::FftProblem problem =
      kernels::checked_problem(check, options.inverse ? Kind::inverse : Kind::forward, signal.type(),
                               signal.shape(), options.axes, options.norm, options.reproducible);
  if (is_complex(output.type())) {
    check.has_shape("output", output, problem.spectrum_shape());
  } else if (input.shape() != problem.spectrum_shape()) {
    check.refuse(fmt::format("input has shape {}, but the spectrum of a real output of shape {} has shape {}",
                             to_string(input.shape()), to_string(output.shape()),
                             to_string(problem.spectrum_shape())));
  }
  check.writable("output", output);
  kernels::run_plan(queue, *kernels::cached_plan(check, queue.device(), problem), input, output);
}

void fft(const Queue& queue, const Array& input, const Array& output, const FftPlan& plan) {
  const DefaultFloatModes modes;
  const TraceRange range{queue, "fft"};
  const kernels::Checks check{"fft", queue};
  if (plan.device() != queue.device()) {
    check.refuse(fmt::format("the plan is for another device ({}) than the queue ({})",
                             plan.device().info().id, queue.device().info().id));
  }
  const auto check_array = [&](std::string_view name, const Array& array, Type type, const Shape& shape) {
    check.on_device(name, array);
    if (array.type() == type && array.shape() == shape) return;
    check.refuse(fmt::format("{} is {} of shape {}, but the plan is for {} of shape {}", name,
                             name_of(array.type()), to_string(array.shape()), name_of(type),
                             to_string(shape)));
  };
  check_array("input", input, plan.input_type(), plan.input_shape());
  check_array("output", output, plan.output_type(), plan.output_shape());
  check.writable("output", output);
  kernels::run_plan(queue, detail::FftPlanState::of(plan), input, output);
}

void spectral_filter(const Queue& queue, const Array& input, const Array& response, const Array& output,
                     const SpectralFilterOptions& options) {
  const DefaultFloatModes modes;
  const TraceRange range{queue, "spectral_filter"};
  const kernels::Checks check{"spectral_filter", queue};
  check.on_device("input", input);
  kernels::check_fft_type(check, "input", input.type());
  if (output.type() != input.type()) {
    check.refuse(fmt::format("input is {} and output is {}, but their type must be the same",
                             name_of(input.type()), name_of(output.type())));
  }
  check.output("output", output, input.type(), input.shape());
  const auto plan = kernels::cached_plan(
      check, queue.device(),
      kernels::checked_problem(check, kernels::FftProblem::Kind::filter, input.type(), input.shape(),
                               options.axes, FftNorm::backward, options.reproducible));
  kernels::run_plan(queue, *plan, input, output,
                    kernels::checked_response(check, queue, *plan, response, output));
}

}  // namespace troika
