#include "bench/compare/sampling.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "reference/numbers.hpp"
#include "reference/random.hpp"

namespace troika::compare {

std::int64_t affordable_samples(std::int64_t terms) {
  return std::clamp<std::int64_t>((1 << 22) / terms, 16, 4096);
}

Input random_input(Type type, const Shape& shape, std::uint64_t seed) {
  static std::mutex mutex;
  static std::map<std::pair<std::int64_t, std::uint64_t>, std::weak_ptr<const std::vector<float>>> in_use;

  const std::int64_t count = shape.size() * (is_complex(type) ? 2 : 1);
  const std::lock_guard lock{mutex};
  auto& entry = in_use[{count, seed}];
  auto values = entry.lock();
  if (!values) {
    values = std::make_shared<const std::vector<float>>(reference::random_floats(count, seed));
    entry = values;
  }
  return {type, shape, values};
}

const Sequence& random_sequence(Type type, std::uint64_t seed) {
  static std::mutex mutex;
  static std::map<std::pair<Type, std::uint64_t>, Sequence> made;

  const std::lock_guard lock{mutex};
  Sequence& sequence = made[{type, seed}];
  if (sequence.bytes) return sequence;
  const reference::Numbers numbers =
      is_integer(type) ? reference::random_numbers(type, period, seed, 2, type == Type::u16 ? 65533 : 253)
                       : reference::random_numbers(type, period, seed, -1, 1);
  sequence.values.assign(numbers.begin(), numbers.end());
  sequence.bytes = std::make_shared<const std::vector<std::byte>>(reference::to_bytes(type, numbers));
  return sequence;
}

std::vector<std::int64_t> sample_matrix(std::int64_t rows, std::int64_t columns, std::int64_t count) {
  const std::vector<float> fractions = reference::random_floats(2 * count, 0, 0, 1);
  const auto pick = [](double fraction, std::int64_t extent) {
    return static_cast<std::int64_t>(fraction * static_cast<double>(extent));
  };
  std::set<std::int64_t> chosen{0, columns - 1, (rows - 1) * columns, rows * columns - 1};
  for (std::int64_t i = 0; i < count; ++i) {
    std::int64_t row = pick(fractions[2 * i], rows);
    std::int64_t column = pick(fractions[2 * i + 1], columns);
    switch (i % 8) {
      case 4: row = 0; break;
      case 5: row = rows - 1; break;
      case 6: column = 0; break;
      case 7: column = columns - 1; break;
      default: break;
    }
    chosen.insert(row * columns + column);
  }
  return {chosen.begin(), chosen.end()};
}

Expected expect_sums(const std::vector<std::int64_t>& positions,
                     const std::function<reference::Sum(std::int64_t)>& sum_at) {
  std::vector<reference::Sum> sums(positions.size());
  std::ranges::transform(positions, sums.begin(), sum_at);
  return {positions, [sums = std::move(sums)](std::span<const double> values) {
            double worst = 0;
            for (std::size_t i = 0; i < sums.size(); ++i)
              worst = std::max(worst, sums[i].error_of(values[i]));
            return worst;
          }};
}

}  // namespace troika::compare
