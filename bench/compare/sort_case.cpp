// The check sorts nothing itself: it finds each line in order, and made of the same keys.
#include <bit>
#include <cstring>

#include "bench/compare/cases.hpp"

namespace troika::compare {
namespace {

/// SplitMix64's last step. No two values give one result.
std::uint64_t scrambled(std::uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

/// Integers use all their bits, and reals lie in [-1, 1]. They do not repeat with a period, as other kernels'
/// inputs do, since equal keys are less work for some methods.
template <typename Key>
Key key_at(std::int64_t position) {
  const std::uint64_t bits = scrambled((position + 1) * 0x9E3779B97F4A7C15);
  if constexpr (std::is_integral_v<Key>) return static_cast<Key>(bits);
  return static_cast<Key>(static_cast<double>(static_cast<std::int64_t>(bits)) * 0x1p-63);
}

template <typename T>
T element_at(std::span<const std::byte> bytes, std::int64_t position) {
  T value{};
  std::memcpy(&value, &bytes[position * sizeof value], sizeof value);
  return value;
}

template <typename Key>
std::uint64_t hash_of(Key key) {
  return scrambled(std::bit_cast<std::conditional_t<sizeof key == 4, std::uint32_t, std::uint64_t>>(key));
}

template <typename Key>
bool is_line_right(const SortCase& spec, std::span<const std::byte> output, std::int64_t first) {
  const std::int64_t length = spec.shape[-1];
  std::uint64_t balance = 0;
  Key last{};
  std::int64_t last_index = 0;
  for (std::int64_t i = 0; i < length; ++i) {
    const std::int64_t index = spec.gives_indices ? element_at<std::int64_t>(output, first + i) : i;
    if (index < 0 || index >= length) return false;
    const Key key = spec.gives_indices ? key_at<Key>(first + index) : element_at<Key>(output, first + i);
    const bool follows = key == last ? last_index < index : spec.descending ? key < last : last < key;
    if (i > 0 && !follows) return false;
    balance += hash_of(key) - hash_of(key_at<Key>(first + i));
    last = key;
    last_index = index;
  }
  return balance == 0;
}

template <typename Key>
Data data_of(const SortCase& spec) {
  const std::int64_t count = spec.shape.size();
  const auto bytes = std::make_shared<std::vector<std::byte>>(count * sizeof(Key));
  for (std::int64_t i = 0; i < count; ++i) {
    const Key key = key_at<Key>(i);
    std::memcpy(&(*bytes)[i * sizeof key], &key, sizeof key);
  }
  const auto error_of = [=](std::span<const std::byte> output) {
    for (std::int64_t first = 0; first < count; first += spec.shape[-1]) {
      if (!is_line_right<Key>(spec, output, first)) return 1.0;
    }
    return 0.0;
  };
  return {{{.type = spec.type, .shape = spec.shape, .repeated = bytes}}, {.error_of_whole = error_of}};
}

Data make_data(const SortCase& spec) {
  switch (spec.type) {
    case Type::u32: return data_of<std::uint32_t>(spec);
    case Type::i32: return data_of<std::int32_t>(spec);
    case Type::u64: return data_of<std::uint64_t>(spec);
    case Type::i64: return data_of<std::int64_t>(spec);
    case Type::f32: return data_of<float>(spec);
    default: return data_of<double>(spec);
  }
}

}  // namespace

Case sort_case(const SortCase& spec) {
  return {.work = spec.gives_indices ? argsort_work(spec.type, spec.shape) : sort_work(spec.type, spec.shape),
          .rate = Rate::bytes,
          .output_type = spec.gives_indices ? Type::i64 : spec.type,
          .output_shape = spec.shape,
          .sorting = spec,
          .make_data = [=] { return make_data(spec); },
          .run =
              [=](const Queue& queue, const Operands& operands) {
                const auto function = spec.gives_indices ? argsort : sort;
                function(queue, operands.inputs[0], operands.output, {.descending = spec.descending});
              }};
}

}  // namespace troika::compare
