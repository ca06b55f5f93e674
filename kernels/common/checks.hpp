// The argument checks that every operation makes, with one wording for each fault.
#pragma once

#include <string_view>

#include "troika/queue.hpp"
#include "troika/scalar.hpp"

namespace troika::kernels {

class Checks {
 public:
  Checks(std::string_view operation, const Queue& queue) : Checks{operation, queue.device()} {}
  Checks(std::string_view operation, const Device& device) : operation_{operation}, device_{&device} {}
  /// For types and shapes alone, with no device to hold them against.
  explicit Checks(std::string_view operation) : operation_{operation} {}

  /// `array` is on the queue's device and has this type.
  void input(std::string_view name, const Array& array, Type type) const;
  /// The same, and it has this shape and can be written.
  void output(std::string_view name, const Array& array, Type type, const Shape& shape) const;
  void has_shape(std::string_view name, const Array& array, const Shape& shape) const;
  void broadcasts(std::string_view name, const Array& array, std::string_view target,
                  const Shape& shape) const;
  void on_device(std::string_view name, const Array& array) const;
  void writable(std::string_view name, const Array& array) const;
  /// The device, if there is one, can compute in this type.
  void has_arithmetic(Type type) const;
  /// The device, if there is one, has the arithmetic that reproducible results need.
  void can_reproduce() const;
  /// A real option, rounded to f32 or f64.
  [[nodiscard]] float real_f32(std::string_view name, Scalar value) const;
  [[nodiscard]] double real_f64(std::string_view name, Scalar value) const;

  /// Throws "OPERATION: CAUSE".
  [[noreturn]] void refuse(std::string_view cause, ErrorCode code = ErrorCode::invalid_argument) const;

 private:
  std::string_view operation_;
  const Device* device_ = nullptr;
};

}  // namespace troika::kernels
