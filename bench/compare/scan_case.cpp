#include <algorithm>
#include <cmath>
#include <cstring>

#include "bench/compare/cases.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/formats.hpp"

namespace troika::compare {
namespace {

/// The worst error of any element. Integers are unsigned here, so that they wrap, and a wrong one counts
/// as 1.
template <typename T>
double worst_error(const ScanCase& spec, std::span<const std::byte> output) {
  using Total = std::conditional_t<std::is_integral_v<T>, T, reference::Sum>;
  const std::vector<double>& x = random_sequence(spec.type, 1).values;
  const std::optional<int> axis = spec.options.axis;
  const std::int64_t length = axis ? spec.shape[*axis] : spec.shape.size();
  std::vector<Total> totals(axis ? Strides::row_major(spec.shape)[*axis] : 1);

  double worst = 0;
  std::int64_t place = 0;
  for (const std::byte* at = output.data(); at != output.data() + output.size();) {
    std::ranges::fill(totals, Total{});
    for (std::int64_t i = 0; i < length; ++i) {
      for (Total& total : totals) {
        T value{};
        std::memcpy(&value, at, sizeof value);
        const Total before = total;
        if constexpr (std::is_integral_v<T>) {
          total += static_cast<T>(x[place]);
          if (value != (spec.options.exclusive ? before : total)) return 1;
        } else {
          total.add(x[place]);
          worst = std::max(worst, (spec.options.exclusive ? before : total).error_of(value));
        }
        at += sizeof value;
        place = place + 1 == period ? 0 : place + 1;
      }
    }
  }
  return worst;
}

Data make_data(const ScanCase& spec) {
  const auto of_integers = size_of(spec.type) == 4 ? worst_error<std::uint32_t> : worst_error<std::uint64_t>;
  const auto of_reals = spec.type == Type::f32 ? worst_error<float> : worst_error<double>;
  return {{{.type = spec.type, .shape = spec.shape, .repeated = random_sequence(spec.type, 1).bytes}},
          {.error_of_whole = std::bind_front(is_integer(spec.type) ? of_integers : of_reals, spec)}};
}

}  // namespace

Case scan_case(const ScanCase& spec) {
  return {
      .work = scan_work(spec.type, spec.shape, spec.type),
      .rate = Rate::bytes,
      .error_bound = is_integer(spec.type) ? 0 : roundoffs_of_many_sums * reference::roundoff_of(spec.type),
      .output_type = spec.type,
      .output_shape = spec.shape,
      .scanning = spec,
      .make_data = [=] { return make_data(spec); },
      .run =
          [=](const Queue& queue, const Operands& operands) {
            scan(queue, operands.inputs[0], operands.output, in_mode_of(operands, spec.options));
          }};
}

}  // namespace troika::compare
