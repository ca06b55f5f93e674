#include "bench/peer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace troika::bench {
namespace {

/// A function's static, because registrations run before main in no fixed order.
template <typename Entry>
std::vector<Entry>& registered() {
  static std::vector<Entry> entries;
  return entries;
}

}  // namespace

Registration::Registration(const Peer& peer) { registered<Peer>().push_back(peer); }
Registration::Registration(const Native& native) { registered<Native>().push_back(native); }
Registration::Registration(const FftYardstick& yardstick) { registered<FftYardstick>().push_back(yardstick); }

const std::vector<Peer>& peers() { return registered<Peer>(); }
const std::vector<Native>& natives() { return registered<Native>(); }
const std::vector<FftYardstick>& fft_yardsticks() { return registered<FftYardstick>(); }

Call fastest(const Queue& queue, const std::vector<Call>& calls) {
  if (calls.size() == 1) return calls.front();
  std::vector<double> times;
  times.reserve(calls.size());
  for (const Call& call : calls) times.push_back(compare::median(compare::sample_times(queue, call, 0.3)));
  return calls[std::ranges::min_element(times) - times.begin()];
}

int to_int(std::int64_t value) {
  if (!std::in_range<int>(value))
    throw std::range_error{std::to_string(value) + " is too large for this peer"};
  return static_cast<int>(value);
}

void require_success(int status, std::string_view function) {
  if (status != 0) throw std::runtime_error{std::string{function} + " returned " + std::to_string(status)};
}

bool is_f32_or_f64(const compare::Case& subject) {
  return size_of(subject.output_type) >= 4 && subject.precision == Precision::full;
}

bool is_whole_f32(const compare::Case& subject, ReduceOp op) {
  const std::optional<compare::ReduceCase>& spec = subject.reduction;
  return spec && spec->op == op && spec->type == Type::f32 && !spec->is_dot && !spec->axis;
}

bool has_full_filter(const compare::Case& subject) {
  return subject.convolution && !subject.convolution->is_separable;
}

bool is_plain_scan(const compare::Case& subject) {
  const std::optional<compare::ScanCase>& spec = subject.scanning;
  return spec && (spec->type == Type::i32 || spec->type == Type::u32) && !spec->options.exclusive &&
         !spec->options.axis;
}

bool is_plain_sort(const compare::Case& subject) {
  const std::optional<compare::SortCase>& spec = subject.sorting;
  return spec && spec->shape.rank() == 1 && !spec->descending && !spec->gives_indices;
}

bool is_sparse_f64(const compare::Case& subject, compare::SparseCase::Job job) {
  return subject.sparse && subject.sparse->job == job && subject.sparse->type == Type::f64;
}

bool is_plain_cg(const compare::Case& subject) {
  if (!is_sparse_f64(subject, compare::SparseCase::Job::solve) || !subject.sparse->solver) return false;
  return subject.sparse->solver->method == SolveMethod::cg &&
         subject.sparse->solver->preconditioning == Preconditioning::none;
}

ImageLayout::ImageLayout(const Array& image)
    : width{to_int(image.shape()[1])},
      height{to_int(image.shape()[0])},
      channels{image.rank() > 2 ? to_int(image.shape()[2]) : 1},
      pitch{to_int(image.strides()[0] * static_cast<int>(size_of(image.type())))} {}

MatrixLayout::MatrixLayout(const Array& operand)
    : is_transposed{operand.strides()[-1] != 1},
      pitch{to_int(operand.shape()[is_transposed ? -2 : -1])},
      size{operand.shape()[-2] * operand.shape()[-1]} {}

MatmulSizes::MatmulSizes(const Operands& operands)
    : batch{operands.output.rank() > 2 ? to_int(operands.output.shape()[0]) : 1},
      m{to_int(operands.output.shape()[-2])},
      n{to_int(operands.output.shape()[-1])},
      k{to_int(operands.inputs[0].shape()[-1])},
      a{operands.inputs[0]},
      b{operands.inputs[1]},
      c{operands.output} {}

FftSizes::FftSizes(const Operands& operands)
    : type{operands.inputs[0].type()},
      is_filter{operands.inputs.size() > 1},
      batch{to_int(operands.output.shape()[0])},
      points{to_int(operands.inputs[0].size() / batch)},
      bins{to_int(operands.output.size() / batch)} {
  const Shape& shape = operands.inputs[0].shape();
  for (int axis = 1; axis < shape.rank(); ++axis) lengths.push_back(to_int(shape[axis]));
}

}  // namespace troika::bench
