#pragma once

#include <stdexcept>
#include <string>

#include "troika/export.hpp"

namespace troika {

/// Why a call failed. The numbers are fixed; new codes go last.
enum class ErrorCode {
  invalid_argument = 1,  ///< The call is wrong on any device: a shape, a type, a range.
  unsupported = 2,       ///< The call makes sense, but this device or this release cannot do it.
  unavailable = 3,       ///< No such device, or its driver or compiler is missing.
  out_of_memory = 4,     ///< The device still works afterwards.
  compile_failed = 5,    ///< The message carries the compiler's log.
  kernel_failed = 6,     ///< A CPU kernel threw. The queue still works afterwards.
  device_lost = 7,       ///< A GPU fault, or a handle inherited through fork. It lasts.
  driver_failed = 8,     ///< Any other refusal by a driver or the system.
  no_convergence = 9,    ///< An iterative solver stopped short of its tolerance.
};

/// What Troika throws. The message names the operation, the argument and, where there is one, the cure.
class TROIKA_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error{message}, code_{code} {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace troika
