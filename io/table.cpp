// Small tables of numbers, as people type them and as NumPy and spreadsheets save them. Whatever could be
// read in two ways is refused, with its line.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>
#include <vector>

#include "io/formats.hpp"

namespace troika::io {
namespace {

constexpr std::string_view blanks = " \t";

struct Line {
  std::size_t number;
  std::string_view text;
  std::vector<std::string_view> cells{};
};

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::string_view trimmed(std::string_view text, std::string_view padding = blanks) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

/// UTF-16 after its byte order mark, as UTF-8. Surrogates stay apart: no number has one.
std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const int high = static_cast<unsigned char>(bytes[is_big_endian ? i : i + 1]);
    const int unit = high << 8 | static_cast<unsigned char>(bytes[is_big_endian ? i + 1 : i]);
    if (unit >= 0x800) text += static_cast<char>(0xE0 | unit >> 12);
    if (unit >= 0x80) text += static_cast<char>((unit < 0x800 ? 0xC0 : 0x80) | (unit >> 6 & 0x3F));
    text += static_cast<char>(unit < 0x80 ? unit : 0x80 | (unit & 0x3F));
  }
  return text;
}

/// The file with plain line ends, spaces and minus signs.
std::string plain_text(InputFile& file) {
  std::string text = file.read_text(file.size());
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(std::string_view{text}.substr(2), text[0] == '\xFE');
  }
  if (text.find('\0') != std::string::npos) {
    file.refuse("its contents are in no known format; give a .npy file or a text table",
                ErrorCode::unsupported);
  }
  for (const auto& [from, to] :
       {std::pair{"\uFEFF", ""}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"\u2212", "-"}}) {
    text = replaced(text, from, to);
  }
  return text;
}

/// A spreadsheet's error in place of a number also starts with '#', but is no comment.
std::string_view without_comment(std::string_view line) {
  const std::size_t mark = std::min(line.find('#'), line.size());
  for (const char* error : {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}) {
    if (line.substr(mark).starts_with(error)) return line;
  }
  return line.substr(0, mark);
}

/// Those that hold more than separators, a comment or a spreadsheet's `sep=` note.
std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(whole.size() + 1, text.size()));
    const std::string_view line = trimmed(without_comment(whole));
    if (!trimmed(line, " \t,;\"").empty() && !line.starts_with("sep=")) lines.push_back({number, line});
  }
  return lines;
}

/// Semicolons, tabs and quotes leave the comma free to be the decimal mark.
std::string_view separators_of(const std::vector<Line>& lines) {
  const auto any_has = [&](std::string_view part) {
    return std::ranges::any_of(lines, [&](const Line& line) { return has(line.text, part); });
  };
  if (any_has(";")) return ";";
  return any_has(",\t") || (any_has(",") && !any_has("\t")) ? "," : blanks;
}

/// Without their quotes. Empty cells at the end are dropped, and a run of blanks is one separator.
std::vector<std::string_view> cells_of(std::string_view line, std::string_view separators) {
  std::vector<std::string_view> cells;
  bool is_quoted = false;
  for (std::size_t begin = 0, end = 0; end <= line.size(); ++end) {
    if (end < line.size() && line[end] == '"') is_quoted = !is_quoted;
    if (end < line.size() && (is_quoted || !has(separators, line.substr(end, 1)))) continue;
    if (end > begin || separators != blanks)
      cells.push_back(trimmed(line.substr(begin, end - begin), " \t\""));
    begin = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> parse_decimal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return {};
  return value;
}

/// A finite decimal with either mark, or a fraction such as 1/16.
std::optional<double> parse_cell(std::string_view cell) {
  const std::string text = replaced(cell, ",", ".");
  const std::size_t slash = text.find('/');
  const std::optional<double> above = parse_decimal(text.substr(0, slash));
  const std::optional<double> below = slash == std::string::npos ? 1 : parse_decimal(text.substr(slash + 1));
  if (!above || !below || !std::isfinite(*above / *below)) return {};
  return *above / *below;
}

bool is_digits(std::string_view text) { return !text.empty() && trimmed(text, "0123456789").empty(); }

/// As in 12,500, whose comma may set off thousands.
bool may_be_grouped(std::string_view cell) {
  cell = trimmed(cell, "+-");
  const std::size_t comma = cell.find(',');
  return comma <= 3 && cell[0] != '0' && cell.size() == comma + 4 && is_digits(cell.substr(comma + 1));
}

/// As in 0,25, which may be one number or two.
bool may_be_one_number(const Line& line) {
  const std::string_view text = line.text.substr(line.text.starts_with('-') ? 1 : 0);
  return text.starts_with("0,") && is_digits(text.substr(2));
}

[[noreturn]] void refuse_text(const InputFile& file, const Line& line, std::string_view text,
                              std::string_view cause) {
  constexpr std::size_t most_shown = 40;
  file.refuse(fmt::format("line {} has '{}{}', {}", line.number, text.substr(0, most_shown),
                          text.size() > most_shown ? "..." : "", cause));
}

/// A comma within a cell is a decimal mark only if no cell has a point, and some comma cannot be anything
/// else.
void check_decimal_commas(const InputFile& file, const std::vector<Line>& lines) {
  bool has_point = false;
  bool has_sure_comma = false;
  for (const Line& line : lines) {
    for (const std::string_view cell : line.cells) {
      has_point = has_point || has(cell, ".");
      has_sure_comma = has_sure_comma || (has(cell, ",") && !may_be_grouped(cell));
    }
  }
  if (has_sure_comma && !has_point) return;
  for (const Line& line : lines) {
    for (const std::string_view cell : line.cells) {
      if (!has(cell, ",")) continue;
      refuse_text(file, line, cell, "whose comma is ambiguous; write decimal points, and no thousands marks");
    }
  }
}

}  // namespace

HostArray read_table(InputFile& file) {
  const std::string text = plain_text(file);
  std::vector<Line> lines = lines_of(text);
  if (lines.empty()) file.refuse("it holds no numbers");
  const std::string_view separators = separators_of(lines);
  if (separators == "," && std::ranges::all_of(lines, may_be_one_number)) {
    refuse_text(file, lines[0], lines[0].text,
                "which may be one number or two; write a decimal point, or a space after the comma");
  }

  std::vector<double> values;
  for (Line& line : lines) {
    line.cells = cells_of(line.text, separators);
    for (const std::string_view cell : line.cells) {
      const std::optional<double> value = parse_cell(cell);
      if (cell.empty())
        refuse_text(file, line, line.text, "where a cell is empty; write its number, even if that is 0");
      if (!value)
        refuse_text(file, line, cell, "which is not a finite number; begin a title or heading with #");
      values.push_back(*value);
    }
    if (line.cells.size() != lines[0].cells.size()) {
      file.refuse(fmt::format("the rows differ in length: {} on line {}, but {} on line {}",
                              lines[0].cells.size(), lines[0].number, line.cells.size(), line.number));
    }
  }
  check_decimal_commas(file, lines);

  HostArray table{Type::f64, {lines.size(), lines[0].cells.size()}};
  std::memcpy(table.bytes().data(), values.data(), table.bytes().size());
  return table;
}

}  // namespace troika::io
