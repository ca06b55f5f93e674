// Text as people type it and as spreadsheets save it: its encoding, lines and cells.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace troika::io {

/// The file as UTF-8, with plain line ends, spaces and minus signs. Refuses one that is not text.
[[nodiscard]] std::string plain_text(InputFile& file);

[[nodiscard]] inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

[[nodiscard]] std::string lower_case(std::string text);

[[nodiscard]] std::string_view trimmed(std::string_view text, std::string_view padding = " \t");

/// The start of `text`, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

struct Line {
  std::size_t number = 0;
  std::string_view text{};  ///< Without its comment.
};

/// Steps through the lines that hold more than separators and a comment. A copy goes on from the same place.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_{text} {}

  [[nodiscard]] std::optional<Line> next();

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

using Cells = std::vector<std::string_view>;

/// Replaces `cells` with those of `line`, without their quotes and padding. Empty ones at the end are
/// dropped. A separator of ' ' stands for any run of spaces and tabs.
void split(std::string_view line, char separator, Cells& cells);

}  // namespace troika::io
