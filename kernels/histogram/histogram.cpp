#include "troika/histogram.hpp"

#include <fmt/format.h>

#include <cmath>

#include "kernels/common/checks.hpp"
#include "kernels/histogram/problem.hpp"
#include "troika/copy.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels {
namespace {

constexpr std::int64_t most_bins = 1 << 30;

void check_real(const Checks& check, std::string_view name, const Array& array) {
  check.on_device(name, array);
  if (is_complex(array.type())) {
    check.refuse(fmt::format("{} is {}, but must be real", name, name_of(array.type())),
                 ErrorCode::unsupported);
  }
}

/// An output of one of two types, with an element for each bin and `spare` more.
void check_vector(const Checks& check, std::string_view name, const Array& array, Type type, Type other_type,
                  int spare) {
  check.on_device(name, array);
  if (array.type() != type && array.type() != other_type) {
    check.refuse(fmt::format("{} is {}, but must be {} or {}", name, name_of(array.type()), name_of(type),
                             name_of(other_type)),
                 ErrorCode::unsupported);
  }
  if (array.rank() != 1 || array.size() - spare < 1 || array.size() - spare > most_bins) {
    check.refuse(fmt::format("{} has shape {}, but must be a vector for 1 to 2^30 bins", name,
                             to_string(array.shape())));
  }
  check.writable(name, array);
}

void check_range(const Checks& check, const Array& input, const HistogramOptions& options) {
  if (options.range) {
    const auto [low, high] = *options.range;
    if (!std::isfinite(high - low))
      check.refuse(fmt::format("the range from {} to {} is not finite", low, high));
    if (high < low) check.refuse(fmt::format("the range from {} to {} runs backwards", low, high));
  } else if (const Device device = input.device(); !device.info().has_f64) {
    check.refuse(fmt::format("finding the range needs f64 arithmetic, which {} ({}) does not have; give one",
                             device.info().id, device.info().name),
                 ErrorCode::unsupported);
  }
}

void count(const Queue& queue, const Array& input, const Array& edges, const Array& counts) {
  const bool is_usable = counts.is_contiguous() && !may_overlap(counts, input) && !may_overlap(counts, edges);
  const Array target = is_usable ? counts : queue.scratch(counts.type(), counts.shape());
  fill(queue, 0, target);
  if (input.size() > 0) launch_histogram(queue, input, edges, target);
  if (!is_usable) copy(queue, target, counts);
}

}  // namespace
}  // namespace kernels

void histogram(const Queue& queue, const Array& input, const Array& counts, const HistogramOptions& options) {
  const TraceRange range{queue, "histogram"};
  const kernels::Checks check{"histogram", queue};
  kernels::check_real(check, "input", input);
  kernels::check_vector(check, "counts", counts, Type::i64, Type::u64, 0);
  const Type arithmetic = kernels::histogram_arithmetic(input.type());
  check.has_arithmetic(arithmetic);
  kernels::check_range(check, input, options);
  kernels::count(queue, input, kernels::equal_edges(queue, input, counts.size(), options, arithmetic, true),
                 counts);
}

void histogram(const Queue& queue, const Array& input, const Array& edges, const Array& counts) {
  const TraceRange range{queue, "histogram"};
  const kernels::Checks check{"histogram", queue};
  kernels::check_real(check, "input", input);
  kernels::check_real(check, "edges", edges);
  kernels::check_vector(check, "counts", counts, Type::i64, Type::u64, 0);
  if (edges.shape() != Shape{counts.size() + 1}) {
    check.refuse(fmt::format("edges has shape {}, but {} bin(s) need a vector of {}",
                             to_string(edges.shape()), counts.size(), counts.size() + 1));
  }
  const Type arithmetic =
      std::max(kernels::histogram_arithmetic(input.type()), kernels::histogram_arithmetic(edges.type()));
  check.has_arithmetic(arithmetic);
  if (edges.type() == arithmetic && edges.is_contiguous()) return kernels::count(queue, input, edges, counts);
  const Array converted = queue.scratch(arithmetic, edges.shape());
  copy(queue, edges, converted);
  kernels::count(queue, input, converted, counts);
}

void histogram_edges(const Queue& queue, const Array& input, const Array& edges,
                     const HistogramOptions& options) {
  const TraceRange range{queue, "histogram_edges"};
  const kernels::Checks check{"histogram_edges", queue};
  kernels::check_real(check, "input", input);
  kernels::check_vector(check, "edges", edges, Type::f32, Type::f64, 1);
  check.has_arithmetic(edges.type());
  kernels::check_range(check, input, options);
  copy(queue, kernels::equal_edges(queue, input, edges.size() - 1, options, edges.type(), false), edges);
}

}  // namespace troika
