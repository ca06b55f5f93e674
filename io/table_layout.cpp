#include "io/table_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "io/number_text.hpp"

namespace troika::io {
namespace {

bool is_letter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte & 0x80) != 0;
}

/// How many of a line's words are numbers, whatever its separator is.
struct Words {
  explicit Words(std::string_view line) {
    while (!line.empty()) {
      const std::string_view word = line.substr(0, line.find_first_of(" \t,;|\""));
      line.remove_prefix(std::min(word.size() + 1, line.size()));
      if (!word.empty()) ++(is_number(word) ? numbers : others);
    }
  }

  std::size_t numbers = 0;
  std::size_t others = 0;
};

/// From the first line of nothing but numbers. Failing that, from the last that has any, which will show what
/// else the rows hold.
Lines find_rows(const InputFile& file, Lines lines) {
  std::optional<Lines> rows;
  for (Lines before = lines; const std::optional<Line> line = lines.next(); before = lines) {
    const Words words{line->text};
    if (words.others == 0) return before;
    if (words.numbers > 0) rows = before;
  }
  if (!rows) file.refuse("it holds no numbers");
  return *rows;
}

/// Whether blanks part two words within a cell.
bool has_gap(Lines rows, char separator) {
  Cells cells;
  while (const std::optional<Line> line = rows.next()) {
    if (!has(line->text, " ")) continue;
    split(line->text, separator, cells);
    if (std::ranges::any_of(cells, [](std::string_view cell) { return has(cell, " "); })) return true;
  }
  return false;
}

/// Any separator but the comma leaves it free to be the decimal mark.
char separator_of(const Lines& rows) {
  bool has_comma = false;
  bool has_padded_comma = false;
  bool has_tab = false;
  for (Lines lines = rows; const std::optional<Line> line = lines.next();) {
    const std::string_view text = trimmed(line->text);
    if (has(text, ";")) return ';';
    has_comma = has_comma || has(text, ",");
    has_padded_comma = has_padded_comma || has(text, ", ") || has(text, ",\t");
    has_tab = has_tab || has(text, "\t");
  }
  if (has_padded_comma) return ',';
  if (!has_tab && !has_comma) return ' ';
  const char separator = has_tab ? '\t' : ',';
  return has_gap(rows, separator) ? ' ' : separator;
}

/// Whether a cell can be nothing but a name: not a number, a damaged one, or a word for a missing one.
bool is_name(std::string_view cell) {
  constexpr std::array missing{"NA", "N/A", "n/a", "na", "null", "NULL", "None"};
  const std::size_t first = std::min(cell.find_first_not_of("+-.,'$"), cell.size());
  return std::ranges::any_of(cell, is_letter) && (cell[first] < '0' || cell[first] > '9') &&
         !is_number(cell) && !is_spreadsheet_error(cell) && std::ranges::count(missing, cell) == 0;
}

/// A line above the numbers holds names, or else has words and is not as wide as a row.
void check_heading(const InputFile& file, const Line& line, const Cells& cells, const Cells& row) {
  const auto is_blank_or_name = [](std::string_view cell) { return cell.empty() || is_name(cell); };
  if (std::ranges::all_of(cells, is_blank_or_name)) return;
  const auto is_word = [](std::string_view cell) {
    return std::ranges::any_of(cell, is_letter) && !is_number(cell);
  };
  if (cells.size() != row.size() && std::ranges::any_of(cells, is_word)) return;
  if (trimmed(line.text, " \t,;\"-=_*+|").empty()) return;  // A rule under the names.
  const auto other = std::ranges::find_if_not(cells, is_number);
  refuse_text(file, line, other != cells.end() && !other->empty() ? *other : line.text,
              "which is not a number; if the line is a title or heading, begin it with #");
}

}  // namespace

TableLayout find_table(const InputFile& file, std::string_view text) {
  constexpr std::string_view declaration = "sep=";
  TableLayout layout{.rows = find_rows(file, Lines{text})};
  Lines above{text};
  if (text.starts_with(declaration) && text.find_first_of(",;\t|") == declaration.size()) {
    layout.separator = text[declaration.size()];
    layout.is_declared = true;
    static_cast<void>(above.next());
  } else {
    layout.separator = separator_of(layout.rows);
  }

  const Line first = *Lines{layout.rows}.next();
  Cells row;
  Cells cells;
  split(first.text, layout.separator, row);
  for (std::optional<Line> line; (line = above.next()) && line->number < first.number;) {
    split(line->text, layout.separator, cells);
    check_heading(file, *line, cells, row);
    layout.heading = line;
  }
  // This is how pandas and R save the names of rows, which are 0, 1, 2... unless they were given others.
  if (cells.size() > 1 && cells.size() == row.size() && cells[0].empty() && !row[0].empty()) {
    refuse_text(file, *layout.heading, layout.heading->text,
                "where the first column has no name, so it may only number the rows; remove it, or name it");
  }
  return layout;
}

void refuse_text(const InputFile& file, const Line& line, std::string_view text, std::string_view cause) {
  file.refuse(fmt::format("line {} has '{}', {}", line.number, excerpt(text), cause));
}

}  // namespace troika::io
