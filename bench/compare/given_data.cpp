#include "bench/compare/given_data.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/compare/sampling.hpp"
#include "reference/formats.hpp"
#include "reference/numbers.hpp"

namespace troika::compare {
namespace {

using reference::Sum;
using Positions = std::vector<std::int64_t>;

/// All the values of an output, or about `count` of them.
Positions sample_of(Type type, const Shape& shape, std::int64_t count) {
  const std::int64_t values = shape.size() * (is_complex(type) ? 2 : 1);
  const std::int64_t rows = shape.rank() < 2 ? 1 : shape[0];
  if (values > count) return sample_matrix(rows, values / rows, count);
  Positions all(values);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Where an output still holds the poison, or is not finite: all those places, or `most` spread among them.
Positions suspects_in(Type type, std::span<const std::byte> bytes, std::size_t most) {
  const std::size_t size = size_of(type);
  const std::size_t piece = size << 16;
  const long double poison = reference::to_numbers(type, std::vector(size, std::byte{0xFF}))[0];
  Positions found;
  std::int64_t position = 0;
  for (std::size_t done = 0; done < bytes.size(); done += piece) {
    for (const long double value :
         reference::to_numbers(type, bytes.subspan(done, std::min(piece, bytes.size() - done)))) {
      if (!std::isfinite(value) || value == poison) found.push_back(position);
      ++position;
    }
  }
  if (found.size() <= most) return found;
  for (std::size_t i = 0; i < most; ++i) found[i] = found[(i + 1) * found.size() / most - 1];
  found.resize(most);
  return found;
}

double error_at(Type type, std::span<const std::byte> bytes, std::int64_t position, Sum exact) {
  const long double value =
      reference::to_numbers(type, bytes.subspan(position * size_of(type), size_of(type)))[0];
  if (is_integer(type)) return exact.error_of(value);
  if (!std::isfinite(value) && value == reference::nearest(type, exact.value)) return 0;  // A due overflow.
  exact.magnitude += reference::least_normal_of(type);  // A subnormal is rounded as coarsely as that.
  return exact.error_of(value);
}

/// `sums` are those at `sample`. Suspects elsewhere are held against `exact` too.
Expected expect_values(Type output_type, const Positions& sample, const std::vector<Sum>& sums,
                       const Exact& exact) {
  const Type type = real_type(output_type);
  return {.error_of_whole = [=](std::span<const std::byte> bytes) {
    double worst = 0;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      worst = std::max(worst, error_at(type, bytes, sample[i], sums[i]));
    }
    for (const std::int64_t position : suspects_in(type, bytes, sample.size())) {
      if (std::isinf(worst)) break;
      worst = std::max(worst, error_at(type, bytes, position, exact(position)));
    }
    return worst;
  }};
}

std::vector<Sum> sums_at(const Positions& sample, const Exact& exact) {
  std::vector<Sum> sums(sample.size());
  std::ranges::transform(sample, sums.begin(), exact);
  return sums;
}

std::vector<Input> inputs_of(const std::vector<HostInput>& given) {
  std::vector<Input> inputs;
  inputs.reserve(given.size());
  for (const HostInput& one : given) {
    inputs.push_back({.type = one.type(), .shape = one.shape(), .repeated = one.bytes()});
  }
  return inputs;
}

}  // namespace

Data given_data(const std::vector<HostInput>& inputs, Type type, const Shape& shape, std::int64_t count,
                Exact exact) {
  // Shared, since it may hold all the inputs in extended precision.
  const Exact shared = [one = std::make_shared<const Exact>(std::move(exact))](std::int64_t at) {
    return (*one)(at);
  };
  const Positions sample = sample_of(type, shape, count);
  return {inputs_of(inputs), expect_values(type, sample, sums_at(sample, shared), shared)};
}

Data custom_data(const CustomCase& custom) {
  const Positions sample = sample_of(custom.output_type, custom.output_shape, custom.checked_values);
  std::vector<Sum> sums = sums_at(sample, [&](std::int64_t at) { return Sum{custom.reference(at)}; });
  long double scale = 0;
  for (const Sum& sum : sums) scale = std::max(scale, std::isfinite(sum.value) ? std::abs(sum.value) : 0);
  if (scale == 0 || is_integer(custom.output_type)) scale = 1;
  for (Sum& sum : sums) sum.magnitude = scale;
  const Exact exact = [&custom, scale](std::int64_t at) { return Sum{custom.reference(at), scale}; };
  return {inputs_of(custom.inputs), expect_values(custom.output_type, sample, sums, exact)};
}

}  // namespace troika::compare
