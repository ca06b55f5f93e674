#include "kernels/common/checks.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "troika/reproducible.hpp"

namespace troika::kernels {
namespace {

template <typename Real>
Real real_part(const Checks& check, std::string_view name, Scalar value) {
  if (value.imag() != 0) check.refuse(fmt::format("{} is complex, but the data is real", name));
  if (std::isfinite(value.real()) && std::abs(value.real()) > std::numeric_limits<Real>::max()) {
    check.refuse(fmt::format("{} is {:g}, which is beyond the range of {}", name, value.real(),
                             name_of(type_of<Real>)));
  }
  return static_cast<Real>(value.real());
}

}  // namespace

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
  has_shape(name, array, shape);
  writable(name, array);
}

void Checks::has_shape(std::string_view name, const Array& array, const Shape& shape) const {
  if (array.shape() != shape) {
    refuse(fmt::format("{} has shape {}, but the result has shape {}", name, to_string(array.shape()),
                       to_string(shape)));
  }
}

void Checks::broadcasts(std::string_view name, const Array& array, std::string_view target,
                        const Shape& shape) const {
  const Shape& from = array.shape();
  bool fits = from.rank() <= shape.rank();
  for (int axis = -from.rank(); fits && axis < 0; ++axis) fits = from[axis] == 1 || from[axis] == shape[axis];
  if (fits) return;
  refuse(fmt::format("{} has shape {}, which does not broadcast to the {}'s shape {}", name, to_string(from),
                     target, to_string(shape)));
}

void Checks::on_device(std::string_view name, const Array& array) const {
  if (array.device() != *device_) {
    refuse(fmt::format("{} is on another device ({}) than the queue ({}); move it with troika::copy", name,
                       array.device().info().id, device_->info().id));
  }
}

void Checks::writable(std::string_view name, const Array& array) const {
  if (may_overlap_itself(array)) {
    refuse(fmt::format("{} cannot be written, since its strides {} repeat elements", name,
                       to_string(array.strides())));
  }
}

void Checks::has_arithmetic(Type type) const {
  if (real_type(type) != Type::f64 || device_ == nullptr || device_->info().has_f64) return;
  const DeviceInfo& device = device_->info();
  refuse(fmt::format("{} needs f64 arithmetic, which {} ({}) does not have", name_of(type), device.id,
                     device.name),
         ErrorCode::unsupported);
}

void Checks::can_reproduce() const {
  if (device_ == nullptr) return;
  const DeviceInfo& device = device_->info();
  if (troika::can_reproduce(device)) return;
  refuse(fmt::format("a reproducible result needs {}, which {} ({}) does not have",
                     lack_for_reproducing(device), device.id, device.name),
         ErrorCode::unsupported);
}

float Checks::real_f32(std::string_view name, Scalar value) const {
  return real_part<float>(*this, name, value);
}

double Checks::real_f64(std::string_view name, Scalar value) const {
  return real_part<double>(*this, name, value);
}

void Checks::refuse(std::string_view cause, ErrorCode code) const {
  throw Error{code, fmt::format("{}: {}", operation_, cause)};
}

}  // namespace troika::kernels
