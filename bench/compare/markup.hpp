// HTML and SVG in which a string is always text: only markup() makes Markup.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

#include "bench/compare/words.hpp"

namespace troika::compare {

struct Markup {
  std::string source{};

  void operator+=(const Markup& more) { source += more.source; }
};

/// Fit for an element's content and for an attribute in double quotes.
[[nodiscard]] inline std::string escaped(std::string_view text) {
  std::string source;
  for (const char letter : printable(text)) {
    const bool is_special = letter == '&' || letter == '<' || letter == '>' || letter == '"';
    source += is_special ? "&#" + std::to_string(letter) + ";" : std::string{letter};
  }
  return source;
}

/// Fills the {} of a literal. Markup goes in as it is, a floating number with one decimal, and a string
/// escaped.
template <typename... Args>
[[nodiscard]] Markup markup(const char* pattern, const Args&... arguments) {
  const auto source_of = []<typename T>(const T& argument) -> std::string {
    if constexpr (std::is_same_v<T, Markup>) {
      return argument.source;
    } else if constexpr (std::is_floating_point_v<T>) {
      return fmt::format("{:.1f}", argument);
    } else if constexpr (std::is_integral_v<T>) {
      return std::to_string(argument);
    } else {
      return escaped(argument);
    }
  };
  return {fmt::format(fmt::runtime(pattern), source_of(arguments)...)};
}

/// The class that gives a device its colour.
[[nodiscard]] inline std::string colour_of(const Report& report, std::string_view id) {
  constexpr int colours = 8;
  return "d" + std::to_string(index_of(report, id) % colours);
}

}  // namespace troika::compare
