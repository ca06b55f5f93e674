#include "troika/type.hpp"

#include <array>

#include "core/fail.hpp"

namespace troika {
namespace {

struct TypeFacts {
  std::string_view name;
  std::size_t bytes;
};

// clang-format off
constexpr std::array<TypeFacts, 14> facts{{
    {"u8", 1}, {"i8", 1}, {"u16", 2}, {"i16", 2}, {"u32", 4}, {"i32", 4}, {"u64", 8}, {"i64", 8},
    {"f16", 2}, {"bf16", 2}, {"f32", 4}, {"f64", 8}, {"c32", 8}, {"c64", 16}}};
// clang-format on

const TypeFacts& facts_of(Type type) {
  const auto index = static_cast<std::size_t>(type);
  if (index >= facts.size()) refuse("{} is not an element type", static_cast<int>(type));
  return facts[index];
}

}  // namespace

std::size_t size_of(Type type) { return facts_of(type).bytes; }

std::string_view name_of(Type type) { return facts_of(type).name; }

Type parse_type(std::string_view name) {
  std::string known;
  for (std::size_t index = 0; index < facts.size(); ++index) {
    if (facts[index].name == name) return static_cast<Type>(index);
    known += fmt::format("{}{}", index == 0 ? "" : ", ", facts[index].name);
  }
  refuse("'{}' is not an element type; use one of {}", name, known);
}

}  // namespace troika
