#include "troika/sort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "kernels/common/checks.hpp"
#include "kernels/common/staging.hpp"
#include "kernels/common/version.hpp"
#include "kernels/sort/problem.hpp"
#include "troika/copy.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr Versions<SortProblem> run{sort_cuda, sort_opencl_gpu, sort_opencl_cpu, sort_cpu};

void check_keys(const Checks& check, const Array& keys, int axis) {
  check.on_device("keys", keys);
  if (size_of(keys.type()) < 4 || is_complex(keys.type())) {
    check.refuse(
        fmt::format("keys are {}, but must be u32, i32, u64, i64, f32 or f64{}", name_of(keys.type()),
                    is_complex(keys.type()) ? "" : "; widen them with troika::copy"),
        ErrorCode::unsupported);
  }
  if (axis < -keys.rank() || axis >= keys.rank()) {
    check.refuse(fmt::format("axis {} is out of range for shape {}", axis, to_string(keys.shape())));
  }
}

void check_output(const Checks& check, std::string_view name, const Array& output,
                  std::string_view input_name, const Array& input) {
  if (output.type() != input.type()) {
    check.refuse(fmt::format("{} is {}, but the {} are {}", name, name_of(output.type()), input_name,
                             name_of(input.type())));
  }
  check.output(name, output, input.type(), input.shape());
}

std::uint64_t flip_for(Type type, bool descending) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * size_of(type) - 1);
  if (!is_integer(type)) return descending ? sign : 0;
  return (type == Type::i32 || type == Type::i64 ? sign : 0) ^ (descending ? 2 * sign - 1 : 0);
}

Array with_axis_last(const Array& array, int axis) {
  if (axis == -1 || axis == array.rank() - 1) return array;
  std::vector<int> order(array.rank());
  std::iota(order.begin(), order.end(), 0);
  const auto moved = order.begin() + (axis < 0 ? axis + array.rank() : axis);
  std::rotate(moved, moved + 1, order.end());
  return array.permuted(order);
}

/// Whether two views of one shape are like columns of one table, which share no element.
bool interleave(const Array& first, const Array& second) {
  std::int64_t period = 0;
  for (int axis = 0; axis < first.rank(); ++axis) {
    if (first.shape()[axis] == 1) continue;
    for (const Array* array : {&first, &second}) {
      period = std::gcd(period, array->strides()[axis] * static_cast<std::int64_t>(size_of(array->type())));
    }
  }
  if (period == 0 || first.buffer() != second.buffer()) return false;
  const auto first_bytes = static_cast<std::int64_t>(size_of(first.type()));
  const auto second_bytes = static_cast<std::int64_t>(size_of(second.type()));
  const std::int64_t distance = second.offset() * second_bytes - first.offset() * first_bytes;
  const std::int64_t phase = (distance % period + period) % period;
  return phase >= first_bytes && phase + second_bytes <= period;
}

/// The memory of a writable view as one row, unless it has gaps.
std::optional<Array> memory_of(const Array& array) {
  std::int64_t lowest = array.offset();
  std::int64_t span = 1;
  for (int axis = 0; axis < array.rank(); ++axis) {
    const std::int64_t reach = array.strides()[axis] * (array.shape()[axis] - 1);
    lowest += std::min<std::int64_t>(reach, 0);
    span += std::abs(reach);
  }
  if (span != array.size()) return {};
  return Array{array.buffer(), array.type(), {span}, {1}, lowest};
}

/// Replaces the arrays of a problem, which may be any views, by contiguous ones that overlap only as
/// SortProblem allows.
class Staging {
 public:
  Staging(const Queue& queue, const SortProblem& given) : queue_{&queue}, given_{&given} {}

  /// Indices have no input, and the keys for them no output.
  void stage(Array* input, Array* output, std::vector<Array>& vacant) {
    if (output != nullptr && !output->is_contiguous()) {
      if (const std::optional<Array> memory = memory_of(*output)) vacant.push_back(*memory);
      const bool has_narrow_indices = input == nullptr && given_->value_bytes() == 4;
      const Array staged = queue_->scratch(has_narrow_indices ? Type::u32 : output->type(), output->shape());
      deliveries_.emplace_back(staged, *output);
      *output = staged;
    } else if (input == nullptr || can_read(*input, output)) {
      return;
    }
    if (input == nullptr) return;
    if (output != nullptr && !overlaps_an_input(*output)) {
      copy(*queue_, *input, *output);
      *input = *output;
    } else {
      *input = packed_copy(*queue_, *input);
    }
  }

  void deliver() const {
    for (const auto& [staged, output] : deliveries_) copy(*queue_, staged, output);
  }

 private:
  [[nodiscard]] bool can_read(const Array& input, const Array* output) const {
    if (!input.is_contiguous()) return false;
    // The outputs are apart, so an input that is its own output meets no other.
    if (output != nullptr && output->buffer() == input.buffer() && output->offset() == input.offset()) {
      return true;
    }
    return !meets(input, given_->sorted_keys) && !meets(input, given_->sorted_values);
  }
  [[nodiscard]] bool overlaps_an_input(const Array& output) const {
    return may_overlap(output, given_->keys) || meets(output, given_->values);
  }
  static bool meets(const Array& array, const std::optional<Array>& other) {
    return other && may_overlap(array, *other);
  }

  const Queue* queue_;
  const SortProblem* given_;
  std::vector<std::pair<Array, Array>> deliveries_;
};

/// Completes and runs a problem whose arrays have been checked.
void solve(const Queue& queue, SortProblem given, const SortOptions& options) {
  if (given.keys.size() == 0) return;
  given.length = given.keys.shape()[options.axis];
  given.rows = given.keys.size() / given.length;
  given.flip = flip_for(given.keys.type(), options.descending);
  given.keys = with_axis_last(given.keys, options.axis);
  for (std::optional<Array>* array : {&given.sorted_keys, &given.values, &given.sorted_values}) {
    if (*array) *array = with_axis_last(**array, options.axis);
  }

  const auto pointer_to = [](std::optional<Array>& array) { return array ? &*array : nullptr; };
  SortProblem problem = given;
  Staging staging{queue, given};
  staging.stage(&problem.keys, pointer_to(problem.sorted_keys), problem.vacant);
  staging.stage(pointer_to(problem.values), pointer_to(problem.sorted_values), problem.vacant);
  problem.keys_are_a_copy = problem.keys.buffer() != given.keys.buffer();
  run(queue, problem);
  staging.deliver();
}

}  // namespace
}  // namespace kernels

void sort(const Queue& queue, const Array& keys, const Array& output, const SortOptions& options) {
  const TraceRange range{queue, "sort"};
  const kernels::Checks check{"sort", queue};
  kernels::check_keys(check, keys, options.axis);
  kernels::check_output(check, "output", output, "keys", keys);
  kernels::solve(queue, {.keys = keys, .sorted_keys = output}, options);
}

void sort_pairs(const Queue& queue, const Array& keys, const Array& values, const Array& sorted_keys,
                const Array& sorted_values, const SortOptions& options) {
  const TraceRange range{queue, "sort_pairs"};
  const kernels::Checks check{"sort_pairs", queue};
  kernels::check_keys(check, keys, options.axis);
  check.on_device("values", values);
  check.has_shape("values", values, keys.shape());
  kernels::check_output(check, "sorted_keys", sorted_keys, "keys", keys);
  kernels::check_output(check, "sorted_values", sorted_values, "values", values);
  if (may_overlap(sorted_keys, sorted_values) && !kernels::interleave(sorted_keys, sorted_values)) {
    check.refuse("sorted_keys and sorted_values may overlap; give each memory of its own");
  }
  kernels::solve(queue,
                 {.keys = keys, .sorted_keys = sorted_keys, .values = values, .sorted_values = sorted_values},
                 options);
}

void argsort(const Queue& queue, const Array& keys, const Array& indices, const SortOptions& options) {
  const TraceRange range{queue, "argsort"};
  const kernels::Checks check{"argsort", queue};
  kernels::check_keys(check, keys, options.axis);
  const Type type = indices.type();
  if (!is_integer(type) || size_of(type) < 4) {
    check.refuse(fmt::format("indices are {}, but must be i64, u64, i32 or u32", name_of(type)),
                 ErrorCode::unsupported);
  }
  const std::int64_t length = keys.shape()[options.axis];
  if (size_of(type) == 4 && length > std::int64_t{1} << (type == Type::i32 ? 31 : 32)) {
    check.refuse(fmt::format("indices are {}, which cannot number {} keys; use i64", name_of(type), length));
  }
  check.output("indices", indices, type, keys.shape());
  kernels::solve(queue, {.keys = keys, .sorted_values = indices}, options);
}

}  // namespace troika
