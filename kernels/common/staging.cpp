#include "kernels/common/staging.hpp"

#include "troika/copy.hpp"

namespace troika::kernels {

Array packed_copy(const Queue& queue, const Array& array) {
  Array packed = queue.scratch(array.type(), array.shape());
  copy(queue, array, packed);
  return packed;
}

Array contiguous(const Queue& queue, const Array& array) {
  return array.is_contiguous() ? array : packed_copy(queue, array);
}

bool starts_aligned(const Array& array, std::int64_t bytes) {
  return array.buffer().alignment() % bytes == 0 && array.offset() * size_of(array.type()) % bytes == 0;
}

}  // namespace troika::kernels
