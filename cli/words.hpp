// Reading the values of options.
#pragma once

#include <charconv>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <utility>

#include "troika/error.hpp"
#include "troika/reduce.hpp"
#include "troika/type.hpp"

namespace troika::cli {

/// Ends the command for bad usage or input.
[[noreturn]] inline void refuse(const std::string& message) {
  throw Error{ErrorCode::invalid_argument, message};
}

/// All of `text` as a decimal number. `what` names it in a refusal.
template <typename T>
[[nodiscard]] T parse_number(const std::string& what, const std::string& text) {
  T value{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error == std::errc::result_out_of_range) refuse(what + " is out of range: " + text);
  if (error != std::errc{} || end != last) {
    refuse(what + " must be " + (std::is_integral_v<T> ? "a whole number" : "a number such as 1.5") +
           ", not '" + text + "'");
  }
  return value;
}

/// The value that `word` names. A refusal lists the choices.
template <typename T>
[[nodiscard]] T parse_choice(const std::string& option, const std::string& word,
                             std::initializer_list<std::pair<const char*, T>> choices) {
  std::string names;
  for (const auto& [name, value] : choices) {
    if (word == name) return value;
    names += names.empty() ? "" : ", ";
    names += name;
  }
  refuse(option + " must be one of " + names + ", not '" + word + "'");
}

[[nodiscard]] inline Type parse_floating_type(const std::string& option, const std::string& word) {
  return parse_choice<Type>(option, word,
                            {{"f16", Type::f16},
                             {"bf16", Type::bf16},
                             {"f32", Type::f32},
                             {"f64", Type::f64},
                             {"c32", Type::c32},
                             {"c64", Type::c64}});
}

/// Of those that scans, sorts and random numbers have.
[[nodiscard]] inline Type parse_real_type(const std::string& option, const std::string& word) {
  return parse_choice<Type>(option, word,
                            {{"u8", Type::u8},
                             {"i8", Type::i8},
                             {"u16", Type::u16},
                             {"i16", Type::i16},
                             {"u32", Type::u32},
                             {"i32", Type::i32},
                             {"u64", Type::u64},
                             {"i64", Type::i64},
                             {"f32", Type::f32},
                             {"f64", Type::f64}});
}

/// The value of --op. A dot product is a sum.
[[nodiscard]] inline ReduceOp parse_reduction(const std::string& word) {
  return parse_choice<ReduceOp>("--op", word,
                                {{"sum", ReduceOp::sum},
                                 {"min", ReduceOp::min},
                                 {"max", ReduceOp::max},
                                 {"mean", ReduceOp::mean},
                                 {"var", ReduceOp::variance},
                                 {"argmin", ReduceOp::argmin},
                                 {"argmax", ReduceOp::argmax},
                                 {"norm", ReduceOp::norm},
                                 {"dot", ReduceOp::sum}});
}

}  // namespace troika::cli
