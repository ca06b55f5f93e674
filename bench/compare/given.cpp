#include "bench/compare/given.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "bench/compare/given_data.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/convolve.hpp"
#include "reference/formats.hpp"
#include "reference/reduce.hpp"
#include "reference/scan.hpp"
#include "reference/sort.hpp"

namespace troika::compare {
namespace {

using reference::Numbers;
using reference::Sum;
using Complex = std::complex<long double>;

std::int64_t parts_of(Type type) { return is_complex(type) ? 2 : 1; }

/// Gives `subject` its data, for a reference that spends `terms` operations on a value.
Case with_data(Case subject, const std::vector<HostInput>& inputs, std::int64_t terms,
               const std::function<Exact()>& make_exact) {
  subject.make_data = [=, type = subject.output_type, shape = subject.output_shape] {
    return given_data(inputs, type, shape, affordable_samples(terms), make_exact());
  };
  return subject;
}

Numbers numbers_of(const HostInput& input) { return reference::to_numbers(input.type(), *input.bytes()); }

void require_type(std::string_view kernel, Type type, bool is_taken, std::string_view taken) {
  if (is_taken) return;
  throw Error{ErrorCode::invalid_argument, fmt::format("{} takes {}, not {}", kernel, taken, name_of(type))};
}

/// Of the arithmetic on inputs of a floating type.
double roundoff_in(Type type) { return std::min(reference::roundoff_of(type), unit_roundoff); }

/// Which of an operand's matrices goes into matrix `index` of a product with these batch axes.
std::int64_t broadcast_index(const Shape& operand, std::span<const std::int64_t> batch, std::int64_t index) {
  std::int64_t found = 0;
  std::int64_t step = 1;
  for (int back = 1; back <= operand.rank() - 2; ++back) {
    const std::int64_t extent = operand[-2 - back];
    found += index % batch.end()[-back] % extent * step;
    step *= extent;
    index /= batch.end()[-back];
  }
  return found;
}

Exact exact_product(const HostInput& a, const HostInput& b, const Shape& product) {
  const std::int64_t m = a.shape().rank() < 2 ? 1 : a.shape()[-2];
  const std::int64_t n = b.shape().rank() < 2 ? 1 : b.shape()[-1];
  const std::int64_t k = a.shape()[-1];
  const std::int64_t parts = parts_of(a.type());
  const int batch_axes = std::max({a.shape().rank(), b.shape().rank(), 2}) - 2;
  return [=, x = numbers_of(a), y = numbers_of(b)](std::int64_t position) {
    const std::int64_t entry = position / parts;
    const std::int64_t part = position % parts;
    const std::span<const std::int64_t> batch{product.begin(), product.begin() + batch_axes};
    const std::int64_t row = (broadcast_index(a.shape(), batch, entry / (m * n)) * m + entry / n % m) * k;
    const std::int64_t column = broadcast_index(b.shape(), batch, entry / (m * n)) * k * n + entry % n;
    Sum sum;
    for (std::int64_t i = 0; i < k; ++i) {
      const long double* left = &x[(row + i) * parts];
      const long double* right = &y[(column + i * n) * parts];
      sum.add(left[0] * right[part]);
      if (parts == 2) sum.add(left[1] * (part == 0 ? -right[1] : right[0]));
    }
    return sum;
  };
}

/// One value of a transform, straight from its definition.
class DirectTransform {
 public:
  DirectTransform(const HostInput& signal, const std::vector<int>& axes) : values_{numbers_of(signal)} {
    if (!std::ranges::all_of(values_, [](long double value) { return std::isfinite(value); })) {
      throw Error{ErrorCode::invalid_argument, "the transform of a NaN or an infinity cannot be checked"};
    }
    for (const int axis : axes) {
      const std::int64_t length = signal.shape()[axis];
      std::vector<Complex> roots(length);
      for (std::int64_t i = 0; i < length; ++i) {
        roots[i] = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * i / length);
      }
      axes_.push_back({Strides::row_major(signal.shape())[axis], std::move(roots)});
    }
  }

  Sum operator()(std::int64_t position) const {
    long double magnitude = 0;
    const Complex value = sum_from(0, position / 2, magnitude);
    return {position % 2 == 0 ? value.real() : value.imag(), magnitude};
  }

 private:
  struct Axis {
    std::int64_t stride;
    std::vector<Complex> roots;
  };

  /// At `index`, the transform along the axes from `first` on.
  Complex sum_from(std::size_t first, std::int64_t index, long double& magnitude) const {
    if (first == axes_.size()) {
      magnitude += std::abs(values_[2 * index]) + std::abs(values_[2 * index + 1]);
      return {values_[2 * index], values_[2 * index + 1]};
    }
    const auto& [stride, roots] = axes_[first];
    const std::int64_t length = std::ssize(roots);
    const std::int64_t frequency = index / stride % length;
    Complex sum;
    for (std::int64_t i = 0, turn = 0; i < length; ++i, turn = (turn + frequency) % length) {
      sum += roots[turn] * sum_from(first + 1, index + (i - frequency) * stride, magnitude);
    }
    return sum;
  }

  Numbers values_;
  std::vector<Axis> axes_;
};

}  // namespace

Case given_matmul(const HostInput& a, const HostInput& b) {
  const Type type = a.type();
  require_type("matmul", type, !is_integer(type), "a floating type");
  const Shape shape = matmul_shape(a.shape(), b.shape());
  const std::int64_t terms = a.shape()[-1] * parts_of(type);
  // Tensor cores truncate as they add halves, and the result is rounded, perhaps in parts.
  const double of_halves = static_cast<double>(terms) / 4 * unit_roundoff + 2 * reference::roundoff_of(type);
  const double bound =
      static_cast<double>(terms + 2) * roundoff_in(type) + (size_of(type) == 2 ? of_halves : 0);
  return with_data({.work = matmul_work(type, a.shape(), b.shape()),
                    .error_bound = bound,
                    .output_type = type,
                    .output_shape = shape,
                    .run =
                        [](const Queue& queue, const Operands& operands) {
                          matmul(queue, operands.inputs[0], operands.inputs[1], operands.output,
                                 {.reproducible = operands.reproducible});
                        }},
                   {a, b}, terms, [=] { return exact_product(a, b, shape); });
}

Case given_reduce(const std::vector<HostInput>& inputs, const ReduceOptions& options) {
  const Type type = inputs[0].type();
  const Shape& shape = inputs[0].shape();
  const bool is_dot = inputs.size() == 2;
  if (inputs.back().shape() != shape) {
    throw Error{ErrorCode::invalid_argument, fmt::format("a dot product needs equal shapes, not {} and {}",
                                                         to_string(shape), to_string(inputs[1].shape()))};
  }
  const Shape output_shape = reduce_shape(shape, options.axis);
  const Type usual = is_dot ? dot_type(type) : reduce_type(type, options.op);
  const bool is_exact = is_integer(usual) || options.op == ReduceOp::min || options.op == ReduceOp::max;
  const Type output_type = !is_exact && size_of(usual) == 2 ? Type::f32 : usual;
  const double levels =
      std::log2(static_cast<double>(shape.size()) / static_cast<double>(output_shape.size()));
  const double roundoffs = (levels + 7) * (options.op == ReduceOp::variance ? 4 : 1);
  const auto make_exact = [=]() -> Exact {
    std::vector<Sum> sums = is_dot ? reference::dot(type, shape, numbers_of(inputs[0]), numbers_of(inputs[1]),
                                                    {.axis = options.axis})
                                   : reference::reduce(type, shape, numbers_of(inputs[0]), options);
    return
        [=, sums = std::move(sums)](std::int64_t at) { return is_exact ? Sum{sums[at].value, 1} : sums[at]; };
  };
  return with_data(
      {.work =
           is_dot ? dot_work(type, shape, options.axis) : reduce_work(options.op, type, shape, options.axis),
       .rate = Rate::bytes,
       .error_bound = is_exact ? 0 : roundoffs * roundoff_in(output_type),
       .output_type = output_type,
       .output_shape = output_shape,
       .run =
           [=](const Queue& queue, const Operands& operands) {
             if (!is_dot)
               return reduce(queue, operands.inputs[0], operands.output, in_mode_of(operands, options));
             dot(queue, operands.inputs[0], operands.inputs[1], operands.output,
                 {.axis = options.axis, .reproducible = operands.reproducible});
           }},
      inputs, 1, make_exact);
}

Case given_fft(const HostInput& signal, const std::vector<int>& axes) {
  const Type type = signal.type();
  require_type("fft", type, is_complex(type), "c32 or c64");
  const FftOptions options{.axes = axes};
  const Work work = fft_work(type, signal.shape(), options);
  std::int64_t points = 1;
  for (const int axis : axes) points *= signal.shape()[axis];
  // A length with a large prime factor takes three transforms of up to four times its size.
  const double roundoffs = 4 * (std::log2(static_cast<double>(points)) + 4);
  return with_data({.work = work,
                    .rate = Rate::bytes,
                    .error_bound = roundoffs * roundoff_in(type),
                    .output_type = type,
                    .output_shape = signal.shape(),
                    .run =
                        [=](const Queue& queue, const Operands& operands) {
                          fft(queue, operands.inputs[0], operands.output, in_mode_of(operands, options));
                        }},
                   {signal}, points, [=]() -> Exact { return DirectTransform{signal, axes}; });
}

Case given_convolve(const HostInput& image, const Filter& filter) {
  const Type type = image.type();
  require_type("convolve", type,
               type == Type::u8 || type == Type::u16 || type == Type::f32 || type == Type::f64,
               "u8, u16, f32 or f64");
  if (image.shape().rank() < 2 || image.shape().rank() > 4) {
    throw Error{ErrorCode::invalid_argument,
                fmt::format("an image has two to four axes, but the shape is {}", to_string(image.shape()))};
  }
  const long double top = reference::highest_of(type);
  double bound =
      static_cast<double>(filter.shape().size() + 12) * roundoff_in(type == Type::f64 ? type : Type::f32);
  if (is_integer(type)) {  // The error is counted in levels.
    double gain = 0;
    for (const double weight : filter.weights()) gain += std::abs(weight);
    bound = 0.5 + bound * gain * static_cast<double>(top);
  }
  const auto make_exact = [=]() -> Exact {
    return [=, pixels = numbers_of(image)](std::int64_t at) {
      const Sum sum = reference::convolve_element(pixels, image.shape(), filter, {}, at);
      return is_integer(type) ? Sum{std::clamp(sum.value, 0.0L, top), 1} : sum;
    };
  };
  return with_data({.work = convolve_work(type, image.shape(), filter),
                    .rate = Rate::bytes,
                    .error_bound = bound,
                    .output_type = type,
                    .output_shape = image.shape(),
                    .run =
                        [=](const Queue& queue, const Operands& operands) {
                          // Only this method holds any data to the bound above.
                          convolve(queue, operands.inputs[0], filter, operands.output,
                                   {.method = ConvolveMethod::direct, .reproducible = operands.reproducible});
                        }},
                   {image}, filter.shape().size(), make_exact);
}

Case given_scan(const HostInput& input, std::optional<int> axis) {
  const Type type = scan_type(input.type());
  const Shape& shape = input.shape();
  const auto make_exact = [=]() -> Exact {
    return [=, sums = reference::scan(type, shape, numbers_of(input), {.axis = axis})](std::int64_t at) {
      return is_integer(type) ? Sum{sums[at].value, 1} : sums[at];
    };
  };
  return with_data({.work = scan_work(input.type(), shape),
                    .rate = Rate::bytes,
                    .error_bound = reference::scan_error_bound(type, axis ? shape[*axis] : shape.size()),
                    .output_type = type,
                    .output_shape = shape,
                    .run =
                        [=](const Queue& queue, const Operands& operands) {
                          scan(queue, operands.inputs[0], operands.output,
                               {.axis = axis, .reproducible = operands.reproducible});
                        }},
                   {input}, 1, make_exact);
}

Case given_sort(const HostInput& keys, int axis) {
  const Type type = keys.type();
  require_type("sort", type, size_of(type) >= 4 && !is_complex(type), "u32, i32, u64, i64, f32 or f64");
  const auto make_data = [=]() -> Data {
    const auto error_of = [sorted = reference::sort(type, keys.shape(), *keys.bytes(), {.axis = axis})](
                              std::span<const std::byte> output) {
      return std::ranges::equal(output, sorted) ? 0.0 : 1.0;
    };
    return {{{.type = type, .shape = keys.shape(), .repeated = keys.bytes()}}, {.error_of_whole = error_of}};
  };
  return {.work = sort_work(type, keys.shape(), axis),
          .rate = Rate::bytes,
          .output_type = type,
          .output_shape = keys.shape(),
          .make_data = make_data,
          .run = [=](const Queue& queue, const Operands& operands) {
            sort(queue, operands.inputs[0], operands.output, {.axis = axis});
          }};
}

}  // namespace troika::compare
