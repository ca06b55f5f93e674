// A group shares a batch of small products. Of one product, each device holds the smaller operand, and they
// share the other's rows or columns. An operand that a device cannot hold is halved until it can.
#include "distributed/sharing.hpp"

namespace troika {
namespace distributed {
namespace {

/// Rows or columns that keep a GPU busy.
constexpr std::int64_t useful_lines = 512;

struct Product {
  Array a;  ///< All three have the same rank, of 2 or more.
  Array b;
  Array c;
  MatmulOptions options;

  [[nodiscard]] std::int64_t depth() const { return a.shape()[-1]; }
  [[nodiscard]] Work work() const { return matmul_work(a.type(), a.shape(), b.shape(), options.precision); }
  [[nodiscard]] bool reads_c() const { return options.beta.real() != 0 || options.beta.imag() != 0; }

  /// Whether an operand has a part for each index of this axis of c.
  [[nodiscard]] bool cuts_a(int axis) const {
    return axis != c.rank() - 1 && a.shape()[axis] == c.shape()[axis];
  }
  [[nodiscard]] bool cuts_b(int axis) const {
    return axis != c.rank() - 2 && b.shape()[axis] == c.shape()[axis];
  }
  [[nodiscard]] Product along(int axis, Range range) const {
    return {cuts_a(axis) ? part(a, axis, range) : a, cuts_b(axis) ? part(b, axis, range) : b,
            part(c, axis, range), options};
  }
  [[nodiscard]] std::size_t cut_bytes(int axis) const {
    return c.size_bytes() + (cuts_a(axis) ? a.size_bytes() : 0) + (cuts_b(axis) ? b.size_bytes() : 0);
  }
  [[nodiscard]] std::size_t shared_bytes(int axis) const {
    return a.size_bytes() + b.size_bytes() + c.size_bytes() - cut_bytes(axis);
  }
};

Product with_equal_ranks(Product product) {
  auto& [a, b, c, options] = product;
  if (b.rank() == 1) {
    b = with_new_axis(b, 1);
    c = with_new_axis(c, c.rank());
  }
  if (a.rank() == 1) c = with_new_axis(c, c.rank() - 1);
  while (a.rank() < c.rank()) a = with_new_axis(a, 0);
  while (b.rank() < c.rank()) b = with_new_axis(b, 0);
  return product;
}

void share_axis(Sharing& sharing, const Product& product, int axis) {
  const bool cuts_a = product.cuts_a(axis);
  const bool cuts_b = product.cuts_b(axis);
  const auto cut = [&](Range range) {
    const Product piece = product.along(axis, range);
    // A shared operand comes first.
    const auto run = [&](const Queue& queue, auto in, auto out) {
      matmul(queue, in[cuts_b ? 0 : 1], in[cuts_b ? 1 : 0], out[0], product.options);
    };
    Chunk chunk{{}, {piece.c}, run, product.reads_c()};
    if (cuts_a) chunk.inputs.push_back(piece.a);
    if (cuts_b) chunk.inputs.push_back(piece.b);
    return chunk;
  };
  Job job{product.work(), product.c.shape()[axis], product.cut_bytes(axis), cut};
  if (!cuts_a || !cuts_b) job.shared.push_back(cuts_a ? product.b : product.a);
  if (axis >= product.c.rank() - 2) job.useful_units = std::min(useful_lines, job.units / 4);
  sharing.run(job);
}

void multiply(Sharing& sharing, const Product& product);

void halve(Sharing& sharing, const Product& product, int axis) {
  const std::int64_t extent = product.c.shape()[axis];
  multiply(sharing, product.along(axis, {0, extent / 2}));
  multiply(sharing, product.along(axis, {extent / 2, extent}));
}

/// The second half adds to the first's result.
void halve_depth(Sharing& sharing, const Product& product) {
  Product half = product;
  for (const Range range : {Range{0, product.depth() / 2}, Range{product.depth() / 2, product.depth()}}) {
    half.a = part(product.a, -1, range);
    half.b = part(product.b, -2, range);
    multiply(sharing, half);
    half.options.beta = 1;
  }
}

void multiply(Sharing& sharing, const Product& product) {
  const Shape& shape = product.c.shape();
  const int rows = shape.rank() - 2;
  const auto fits = [&](int axis, std::size_t unit_bytes) {
    return product.cut_bytes(axis) / shape[axis] <= unit_bytes &&
           product.shared_bytes(axis) <= sharing.most_shared_bytes();
  };
  for (int axis = 0; axis < rows; ++axis) {
    if (shape[axis] == 1) continue;
    return fits(axis, sharing.chunk_bytes()) ? share_axis(sharing, product, axis)
                                             : halve(sharing, product, axis);
  }
  const int axis = shape[rows] >= shape[rows + 1] ? rows : rows + 1;
  const int other = 2 * rows + 1 - axis;
  if (fits(axis, sharing.most_chunk_bytes())) return share_axis(sharing, product, axis);
  // Adding to c would change the order of a reproducible sum, and round a half-precision one twice.
  const bool may_add = !product.options.reproducible && size_of(product.c.type()) > 2;
  if (may_add && product.depth() > shape[other]) return halve_depth(sharing, product);
  if (shape[other] > 1) return halve(sharing, product, other);
  share_axis(sharing, product, axis);  // It fits, or the device says that it does not.
}

}  // namespace
}  // namespace distributed

GroupReport matmul(const DeviceGroup& group, const Array& a, const Array& b, const Array& c,
                   const MatmulOptions& options) {
  distributed::Sharing sharing{"matmul", group};
  sharing.input("a", a);
  sharing.input("b", b);
  sharing.output("c", c, matmul_shape(a.shape(), b.shape()));
  if (a.size() == 0 || b.size() == 0) {
    matmul(sharing.host(), a, b, c, options);
  } else {
    distributed::multiply(sharing, distributed::with_equal_ranks({a, b, c, options}));
  }
  return sharing.finish();
}

}  // namespace troika
