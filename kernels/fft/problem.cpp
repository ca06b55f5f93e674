#include "kernels/fft/problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace troika::kernels {

Shape FftProblem::spectrum_shape() const {
  if (is_complex(type)) return shape;
  std::vector<std::int64_t> extents(shape.begin(), shape.end());
  extents[axes.front()] = shape[axes.front()] / 2 + 1;
  return Shape{extents};
}

void check_fft_type(const Checks& check, std::string_view name, Type type) {
  if (!is_complex(type) && type != Type::f32 && type != Type::f64) {
    check.refuse(
        fmt::format("{} is {}, but only c32, c64, f32 and f64 are supported; convert it with troika::copy",
                    name, name_of(type)),
        ErrorCode::unsupported);
  }
  check.has_arithmetic(type);
}

FftProblem checked_problem(const Checks& check, FftProblem::Kind kind, Type type, const Shape& shape,
                           std::vector<int> axes, FftNorm norm, bool reproducible) {
  if (reproducible) check.can_reproduce();
  if (norm != FftNorm::backward && norm != FftNorm::ortho && norm != FftNorm::forward) {
    check.refuse(fmt::format("{} is not a norm", static_cast<int>(norm)));
  }
  if (shape.rank() == 0) check.refuse("input is a single value, with no axis to transform");
  if (axes.empty()) axes = {-1};
  for (int& axis : axes) {
    if (axis < -shape.rank() || axis >= shape.rank()) {
      check.refuse(fmt::format("shape {} has no axis {}", to_string(shape), axis));
    }
    if (axis < 0) axis += shape.rank();
    if (shape[axis] == 0) check.refuse(fmt::format("axis {} of shape {} is empty", axis, to_string(shape)));
  }
  const int last = axes.back();
  std::ranges::sort(axes, std::greater{});
  if (const auto twice = std::ranges::adjacent_find(axes); twice != axes.end()) {
    check.refuse(fmt::format("axis {} is given twice", *twice));
  }
  if (!is_complex(type)) {
    const auto halved = std::ranges::find(axes, last);
    std::rotate(axes.begin(), halved, halved + 1);
  }
  return {kind, type, shape, std::move(axes), norm, reproducible};
}

}  // namespace troika::kernels
