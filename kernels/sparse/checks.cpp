#include <fmt/format.h>

#include "kernels/sparse/state.hpp"

namespace troika::kernels {

void check_same_device(const Checks& check, std::string_view name, const Device& device, const Queue& queue) {
  if (device == queue.device()) return;
  check.refuse(fmt::format("{} was made on another device ({}) than the queue's ({})", name, device.info().id,
                           queue.device().info().id));
}

void check_square(const Checks& check, const SparseMatrix& matrix) {
  if (matrix.shape()[0] != matrix.shape()[1])
    check.refuse(fmt::format("the matrix has shape {}, but must be square", to_string(matrix.shape())));
}

HostCsr download_square(const Checks& check, const Queue& queue, const SparseMatrix& matrix) {
  check_square(check, matrix);
  return detail::SparseState::of(matrix).download(check, queue);
}

void check_vectors(const Checks& check, std::string_view name, const Array& array, Type type,
                   std::int64_t length, bool may_be_several) {
  check.on_device(name, array);
  if (array.type() != type) {
    check.refuse(fmt::format("{} is {}, but the matrix is {}{}", name, name_of(array.type()), name_of(type),
                             is_complex(array.type()) ? "" : "; convert it with troika::copy"),
                 ErrorCode::unsupported);
  }
  if (array.rank() < 1 || array.rank() > (may_be_several ? 2 : 1) || array.shape()[0] != length) {
    check.refuse(fmt::format("{} has shape {}, but the matrix needs a vector of {}{}", name,
                             to_string(array.shape()), length,
                             may_be_several ? ", or several as columns" : ""));
  }
}

void check_pivot(const Checks& check, double pivot, Type type, std::int32_t row) {
  if (type == Type::f32 ? static_cast<float>(pivot) != 0 : pivot != 0) return;
  check.refuse(fmt::format("the pivot of row {} (counted from 1) is zero or absent", row + 1));
}

}  // namespace troika::kernels
