// A complex product is four real ones, so it runs on whatever real kernels a device has. The operands are
// split into planes of real and imaginary parts, and combine.h joins the product's planes in c. Only that
// last step touches c, which may therefore overlap an input. Three real products would do, but lose the
// accuracy of a part that is much smaller than the other.
#include "kernels/matmul/complex.hpp"

#include <algorithm>
#include <array>
#include <complex>
#include <cstdlib>
#include <span>

#include "embedded/matmul/combine.cl.hpp"
#include "embedded/matmul/combine.cu.hpp"
#include "kernels/common/arithmetic.hpp"
#include "kernels/common/checks.hpp"
#include "kernels/common/programs.hpp"
#include "kernels/matmul/combine.h"
#include "troika/copy.hpp"

namespace troika::kernels {
namespace {

static_assert(combine_axes == max_rank);

/// GPUs load rows fastest from such boundaries.
constexpr std::int64_t row_alignment = 16;
constexpr int gpu_block = 256;
constexpr int cpu_share = 8192;
constexpr std::int64_t max_blocks = 1 << 20;

struct Planes {
  Array real;
  Array imag;
};

/// Whether to lay an array's planes out by columns, as the array itself is.
bool runs_down(const Array& array) {
  if (array.rank() < 2 || array.shape()[-2] == 1) return false;
  return array.shape()[-1] == 1 || std::abs(array.strides()[-2]) < std::abs(array.strides()[-1]);
}

/// Row-major scratch memory whose rows are aligned.
Array padded_plane(const Queue& queue, Type type, const Shape& shape) {
  if (shape.rank() == 0) return queue.scratch(type, shape);
  std::array<std::int64_t, max_rank> extents{};
  std::ranges::copy(shape, extents.begin());
  extents[shape.rank() - 1] = round_up(shape[-1], row_alignment / static_cast<std::int64_t>(size_of(type)));
  return queue.scratch(type, Shape{std::span{extents}.first(shape.rank())}).sliced(-1, 0, shape[-1]);
}

Array plane_like(const Queue& queue, Type type, const Array& array) {
  return runs_down(array) ? padded_plane(queue, type, array.transposed().shape()).transposed()
                          : padded_plane(queue, type, array.shape());
}

/// The real (0) or imaginary (1) parts of a complex array, in place.
Array part_of(const Array& array, Type type, int part) {
  std::array<std::int64_t, max_rank> strides{};
  for (int axis = 0; axis < array.rank(); ++axis) {
    strides[axis] = array.shape()[axis] > 1 ? 2 * array.strides()[axis] : 0;
  }
  return {array.buffer(), type, array.shape(), Strides{std::span{strides}.first(array.rank())},
          2 * array.offset() + part};
}

/// A matrix that is repeated along a batch axis is split once.
Planes split(const Queue& queue, Type type, const Array& operand) {
  Array distinct = operand;
  for (int axis = 0; axis < operand.rank() - 2; ++axis) {
    if (operand.strides()[axis] == 0) distinct = distinct.sliced(axis, 0, 1);
  }
  const auto plane_of = [&](int part) {
    const Array plane = plane_like(queue, type, distinct);
    copy(queue, part_of(distinct, type, part), plane);
    return plane.broadcast_to(operand.shape());
  };
  return {plane_of(0), plane_of(1)};
}

Planes multiply_planes(const Queue& queue, const Planes& a, const Planes& b, const Array& c,
                       const MatmulOptions& options) {
  Planes product{plane_like(queue, a.real.type(), c), plane_like(queue, a.real.type(), c)};
  const auto multiply = [&](const Array& left, const Array& right, const Array& result, int alpha, int beta) {
    matmul(queue, left, right, result,
           {alpha, beta, options.precision, options.variant, options.reproducible});
  };
  multiply(a.real, b.real, product.real, 1, 0);
  multiply(a.imag, b.imag, product.real, -1, 1);
  multiply(a.real, b.imag, product.imag, 1, 0);
  multiply(a.imag, b.real, product.imag, 1, 1);
  return product;
}

CombineJob combine_job(const Array& plane, const Array& c, std::int64_t share) {
  CombineJob job{.axes = {}, .c_offset = 2 * c.offset(), .elements = c.size(), .share = share};
  for (int i = 0; i < combine_axes; ++i) {
    const int axis = -1 - i;
    job.axes[i] = i < c.rank() && c.shape()[axis] > 1
                      ? CombineAxis{c.shape()[axis], plane.strides()[axis], 2 * c.strides()[axis]}
                      : CombineAxis{1, 0, 0};
  }
  if (runs_down(c)) std::swap(job.axes[0], job.axes[1]);
  return job;
}

template <typename Real>
void combine_on_cpu(const Block& block, const CombineJob& job, Real alpha_real, Real alpha_imag,
                    Real beta_real, Real beta_imag, const Real* reals, const Real* imags, Real* c) {
  for (std::int64_t first = block.index.x * job.share; first < job.elements;
       first += block.grid.x * job.share) {
    combine_share(job, first, alpha_real, alpha_imag, beta_real, beta_imag, reals, imags, c);
  }
}

template <typename Real>
Kernel combine_kernel(const Device& device) {
  constexpr std::string_view name = sizeof(Real) == 4 ? "combine_c32" : "combine_c64";
  switch (device.backend()) {
    case Backend::cuda: return cuda_kernel(device, embedded::matmul_combine_cu, name);
    case Backend::opencl:
      return opencl_kernel(device, embedded::matmul_combine_cl, "combine", {{"REAL_BITS", 8 * sizeof(Real)}});
    default: return cpu_kernel(device, name, combine_on_cpu<Real>);
  }
}

template <typename Real>
void combine(const Queue& queue, std::complex<Real> alpha, const Planes& product, std::complex<Real> beta,
             const Array& c) {
  const Kernel kernel = combine_kernel<Real>(queue.device());
  const bool gpu = queue.device().info().kind == DeviceKind::gpu;
  const int block = gpu ? std::min(gpu_block, kernel.info().max_block_threads) : 1;
  const CombineJob job = combine_job(product.real, c, gpu ? 1 : cpu_share);
  queue.launch(kernel,
               {.grid = {std::min(divide_up(job.elements, job.share * block), max_blocks)}, .block = {block}},
               job, alpha.real(), alpha.imag(), beta.real(), beta.imag(), product.real.buffer(),
               product.imag.buffer(), c.buffer());
}

template <typename Real>
void multiply_as(const Queue& queue, const Array& a, const Array& b, const Array& c,
                 const MatmulOptions& options) {
  const Checks check{"matmul", queue};
  const auto rounded = [&](std::string_view name, long double part) {
    return static_cast<Real>(sizeof(Real) == 4 ? check.real_f32(name, part) : check.real_f64(name, part));
  };
  const std::complex alpha{rounded("alpha's real part", options.alpha.real()),
                           rounded("alpha's imaginary part", options.alpha.imag())};
  const std::complex beta{rounded("beta's real part", options.beta.real()),
                          rounded("beta's imaginary part", options.beta.imag())};
  if (c.size() == 0) return;

  // As in BLAS, alpha = 0 reads neither operand, and an empty product is 0 whatever alpha is. The kernel then
  // reads no planes, and c stands in for them.
  if (alpha == Real{0} || a.shape()[-1] == 0) return combine<Real>(queue, 0, {c, c}, beta, c);
  const Planes product =
      multiply_planes(queue, split(queue, type_of<Real>, a), split(queue, type_of<Real>, b), c, options);
  combine(queue, alpha, product, beta, c);
}

}  // namespace

void multiply_complex(const Queue& queue, const Array& a, const Array& b, const Array& c,
                      const MatmulOptions& options) {
  (c.type() == Type::c32 ? multiply_as<float> : multiply_as<double>)(queue, a, b, c, options);
}

}  // namespace troika::kernels
