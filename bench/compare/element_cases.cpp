// The cases of the operations that take elements one by one.
#include <algorithm>

#include "bench/compare/cases.hpp"
#include "bench/compare/given_data.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/elementwise.hpp"
#include "reference/formats.hpp"
#include "reference/histogram.hpp"
#include "troika/histogram.hpp"
#include "troika/take.hpp"

namespace troika::compare {
namespace {

constexpr std::int64_t samples = 4096;

int parts_of(Type type) { return is_complex(type) ? 2 : 1; }

Input repeating(Type type, const Shape& shape, std::uint64_t seed) {
  return {.type = type, .shape = shape, .repeated = random_sequence(type, seed).bytes};
}

reference::Value element_of(Type type, std::uint64_t seed, std::int64_t position) {
  const double* parts = &random_sequence(type, seed).values[position % period * parts_of(type)];
  return {parts[0], is_complex(type) ? parts[1] : 0};
}

Type result_type(const ElementwiseCase& spec) {
  if (reference::is_comparison(spec.op)) return Type::u8;
  return spec.op == ElementwiseOp::abs ? real_type(spec.type) : spec.type;
}

reference::Sum exact_at(const ElementwiseCase& spec, std::int64_t value) {
  const Type result = result_type(spec);
  const std::int64_t at = value / parts_of(result);
  const std::int64_t columns = spec.shape[-1];
  const std::int64_t of_last = spec.last == ElementwiseCase::Last::row ? at % columns
                               : spec.last == ElementwiseCase::Last::transposed
                                   ? at % columns * spec.shape[0] + at / columns
                                   : at;
  std::array<reference::Value, 3> x{};
  for (int i = 0; i < input_count(spec.op); ++i)
    x[i] = element_of(spec.type, i + 1, i + 1 == input_count(spec.op) ? of_last : at);
  if (is_integer(spec.type))
    return {reference::wrapping_elementwise(spec.op, x[0].real(), x[1].real(), x[2].real(), result), 1};
  const reference::Value exact = is_complex(spec.type)
                                     ? reference::elementwise(spec.op, x[0], x[1], x[2])
                                     : reference::elementwise(spec.op, x[0].real(), x[1].real(), x[2].real());
  const long double size = std::abs(exact) + (spec.op == ElementwiseOp::fma ? 2 * std::abs(x[2]) : 0);
  return {reference::nearest(real_type(result), value % parts_of(result) == 0 ? exact.real() : exact.imag()),
          std::max<long double>(size, reference::least_normal_of(spec.type))};
}

Data elementwise_data(const ElementwiseCase& spec) {
  const Type result = result_type(spec);
  const Exact exact = std::bind_front(exact_at, spec);
  // Some results may rightly look unwritten.
  const bool may_be_poison =
      is_integer(result) || spec.op == ElementwiseOp::sqrt || spec.op == ElementwiseOp::log;
  Data data = may_be_poison
                  ? given_data({}, result, spec.shape, samples, exact)
                  : Data{.expected = expect_sums(
                             sample_matrix(1, spec.shape.size() * parts_of(result), samples), exact)};
  for (int i = 0; i < input_count(spec.op); ++i)
    data.inputs.push_back(repeating(spec.type, spec.shape, i + 1));
  Input& last = data.inputs.back();
  if (spec.last == ElementwiseCase::Last::row) last.shape = {spec.shape[-1]};
  if (spec.last == ElementwiseCase::Last::transposed) {
    last.shape = {spec.shape[1], spec.shape[0]};
    last.view = &Array::transposed;
  }
  return data;
}

HistogramRange range_of(Type type) {
  return !is_integer(type) ? HistogramRange{-1, 1} : HistogramRange{0, type == Type::u16 ? 65536.0 : 256.0};
}

Data histogram_data(const HistogramCase& spec) {
  const Sequence& sequence = random_sequence(spec.type, 1);
  const std::int64_t length = spec.is_constant ? 1 : period;
  const reference::Numbers values(sequence.values.begin(), sequence.values.begin() + length);
  const reference::Numbers edges =
      reference::equal_edges(spec.type, range_of(spec.type).low, range_of(spec.type).high, spec.bins);
  const reference::Numbers of_period = reference::histogram(values, edges);
  const reference::Numbers of_rest =
      reference::histogram(std::span{values}.first(spec.count % length), edges);
  const std::int64_t periods = spec.count / length;
  const auto bytes = sequence.bytes->begin();
  return {{{.type = spec.type,
            .shape = {spec.count},
            .repeated = std::make_shared<const std::vector<std::byte>>(
                bytes, bytes + length * static_cast<std::int64_t>(size_of(spec.type)))}},
          expect_sums(sample_matrix(1, spec.bins, samples), [&](std::int64_t bin) {
            return reference::Sum{periods * of_period[bin] + of_rest[bin], 1};
          })};
}

Data take_data(Type type, const Shape& shape) {
  reference::Numbers indices = reference::random_numbers(Type::i64, std::min(shape[0], 16 * period), 2, 0,
                                                         static_cast<double>(shape[0] - 1));
  const std::int64_t row = shape.size() / shape[0];
  return {
      {repeating(type, shape, 1),
       {.type = Type::i64,
        .shape = {shape[0]},
        .repeated = std::make_shared<const std::vector<std::byte>>(reference::to_bytes(Type::i64, indices))}},
      expect_sums(sample_matrix(shape[0], row, samples), [&](std::int64_t at) {
        const auto index = static_cast<std::int64_t>(indices[at / row % indices.size()]);
        return reference::Sum{element_of(type, 1, index * row + at % row).real(), 1};
      })};
}

}  // namespace

Case elementwise_case(const ElementwiseCase& spec) {
  Work work = elementwise_work(spec.op, spec.type, spec.shape);
  if (spec.last == ElementwiseCase::Last::row) {
    work.input_bytes -= static_cast<double>((spec.shape.size() - spec.shape[-1]) * size_of(spec.type));
    work.bytes = work.input_bytes + work.output_bytes;
  }
  const Type result = result_type(spec);
  // The reference is rounded too.
  const double roundoffs = reference::elementwise_roundoffs(spec.op, is_complex(spec.type)) + 1;
  return {.work = work,
          .rate = Rate::bytes,
          .error_bound = is_integer(result) ? 0 : roundoffs * reference::roundoff_of(result),
          .output_type = result,
          .output_shape = spec.shape,
          .make_data = [=] { return elementwise_data(spec); },
          .run =
              [op = spec.op](const Queue& queue, const Operands& operands) {
                elementwise(queue, op, std::vector<Operand>(operands.inputs.begin(), operands.inputs.end()),
                            operands.output);
              }};
}

Case histogram_case(const HistogramCase& spec) {
  return {.work = histogram_work(spec.type, {spec.count}, spec.bins),
          .rate = Rate::bytes,
          .output_type = Type::i64,
          .output_shape = {spec.bins},
          .counting = spec,
          .make_data = [=] { return histogram_data(spec); },
          .run =
              [range = range_of(spec.type)](const Queue& queue, const Operands& operands) {
                histogram(queue, operands.inputs[0], operands.output, {.range = range});
              }};
}

Case take_case(Type type, const Shape& shape) {
  return {.work = take_work(type, shape, {shape[0]}, 0),
          .rate = Rate::bytes,
          .output_type = type,
          .output_shape = shape,
          .make_data = [=] { return take_data(type, shape); },
          .run =
              [](const Queue& queue, const Operands& operands) {
                take(queue, operands.inputs[0], operands.inputs[1], operands.output, {.axis = 0});
              }};
}

}  // namespace troika::compare
