// Where a table's numbers begin, and what parts them.
#pragma once

#include <optional>
#include <string_view>

#include "io/text.hpp"

namespace troika::io {

struct TableLayout {
  Lines rows;                     ///< From the first line of numbers on.
  char separator = ' ';           ///< As split takes it.
  bool is_declared = false;       ///< Whether a spreadsheet's `sep=` line named the separator.
  std::optional<Line> heading{};  ///< The last line of words above the numbers.
};

/// Refuses text without numbers, and a line above them that may be a damaged row.
[[nodiscard]] TableLayout find_table(const InputFile& file, std::string_view text);

/// Refuses the file for `text`, which is part of `line`.
[[noreturn]] void refuse_text(const InputFile& file, const Line& line, std::string_view text,
                              std::string_view cause);

}  // namespace troika::io
