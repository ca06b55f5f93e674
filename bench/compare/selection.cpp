#include <fmt/core.h>

#include <algorithm>

#include "bench/compare/cases.hpp"
#include "bench/compare/words.hpp"

namespace troika::compare {
namespace {

std::string replaced(std::string text, std::string_view word, const std::string& value) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += value.size()) {
    text.replace(at, word.size(), value);
  }
  return text;
}

/// A KERNEL or KERNEL/CASE, with the kernel's defaults filled in.
struct Pattern {
  Pattern(const std::string& name, const Selection& selection)
      : kernel{name.substr(0, name.find('/'))}, defaults{defaults_of(kernel)} {
    const bool wants_series = selection.sweep || !selection.sizes.empty();
    text = name != kernel ? name.substr(kernel.size() + 1)
           : wants_series ? defaults.series
                          : defaults.standard;
  }

  [[nodiscard]] bool has(std::string_view word) const { return text.find(word) != std::string::npos; }

  [[nodiscard]] std::vector<Case> cases(std::string type, std::vector<std::int64_t> sizes) const {
    // A kernel on complex numbers takes f32 and f64 as precisions, so that one list of types serves all.
    if (defaults.type.starts_with('c') && (type == "f32" || type == "f64")) type[0] = 'c';
    const std::string typed = replaced(text, "TYPE", type);
    if (!has("N")) return {parse_case(kernel + "/" + typed)};
    if (sizes.empty()) sizes = parse_size_list(defaults.sweep);
    std::vector<Case> series;
    for (const std::int64_t size : sizes) {
      const std::string number = has("^N") ? std::to_string(size) : size_text(size);
      Case& subject = series.emplace_back(parse_case(kernel + "/" + replaced(typed, "N", number)));
      subject.series = typed;
      subject.size = size;
    }
    return series;
  }

  [[nodiscard]] bool takes(const std::string& type) const {
    try {
      return !cases(type, {1}).empty();
    } catch (const Error&) {
      return false;
    }
  }

  std::string kernel;
  Defaults defaults;
  std::string text;
  bool is_named = true;  ///< If not, it passes over the types that it lacks.
};

std::vector<Pattern> patterns_of(const Selection& selection) {
  std::vector<Pattern> patterns;
  const auto add_set = [&](KernelSet set) {
    for (const std::string_view kernel : kernel_names(set)) {
      patterns.emplace_back(std::string{kernel}, selection).is_named = false;
    }
  };
  if (selection.names.empty()) add_set(KernelSet::main);
  for (const std::string& name : selection.names) {
    if (name == "all") {
      add_set(KernelSet::all);
    } else {
      patterns.emplace_back(name, selection);
    }
  }
  return patterns;
}

void check_all_used(const std::vector<Pattern>& patterns, const Selection& selection) {
  const auto require = [&](std::string_view word, std::string_view what, std::string_view example) {
    if (std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.has(word); })) return;
    throw Error{
        ErrorCode::invalid_argument,
        fmt::format("no case takes {}; name a kernel alone, or write {} as in {}", what, word, example)};
  };
  if (!selection.types.empty()) require("TYPE", "a type", "matmul/TYPE-512");
  if (!selection.sizes.empty() || selection.sweep) require("N", "a size", "matmul/f32-Nx64xN");
  // Such a pattern refuses a type itself, and lists its cases.
  const auto is_strict = [](const Pattern& pattern) { return pattern.is_named && pattern.has("TYPE"); };
  if (std::ranges::any_of(patterns, is_strict)) return;
  for (const std::string& type : selection.types) {
    const auto uses_it = [&](const Pattern& pattern) { return pattern.has("TYPE") && pattern.takes(type); };
    if (std::ranges::any_of(patterns, uses_it)) continue;
    throw Error{ErrorCode::invalid_argument, fmt::format("no {}kernel has the type '{}'",
                                                         selection.names.empty() ? "default " : "", type)};
  }
}

void add_once(std::vector<Case>& cases, const Case& subject) {
  const auto known = std::ranges::find_if(
      cases, [&](const Case& other) { return other.kernel == subject.kernel && other.name == subject.name; });
  if (known == cases.end()) {
    cases.push_back(subject);
  } else if (known->series.empty()) {
    *known = subject;
  }
}

}  // namespace

std::vector<Case> select_cases(const Selection& selection) {
  const std::vector<Pattern> patterns = patterns_of(selection);
  check_all_used(patterns, selection);

  std::vector<Case> cases;
  for (const Pattern& pattern : patterns) {
    const std::vector<std::string> own{std::string{pattern.defaults.type}};
    for (const std::string& type : selection.types.empty() ? own : selection.types) {
      if (!pattern.is_named && !pattern.takes(type)) continue;
      for (const Case& subject : pattern.cases(type, selection.sizes)) add_once(cases, subject);
    }
  }
  return cases;
}

}  // namespace troika::compare
