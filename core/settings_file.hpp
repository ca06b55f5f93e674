// A small file that Troika keeps for the user, which any number of processes may read and change at once.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace troika::detail {

/// The environment's `variable`, else troika/`name` in the user's data folder. Empty if that variable is
/// "off", or there is no such folder.
[[nodiscard]] std::string settings_path(const char* variable, std::string_view name);

struct SettingsFile {
  std::string_view noun;  ///< For messages: "the tuning file".
  std::string path;
  std::string_view cure{};  ///< Ends a refusal of something that is not such a file.

  /// None if the path is empty or the file does not exist.
  [[nodiscard]] std::optional<std::string> read() const;

  /// Replaces the file's text by what `change` makes of it, while no other writer can, and makes its folder
  /// if need be. A reader sees the old file or the new one, whole. `change` is called more than once.
  void change(const std::function<std::string(std::string_view)>& change) const;

  /// Replaces the file whole, whatever it held, and leaves nothing beside it.
  void write(const std::string& text) const;
};

}  // namespace troika::detail
