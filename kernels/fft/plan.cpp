#include "kernels/fft/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <ranges>
#include <utility>

#include "troika/float_modes.hpp"

namespace troika {
namespace kernels {
namespace {

using Kind = FftProblem::Kind;
using Step = detail::FftPlanState::Step;

class StepMaker {
 public:
  StepMaker(const Checks& check, const Device& device, const FftProblem& problem)
      : check_{&check}, device_{&device}, problem_{&problem}, spectrum_{problem.spectrum_shape()} {}

  std::vector<Step> steps() && {
    // An axis of one point changes nothing, unless it is the one that makes a real signal complex.
    std::vector<int> axes = problem_->axes;
    std::erase_if(axes, [&](int axis) { return problem_->shape[axis] == 1 && !is_halved(axis); });
    has_several_steps_ = axes.size() > 1;
    if (problem_->kind == Kind::filter) {
      add_filter(axes.empty() ? std::vector{problem_->axes.front()} : axes);
    } else if (problem_->kind == Kind::inverse && !is_complex(problem_->type)) {
      for (const int axis : axes | std::views::reverse) add(axis, transform_task(axis, true));
    } else {
      for (const int axis : axes) add(axis, transform_task(axis, problem_->kind == Kind::inverse));
    }
    return std::move(steps_);
  }

 private:
  [[nodiscard]] bool is_halved(int axis) const {
    return !is_complex(problem_->type) && axis == problem_->axes.front();
  }

  [[nodiscard]] FftTask plain_task(int axis, std::int64_t length) const {
    const auto product = [](const std::int64_t* first, const std::int64_t* last) {
      return std::accumulate(first, last, std::int64_t{1}, std::multiplies{});
    };
    FftTask task =
        complex_task(problem_->spectrum_type(), product(spectrum_.begin(), spectrum_.begin() + axis), length,
                     product(spectrum_.begin() + axis + 1, spectrum_.end()));
    task.reproducible = problem_->reproducible;
    return task;
  }

  [[nodiscard]] FftTask transform_task(int axis, bool inverse) const {
    FftTask task = plain_task(axis, problem_->shape[axis]);
    task.input.conjugate = task.output.conjugate = inverse;
    const auto length = static_cast<double>(task.length);
    if (problem_->norm == FftNorm::ortho) task.scale = 1 / std::sqrt(length);
    if (problem_->norm == (inverse ? FftNorm::backward : FftNorm::forward)) task.scale = 1 / length;
    if (is_halved(axis) && inverse) {
      task.input.form = FftForm::hermitian;
      task.output.form = FftForm::real;
    } else if (is_halved(axis)) {
      task.input.form = FftForm::real;
      task.output.count = spectrum_[axis];
    }
    return task;
  }

  /// Forward, times the response, and back, along one axis.
  [[nodiscard]] FftTask fused_task(int axis) const {
    FftTask task = plain_task(axis, problem_->shape[axis]);
    task.filtered = task.output.conjugate = true;
    task.scale = 1 / static_cast<double>(task.length);
    if (is_halved(axis)) {
      task.input.form = task.output.form = FftForm::real;
      task.folded = task.length;
    }
    return task;
  }

  /// Times the response, and no more: a filter on transforms of one point.
  [[nodiscard]] FftTask product_task(int axis) const {
    FftTask task = plain_task(axis, spectrum_[axis]);
    task.columns *= std::exchange(task.length, 1);
    task.input.run = task.output.run = task.columns;
    task.filtered = task.output.conjugate = true;
    return task;
  }

  /// All workspace stays within the data's size, or four times that with Bluestein's convolution through
  /// memory.
  [[nodiscard]] FftRoom room_for(const FftTask& task) const {
    const bool is_real = !is_complex(problem_->type);
    const std::int64_t data = spectrum_.size();
    if (!is_real || problem_->kind == Kind::forward || !has_several_steps_) return {data, 4 * data};

    // The spectrum takes that much itself, so a step has what it can borrow. A last one that can borrow
    // nothing goes in small groups.
    if (task.output.form != FftForm::real) return {problem_->shape.size() / 2, 3 * data, !steps_.empty()};
    const bool takes_pairs = !task.reproducible && task.lanes == 1 && task.length % 2 == 0;
    return {takes_pairs ? data : data / 4, 3 * data};
  }

  bool try_to_add(int axis, const FftTask& task) {
    std::optional<AxisTransform> transform = AxisTransform::plan(*device_, task, room_for(task));
    if (transform) steps_.push_back({axis, std::move(*transform), task.filtered});
    return transform.has_value();
  }

  void add(int axis, const FftTask& task) {
    if (try_to_add(axis, task)) return;
    check_->refuse(
        fmt::format("axis {} has length {}, which is too long for {} unless the signal is complex and "
                    "the length has no prime factor above 7",
                    axis, problem_->shape[axis], device_->info().id),
        ErrorCode::unsupported);
  }

  void add_filter(std::vector<int> axes) {
    const int last = axes.back();
    axes.pop_back();
    for (const int axis : axes) add(axis, transform_task(axis, false));
    if (problem_->reproducible || !try_to_add(last, fused_task(last))) {
      has_several_steps_ = true;
      add(last, transform_task(last, false));
      add(last, product_task(last));
      add(last, transform_task(last, true));
    }
    for (const int axis : axes | std::views::reverse) add(axis, transform_task(axis, true));
  }

  const Checks* check_;
  const Device* device_;
  const FftProblem* problem_;
  Shape spectrum_;
  bool has_several_steps_ = false;
  std::vector<Step> steps_;
};

std::shared_ptr<const detail::FftPlanState> checked_plan(const Device& device, Type type, const Shape& shape,
                                                         const FftOptions& options) {
  const DefaultFloatModes modes;
  const Checks check{"FftPlan", device};
  check_fft_type(check, "the signal", type);
  const Kind kind = options.inverse ? Kind::inverse : Kind::forward;
  return std::make_shared<const detail::FftPlanState>(
      check, device,
      checked_problem(check, kind, type, shape, options.axes, options.norm, options.reproducible));
}

}  // namespace
}  // namespace kernels

detail::FftPlanState::FftPlanState(const kernels::Checks& check, const Device& device,
                                   const kernels::FftProblem& problem)
    : input_type{problem.type},
      input_shape{problem.shape},
      output_type{problem.type},
      output_shape{problem.shape},
      spectrum_shape{problem.spectrum_shape()} {
  if (problem.kind == kernels::Kind::forward) {
    output_type = problem.spectrum_type();
    output_shape = spectrum_shape;
  } else if (problem.kind == kernels::Kind::inverse) {
    input_type = problem.spectrum_type();
    input_shape = spectrum_shape;
  }
  if (problem.shape.size() > 0) steps = kernels::StepMaker{check, device, problem}.steps();
}

std::int64_t detail::FftPlanState::shared_workspace() const noexcept {
  std::int64_t most = 0;
  for (const Step& step : steps) {
    const std::int64_t size = step.transform.workspace_size(!needs_spectrum() || &step != &steps.front());
    std::int64_t borrowed = output_shape.size() / 2;
    if (&step == &steps.back()) borrowed = step.transform.may_work_in_input() ? spectrum_shape.size() : 0;
    if (!needs_spectrum() || size > borrowed) most = std::max(most, size);
  }
  return most;
}

FftPlan::FftPlan(const Device& device, Type type, const Shape& shape, const FftOptions& options)
    : device_{device}, state_{kernels::checked_plan(device, type, shape, options)} {}

Type FftPlan::input_type() const noexcept { return state_->input_type; }

const Shape& FftPlan::input_shape() const noexcept { return state_->input_shape; }

Type FftPlan::output_type() const noexcept { return state_->output_type; }

const Shape& FftPlan::output_shape() const noexcept { return state_->output_shape; }

int FftPlan::passes() const noexcept {
  int passes = 0;
  for (const kernels::Step& step : state_->steps) passes += step.transform.passes();
  return state_->input_shape.size() == 0 ? 0 : std::max(passes, 1);
}

std::size_t FftPlan::workspace_bytes() const noexcept {
  const std::int64_t spectrum = state_->needs_spectrum() ? state_->spectrum_shape.size() : 0;
  return (spectrum + state_->shared_workspace()) * size_of(complex_type(state_->input_type));
}

}  // namespace troika
