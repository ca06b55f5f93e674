#include "bench/compare/measure.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "reference/formats.hpp"
#include "reference/numbers.hpp"
#include "troika/copy.hpp"
#include "troika/reduce.hpp"

namespace troika::compare {
namespace {

/// Whether no value is still the poison, nor infinite. The device finds that far sooner than the host could
/// fetch them: poisoned integers are the least or the greatest, and the others spoil a sum.
bool are_all_written(const Queue& queue, Array values) {
  const Type type = values.type();
  if (type != Type::f32) {
    const Array converted = queue.scratch(Type::f32, values.shape());
    copy(queue, values, converted);
    values = converted;
  }
  const auto reduced = [&](ReduceOp op) {
    const Array result = queue.scratch(Type::f32, {});
    reduce(queue, values, result, {.op = op});
    return queue.download<float>(result)[0];
  };
  if (!is_integer(type)) return std::isfinite(reduced(ReduceOp::sum));
  const std::vector<std::byte> all_ones(size_of(type), std::byte{0xFF});
  const auto poisoned = static_cast<float>(reference::to_numbers(type, all_ones)[0]);
  return reduced(poisoned < 0 ? ReduceOp::min : ReduceOp::max) != poisoned;
}

/// Values at ascending positions. Those that lie near each other share a transfer.
std::vector<double> fetch(const Queue& queue, const Array& values, std::span<const std::int64_t> positions) {
  constexpr std::int64_t longest_piece = 1 << 14;
  const std::size_t size = size_of(values.type());
  std::vector<std::byte> piece;
  std::vector<std::byte> fetched;
  for (auto position = positions.begin(); position != positions.end();) {
    const std::int64_t first = *position;
    const auto end = std::lower_bound(position, positions.end(), first + longest_piece);
    piece.resize((end[-1] + 1 - first) * size);
    queue.download(values.buffer(), piece, first * size);
    for (; position != end; ++position) {
      const std::byte* value = &piece[(*position - first) * size];
      fetched.insert(fetched.end(), value, value + size);
    }
  }
  const reference::Numbers numbers = reference::to_numbers(values.type(), fetched);
  return {numbers.begin(), numbers.end()};
}

}  // namespace

void upload_repeated(const Queue& queue, std::span<const std::byte> bytes, const Buffer& target) {
  queue.upload(bytes.first(std::min(bytes.size(), target.size())), target);
  for (std::size_t done = bytes.size(); done < target.size(); done *= 2) {
    queue.copy(target, target, {.row_bytes = std::min(done, target.size() - done), .target_offset = done});
  }
}

Operands make_operands(const Queue& queue, const Case& subject, const Data& data) {
  Operands operands{{}, Array{queue.device(), subject.output_type, subject.output_shape}};
  for (const Input& input : data.inputs) {
    const Array array{queue.device(), input.type, input.shape};
    if (input.repeated) {
      upload_repeated(queue, *input.repeated, array.buffer());
    } else {
      queue.upload(*input.values, array.buffer());
    }
    if (input.spike) {
      queue.upload(reference::to_bytes(input.type, {&input.spike->value, 1}), array.buffer(),
                   input.spike->position * size_of(input.type));
    }
    operands.inputs.push_back(input.view ? input.view(array) : array);
  }
  queue.finish();  // A peer on the CPU reads at once, outside the queue.
  return operands;
}

void poison(const Queue& queue, const Array& output) {
  queue.fill(output.buffer(), 0xFF);
  queue.finish();  // A peer on the CPU writes at once, outside the queue.
}

double error_of(const Queue& queue, const Array& output, const Expected& expected) {
  if (expected.error_of_whole) {
    std::vector<std::byte> whole(output.size_bytes());
    queue.download(output, whole);
    return expected.error_of_whole(whole);
  }
  const Type type = reference::part_type(output.type());
  const Array values{output.buffer(), type, {output.size_bytes() / size_of(type)}};
  if (!are_all_written(queue, values)) return INFINITY;
  return expected.error_of(fetch(queue, values, expected.positions));
}

double check(const Queue& queue, const Call& call, const Array& output, const Expected& expected) {
  poison(queue, output);
  call();
  return error_of(queue, output, expected);
}

std::string why_wrong(double error, const Case& subject) {
  if (std::isinf(error)) return "some of the output is unwritten, NaN or infinite";
  return fmt::format("the error is {:.1e}, and the bound {:.1e}", error, subject.error_bound);
}

double time_run(const Queue& queue, const Call& call, std::int64_t calls) {
  const auto start = std::chrono::steady_clock::now();
  for (std::int64_t i = 0; i < calls; ++i) call();
  queue.finish();
  return std::chrono::duration<double>{std::chrono::steady_clock::now() - start}.count();
}

std::vector<double> sample_times(const Queue& queue, const Call& call, double time_limit) {
  constexpr double shortest_run = 0.01;  // Seconds. The one wait is lost in a run this long.
  constexpr std::size_t most_runs = 7;

  std::vector<double> times;
  std::int64_t calls = 1;
  for (double spent = 0; times.size() < most_runs && spent < time_limit;) {
    const double seconds = time_run(queue, call, calls);
    if (times.empty() && seconds < shortest_run) {
      calls *= 2;
    } else {
      times.push_back(seconds / static_cast<double>(calls));
      spent += seconds;
    }
  }
  return times;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace troika::compare
