#pragma once

#include <string>
#include <vector>

namespace troika::detail {

/// A driver or compiler loaded at run time. It is never unloaded: drivers start threads and exit handlers.
class SharedLibrary {
 public:
  /// Loads the first of `names` that exists. Otherwise throws unavailable, with `missing` and the loader's
  /// words.
  SharedLibrary(const std::vector<std::string>& names, const std::string& missing);

  template <typename Function>
  void bind(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(require(symbol));
  }

  /// Leaves `function` null if the library is too old to have it.
  template <typename Function>
  void bind_if_present(Function*& function, const char* symbol) const {
    function = reinterpret_cast<Function*>(find(symbol));
  }

  /// The file, as the loader found it.
  [[nodiscard]] std::string path() const;

 private:
  [[nodiscard]] void* find(const char* symbol) const;
  [[nodiscard]] void* require(const char* symbol) const;

  void* handle_ = nullptr;
  std::string name_;
};

}  // namespace troika::detail

// For a table of functions. A name goes through its header's macros first, which pick the ABI's version.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TROIKA_QUOTE(name) #name
#define TROIKA_DECLARE_FUNCTION(name) decltype(&::name) name = nullptr;
#define TROIKA_BIND_FUNCTION(name) library.bind(table.name, TROIKA_QUOTE(name));
// NOLINTEND(bugprone-macro-parentheses)
