#include "tests/kernels/reduce/fixture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reference/formats.hpp"
#include "reference/reduce.hpp"
#include "tests/support/instruction_sets.hpp"
#include "tests/support/large.hpp"
#include "tests/support/trials.hpp"

namespace troika::test::reduction {
namespace {

using enum ReduceOp;

/// Between them they use each way to load a value and each way to combine two.
constexpr Kind samples_of_other_types[] = {
    {Type::f64, variance}, {Type::f64, norm}, {Type::f16, sum},    {Type::f16, sum, true},  {Type::bf16, max},
    {Type::u8, sum},       {Type::i32, mean}, {Type::i64, argmin}, {Type::c32, dot_product}};

Type sum_type(const Kind& kind) {
  if (!is_integer(kind.type)) return size_of(kind.type) == 2 ? Type::f32 : kind.type;
  if (is_integer(kind.result_type())) return kind.result_type();
  return kind.into_f32 && size_of(kind.type) <= 2 ? Type::f32 : Type::f64;
}

Shape result_shape(const Case& test) {
  std::vector<std::int64_t> extents;
  for (int axis = 0; axis < test.shape.rank(); ++axis) {
    const bool is_reduced = !test.axis || axis == *test.axis || axis == *test.axis + test.shape.rank();
    if (!is_reduced || test.keeps_axes) extents.push_back(is_reduced ? 1 : test.shape[axis]);
  }
  return Shape{extents};
}

Numbers random_input(Type type, std::int64_t count, std::uint64_t seed) {
  if (is_integer(type)) {
    const auto highest = static_cast<double>(reference::highest_of(type));
    return reference::random_numbers(type, count, seed, static_cast<double>(reference::lowest_of(type)),
                                     highest);
  }
  const double low = seed % 3 == 0 ? -2 : 1;
  return reference::random_numbers(type, count, seed, low, low + 1);
}

}  // namespace

Type Kind::result_type() const {
  if (into_f32) return Type::f32;
  return op ? reduce_type(type, *op) : dot_type(type);
}

bool Kind::selects() const { return op == min || op == max || op == argmin || op == argmax; }

std::string to_string(const Kind& kind) {
  return fmt::format("{} of {} into {}", kind.op ? name_of(*kind.op) : "dot", name_of(kind.type),
                     name_of(kind.result_type()));
}

Case row_of(const Numbers& values) {
  return {.shape = {values.size()}, .edit = [values](Numbers& input) { input = values; }};
}

reference::Allowance allowance_of(const Kind& kind, std::int64_t count) {
  if (kind.selects() || is_integer(kind.result_type())) return {kind.type, kind.result_type(), 0};
  double roundings = std::log2(static_cast<double>(std::max<std::int64_t>(count, 1))) + 4;
  if (kind.op != sum) roundings += 2;
  if (kind.op == variance) roundings *= 4;
  return {sum_type(kind), kind.result_type(), roundings * reference::roundoff_of(sum_type(kind))};
}

Trial::Trial(const Queue& queue, const Kind& kind, const Case& test)
    : queue_{queue},
      kind_{kind},
      case_{test},
      input_{queue, kind.type, test.shape, test.input},
      output_{queue, kind.result_type(), result_shape(test), test.output} {
  if (!kind.op) other_.emplace(queue, kind.type, test.shape, test.other);
  // Each case has values of its own, so that what one leaves in the workspace is of no use to the next.
  take_values(test.shape.size() + test.input.offset + test.axis.value_or(-1) + 1);
}

void Trial::take_values(std::uint64_t seed) {
  const Shape& shape = case_.shape;
  Numbers values = random_input(kind_.type, shape.size(), seed);
  if (case_.edit) case_.edit(values);
  values = input_.write(values);
  if (kind_.op) {
    expected_ = reference::reduce(kind_.type, shape, values, {*kind_.op, case_.axis, case_.ddof});
  } else {
    const Numbers others = other_->write(random_input(kind_.type, shape.size(), seed + 1000));
    expected_ = reference::dot(kind_.type, shape, values, others, {case_.axis, case_.conjugate});
  }
}

testing::AssertionResult Trial::check() const {
  try {
    output_.poison();
    run(queue_);
    return judge();
  } catch (const Error& error) {
    return failure(error.what());
  }
}

void Trial::run(const Queue& queue) const {
  if (kind_.op) return reduce(queue, input_, output_, {*kind_.op, case_.axis, case_.ddof});
  dot(queue, input_, *other_, output_, {case_.axis, case_.conjugate});
}

testing::AssertionResult Trial::judge() const {
  const std::int64_t count = case_.axis ? case_.shape[*case_.axis] : case_.shape.size();
  const std::string faults = faults_of(output_, expected_, allowance_of(kind_, count));
  return faults.empty() ? testing::AssertionSuccess() : failure(faults);
}

testing::AssertionResult Trial::failure(const std::string& what) const {
  return testing::AssertionFailure() << fmt::format(
             "{}, axis {}, ddof {}, conjugate {}: {}\n  input {}{}; output {}", to_string(kind_),
             case_.axis ? std::to_string(*case_.axis) : "none", case_.ddof, case_.conjugate, what,
             to_string(input_), other_ ? "; b " + to_string(*other_) : "", to_string(output_));
}

bool ReduceTest::has(const Kind& kind) const {
  if (reference::part_type(sum_type(kind)) == Type::f64 && !device().info().has_f64) return false;
  const bool compiles_each = device().backend() == Backend::opencl && device().info().kind == DeviceKind::gpu;
  if (!compiles_each || !why_not_large(device(), 0)) return true;
  if (is_imitated_gpu()) return kind.type == Type::f32 || kind == Kind{Type::u8, sum};
  return kind.type == Type::f32 || std::ranges::count(samples_of_other_types, kind) > 0;
}

std::vector<Kind> ReduceTest::kinds(const std::vector<Type>& types) const {
  std::vector<Kind> all;
  for (const Type type : types) {
    for (const Op op :
         std::initializer_list<Op>{sum, mean, dot_product, min, max, variance, argmin, argmax, norm}) {
      if (is_complex(type) && op == min) break;
      const Kind kind{type, op};
      all.push_back(kind);
      // Rounding to 16 bits would hide a lost element.
      if ((type == Type::f16 || type == Type::bf16) && !kind.selects()) all.push_back({type, op, true});
    }
  }
  std::erase_if(all, [&](const Kind& kind) { return !has(kind); });
  return all;
}

std::vector<Kind> ReduceTest::kinds() const {
  return kinds(
      {Type::f32, Type::f64, Type::f16, Type::bf16, Type::u8, Type::i32, Type::i64, Type::c32, Type::c64});
}

void ReduceTest::expect_right(const std::vector<Kind>& kinds, const std::vector<Case>& cases) const {
  constexpr int most_reports = 2;
  for (const Kind& kind : kinds) {
    if (has(kind)) expect_trials_pass<Trial>(queue(), kind, cases, most_reports);
  }
}

void ReduceTest::expect_result(const Kind& kind, const Case& test, const Numbers& expected) const {
  if (!has(kind)) return;
  const Trial trial{queue(), kind, test};
  std::vector<reference::Sum> exact;
  for (const long double value : expected) exact.push_back({value});
  for_each_instruction_set(queue(), [&] {
    EXPECT_TRUE(trial.check());
    EXPECT_EQ(faults_of(trial.output(), exact, {}), "") << to_string(kind);
  });
}

Numbers ReduceTest::reduced(const Array& input, Op op, std::optional<int> axis) const {
  const Placed output{
      queue(), Kind{input.type(), op}.result_type(), reduce_shape(input.shape(), axis), {.offset = 1}};
  if (op) {
    reduce(queue(), input, output, {*op, axis});
  } else {
    dot(queue(), input, input, output, {axis});
  }
  return output.read();
}

}  // namespace troika::test::reduction
