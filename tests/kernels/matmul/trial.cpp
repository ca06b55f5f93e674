#include "tests/kernels/matmul/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "reference/formats.hpp"
#include "reference/random.hpp"

namespace troika::test {
namespace {

using Bytes = std::vector<std::byte>;

constexpr std::int64_t guard_elements = 1024;
constexpr std::byte poison{0xFF};

Type sum_type(Type type) { return size_of(type) == 2 ? Type::f32 : reference::part_type(type); }

bool are_equal(const Bytes& first, const Bytes& second) {
  return first.size() == second.size() && std::memcmp(first.data(), second.data(), first.size()) == 0;
}

/// The shapes of a, b and c, or of one period of each.
std::array<Shape, 3> shapes_of(const Product& product, bool of_period) {
  const auto cut = [&](std::int64_t extent, std::int64_t period) {
    return of_period && product.repeats ? std::min(extent, period) : extent;
  };
  const auto shape = [&](const Shape& batch, std::int64_t rows, std::int64_t columns) {
    std::vector<std::int64_t> extents;
    for (const std::int64_t extent : batch) extents.push_back(cut(extent, 13));
    extents.insert(extents.end(), {rows, columns});
    return Shape{extents};
  };
  std::vector<std::int64_t> batch(std::max(product.a.batch.rank(), product.b.batch.rank()), 1);
  for (const Shape& own : {product.a.batch, product.b.batch}) {
    for (int axis = -own.rank(); axis < 0; ++axis) {
      if (own[axis] != 1) batch.end()[axis] = own[axis];
    }
  }
  const std::int64_t m = cut(product.m, 131);
  const std::int64_t n = cut(product.n, 127);
  return {shape(product.a.batch, m, product.k), shape(product.b.batch, product.k, n),
          shape(Shape{batch}, m, n)};
}

/// Each product has values of its own, so that what one leaves in the workspace is of no use to the next.
Values make_values(const Product& product, const std::array<Shape, 3>& shapes, int parts) {
  std::uint64_t seed = ((product.m * 1009 + product.n) * 1013 + product.k) * layouts + layout_of(product);
  const auto random = [&](const Shape& shape) {
    std::vector<double> values =
        reference::random_values(Type::f64, shape.size() * parts, seed = seed * 31 + 1);
    if (product.data == Data::integers) {
      for (double& value : values) value = static_cast<int>(4.5 * value + 4.5) - 4;
    }
    return values;
  };
  Values values{random(shapes[0]), random(shapes[1]), random(shapes[2])};
  if (product.edit) product.edit(values);
  return values;
}

std::size_t elements_spanned(const reference::Placement& placement) {
  std::int64_t last = placement.offset;
  for (int axis = 0; axis < placement.shape.rank() && placement.shape.size() > 0; ++axis) {
    last += std::max<std::int64_t>(placement.strides[axis], 0) * (placement.shape[axis] - 1);
  }
  return last + 1;
}

/// Over the sum of the terms' magnitudes, for terms of random sign.
double error_bound(const Device& device, Arithmetic arithmetic, std::int64_t k) {
  const Type sum = sum_type(arithmetic.type);
  const double roundoff = reference::roundoff_of(sum);
  const auto terms = static_cast<double>(is_complex(arithmetic.type) ? 2 * k + 2 : k);
  const bool is_half = size_of(arithmetic.type) == 2;
  const Precision precision =
      sum == Type::f32 && !is_half ? matmul_precision(device, arithmetic.precision) : Precision::full;

  // A chain of fma rounds once for each term, and twice for alpha and beta. With random signs a long one
  // stays far below that, at about 0.4 roundoffs.
  constexpr double of_long_chain = 16;
  const double chain = std::min(terms + 2, of_long_chain) * roundoff;
  // A tensor core drops bits where a chain rounds: up to an ulp, which is two roundoffs, for every 8 terms.
  const double truncating = (of_long_chain + 2 * std::ceil(terms / 8)) * roundoff;
  // Both factors of a term are rounded to 11 bits.
  if (precision == Precision::tf32) return truncating + 2 * 0x1p-11 + 0x1p-22;
  if (precision == Precision::split) return 2 * chain;
  return is_half && device.info().kind == DeviceKind::gpu ? truncating : chain;
}

/// As in "[1, 20, 3]".
std::string indices_of(std::int64_t element, const Shape& shape) {
  std::string text = "]";
  for (int axis = shape.rank() - 1; axis >= 0; element /= shape[axis--]) {
    text.insert(0, fmt::format("{}{}", axis == 0 ? "[" : ", ", element % shape[axis]));
  }
  return text;
}

}  // namespace

Trial::Trial(const Queue& queue, Arithmetic arithmetic, const Product& product)
    : queue_{queue}, arithmetic_{arithmetic}, product_{product} {
  const Type type = arithmetic.type;
  const Type result_type = product.widens && size_of(type) == 2 ? Type::f32 : type;
  for (std::complex<double>* factor : {&product_.alpha, &product_.beta}) {
    *factor = {reference::round_to(sum_type(type), factor->real()),
               is_complex(type) ? reference::round_to(sum_type(type), factor->imag()) : 0};
  }

  const std::array shapes = shapes_of(product, false);
  const std::array periods = shapes_of(product, true);
  const auto add = [&](const View& view, Type own_type, const std::vector<double>& values, bool is_read) {
    const Shape& period = periods[operands_.size()];
    const std::size_t size = size_of(own_type);
    reference::Placement placement = place(view, shapes[operands_.size()], own_type);
    placement.offset += guard_elements;
    Bytes image((elements_spanned(placement) + guard_elements) * size, poison);
    if (is_read) reference::scatter(reference::encode(own_type, values), period, size, placement, image);
    const Buffer buffer{queue.device(), image.size()};
    if (is_read) queue.upload(image, buffer);
    // Read back, since a view whose elements overlap cannot hold any values that it is given.
    const Bytes held = reference::gather(image, size, {period, placement.strides, placement.offset});
    operands_.push_back({{buffer, own_type, placement.shape, placement.strides, placement.offset},
                         placement,
                         {period, reference::decode(own_type, held)},
                         std::move(image)});
  };
  const Values values = make_values(product, periods, is_complex(type) ? 2 : 1);
  add(product.a, type, values.a, true);
  add(product.b, type, values.b, true);
  add(product.c, result_type, values.c, product_.beta != 0.0);

  const Operand& c = operands_[2];
  sums_ = reference::matmul(operands_[0].period, operands_[1].period, c.period, is_complex(type),
                            product_.alpha, product_.beta);
  tolerance_ = {result_type,
                product.data == Data::integers ? 0 : error_bound(queue.device(), arithmetic, product.k)};
  if (product.data != Data::integers) return;
  exact_image_ = c.image;
  const std::vector<double> exact(sums_.values.begin(), sums_.values.end());
  reference::scatter(reference::encode(result_type, exact), c.period.shape, size_of(result_type), c.placement,
                     exact_image_);
}

testing::AssertionResult Trial::check(const std::string& variant) const {
  const std::string name = variant.empty() ? "the default choice" : "variant " + variant;
  try {
    reset();
    multiply(queue_, arithmetic_.precision, variant);
    const testing::AssertionResult verdict = judge();
    return verdict ? verdict : testing::AssertionFailure() << name << ": " << verdict.message();
  } catch (const Error& error) {
    return testing::AssertionFailure() << name << " threw: " << error.what() << description();
  }
}

Bytes Trial::run(Precision precision, const std::string& variant) const {
  reset();
  multiply(queue_, precision, variant);
  return download(operands_[2]);
}

reference::Errors Trial::measure(Precision precision, const std::string& variant) const {
  const Operand& c = operands_[2];
  reset();
  multiply(queue_, precision, variant);
  const Bytes period = reference::gather(download(c), size_of(c.array.type()),
                                         {c.period.shape, c.placement.strides, c.placement.offset});
  const reference::Matrices result{c.period.shape, reference::decode(c.array.type(), period)};
  reference::Errors errors = reference::errors_of(result, sums_, tolerance_);
  if (!std::ranges::all_of(result.values, [](double value) { return std::isfinite(value); })) {
    errors.worst = errors.rms = INFINITY;
  }
  return errors;
}

void Trial::reset() const {
  const Operand& c = operands_[2];
  if (product_.beta == 0.0) return queue_.fill(c.array.buffer(), std::to_integer<std::uint8_t>(poison));
  queue_.upload(c.image, c.array.buffer());
}

void Trial::multiply(const Queue& queue, Precision precision, const std::string& variant) const {
  Array a = operands_[0].array;
  Array b = operands_[1].array;
  Array c = operands_[2].array;
  if (product_.a.is_vector) {
    a = a.selected(-2, 0);
    c = c.selected(-2, 0);
  }
  if (product_.b.is_vector) {
    b = b.selected(-1, 0);
    c = c.selected(-1, 0);
  }
  matmul(queue, a, b, c, {product_.alpha, product_.beta, precision, variant});
}

testing::AssertionResult Trial::judge() const {
  const auto failure = [&](const std::string& what) {
    return testing::AssertionFailure() << what << description();
  };
  const Operand& c = operands_[2];
  for (const Operand& input : std::span{operands_}.first(product_.repeats ? 0 : 2)) {
    if (!are_equal(download(input), input.image)) return failure("an input's buffer was written");
  }
  Bytes& image = download(c);
  // The bits may differ and still be right, in the sign of a zero or the payload of a NaN.
  if (are_equal(image, exact_image_)) return testing::AssertionSuccess();

  const Type type = c.array.type();
  const Shape& shape = c.array.shape();
  const reference::Matrices result{
      shape, reference::decode(type, reference::gather(image, size_of(type), c.placement))};
  if (const reference::Errors errors = reference::errors_of(result, sums_, tolerance_); errors.wrong > 0) {
    const int parts = is_complex(type) ? 2 : 1;
    return failure(
        fmt::format("{} of {} values are wrong, from c{}, which is {} and not {}, to c{}; the worst finite "
                    "error is {:.2e} of "
                    "the terms' magnitudes, and the bound {:.2e}",
                    errors.wrong, result.values.size(), indices_of(errors.first_wrong / parts, shape),
                    result.values[errors.first_wrong], errors.first_expected,
                    indices_of(errors.last_wrong / parts, shape), errors.worst, tolerance_.of_magnitude));
  }

  const Shape one_element{std::vector<std::int64_t>(shape.rank(), 1)};
  reference::scatter(Bytes(size_of(type), poison), one_element, size_of(type), c.placement, image);
  const auto stray = std::ranges::find_if(image, [](std::byte byte) { return byte != poison; });
  if (stray == image.end()) return testing::AssertionSuccess();
  return failure(fmt::format("memory outside c was written, first at element {} from its start",
                             (stray - image.begin()) / static_cast<int>(size_of(type)) - c.placement.offset));
}

void Trial::take_data_of(const Trial& other) {
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    operands_[i].image = other.operands_[i].image;
    queue_.upload(operands_[i].image, operands_[i].array.buffer());
  }
  sums_ = other.sums_;
  exact_image_ = other.exact_image_;
}

Bytes& Trial::download(const Operand& operand) const {
  downloaded_.resize(operand.image.size());
  queue_.download(operand.array.buffer(), downloaded_);
  return downloaded_;
}

std::string Trial::description() const {
  std::string text =
      fmt::format("\n  in {} into {}, m {} n {} k {}, alpha {}{:+}i, beta {}{:+}i", to_string(arithmetic_),
                  name_of(tolerance_.result_type), product_.m, product_.n, product_.k, product_.alpha.real(),
                  product_.alpha.imag(), product_.beta.real(), product_.beta.imag());
  char name = 'a';
  for (const Operand& operand : operands_) {
    text += fmt::format("; {} {} strides {} offset {}", name++, to_string(operand.array.shape()),
                        to_string(operand.array.strides()), operand.array.offset() - guard_elements);
  }
  return text;
}

}  // namespace troika::test
