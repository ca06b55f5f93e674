#include "kernels/common/checks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace troika::kernels {

void Checks::input(std::string_view name, const Array& array, Type type) const {
  on_device(name, array);
  if (array.type() != type) {
    refuse(fmt::format("{} is {}, but only {} is supported; convert it with troika::copy", name,
                       name_of(array.type()), name_of(type)),
           ErrorCode::unsupported);
  }
}

void Checks::output(std::string_view name, const Array& array, Type type, const Shape& shape) const {
  input(name, array, type);
  if (array.shape() != shape) {
    refuse(fmt::format("{} has shape {}, but the result has shape {}", name, to_string(array.shape()),
                       to_string(shape)));
  }
  writable(name, array);
}

void Checks::on_device(std::string_view name, const Array& array) const {
  if (array.device() != queue_->device()) {
    refuse(fmt::format("{} is on another device ({}) than the queue ({}); move it with troika::copy", name,
                       array.device().info().id, queue_->device().info().id));
  }
}

void Checks::writable(std::string_view name, const Array& array) const {
  if (may_overlap_itself(array)) {
    refuse(fmt::format("{} cannot be written, since its strides {} repeat elements", name,
                       to_string(array.strides())));
  }
}

float Checks::real_f32(std::string_view name, Scalar value) const {
  if (value.imag() != 0) refuse(fmt::format("{} is complex, but the data is real", name));
  if (std::isfinite(value.real()) && std::abs(value.real()) > std::numeric_limits<float>::max()) {
    refuse(
        fmt::format("{} is {}, which is beyond the range of f32", name, static_cast<double>(value.real())));
  }
  return static_cast<float>(value.real());
}

void Checks::refuse(std::string_view cause, ErrorCode code) const {
  throw Error{code, fmt::format("{}: {}", operation_, cause)};
}

}  // namespace troika::kernels
