#include "tests/kernels/matmul/product.hpp"

#include <algorithm>
#include <utility>

namespace troika::test {
namespace {

Strides strides_of(const View& view, const Shape& shape, Type type) {
  if (view.strides) return *view.strides;
  std::int64_t pitch = shape[view.transposed ? -2 : -1] * view.step + view.padding;
  if (view.pitch == Pitch::odd) pitch |= 1;
  while (view.pitch == Pitch::aligned && pitch * size_of(type) % 16 != 0) ++pitch;

  std::vector<std::int64_t> strides{pitch, view.step};
  if (view.transposed) std::swap(strides[0], strides[1]);
  std::int64_t span = pitch * shape[view.transposed ? -1 : -2];
  for (int axis = -3; axis >= -shape.rank(); --axis) {
    strides.insert(strides.begin(), span + view.batch_gap);
    span = strides.front() * shape[axis];
  }
  for (std::int64_t& stride : strides) stride = view.flipped ? -stride : stride;
  return Strides{strides};
}

}  // namespace

Product in_layout(Product product, int layout) {
  product.a.transposed = layout / 2 == 1;
  product.b.transposed = layout % 2 == 1;
  return product;
}

int layout_of(const Product& product) {
  return (product.a.transposed ? 2 : 0) + (product.b.transposed ? 1 : 0);
}

Product with_pitch(Product product, Pitch pitch) {
  product.a.pitch = product.b.pitch = product.c.pitch = pitch;
  return product;
}

reference::Placement place(const View& view, const Shape& shape, Type type) {
  reference::Placement placement{shape, strides_of(view, shape, type), view.offset};
  for (int axis = 0; axis < shape.rank() && shape.size() > 0; ++axis) {
    placement.offset -= std::min<std::int64_t>(placement.strides[axis], 0) * (shape[axis] - 1);
  }
  return placement;
}

std::string to_string(const Arithmetic& arithmetic) {
  const std::string type{name_of(arithmetic.type)};
  return arithmetic.precision == Precision::full ? type
                                                 : type + " as " + std::string{name_of(arithmetic.precision)};
}

}  // namespace troika::test
