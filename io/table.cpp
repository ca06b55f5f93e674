// Tables of numbers, as people type them and as NumPy and spreadsheets save them. Whatever could be read in
// two ways is refused, with its line. Each check is a pass over the text, so nothing is kept for each cell.
#include <fmt/format.h>

#include <algorithm>

#include "io/formats.hpp"
#include "io/number_text.hpp"
#include "io/table_layout.hpp"

namespace troika::io {
namespace {

template <typename Visit>
void for_each_row(const TableLayout& layout, const Visit& visit) {
  Cells cells;
  for (Lines lines = layout.rows; const std::optional<Line> line = lines.next();) {
    split(line->text, layout.separator, cells);
    visit(*line, cells);
  }
}

bool is_digits(std::string_view text) { return !text.empty() && trimmed(text, "0123456789").empty(); }

std::string_view unsigned_part(std::string_view cell) { return trimmed(cell, "+-"); }

/// Lines such as 1,5 are two columns of whole numbers, or one of decimals. They are taken for two, with a
/// note, unless something hints at one.
void check_one_column_or_two(InputFile& file, const TableLayout& layout) {
  if (layout.separator != ',' || layout.is_declared) return;
  if (layout.heading && has(layout.heading->text, ",")) return;
  std::optional<Line> example;
  bool is_hinted = layout.heading.has_value();
  bool all_below_one = true;
  for (Lines lines = layout.rows; const std::optional<Line> line = lines.next();) {
    const std::string_view text = trimmed(line->text);
    const std::size_t comma = std::min(text.find(','), text.size());
    const std::string_view whole = text.substr(0, comma);
    const std::string_view fraction = text.substr(std::min(comma + 1, text.size()));
    if (!is_number(text) || !is_digits(unsigned_part(whole))) return;
    if (!example && !fraction.empty()) example = line;
    all_below_one = all_below_one && whole == "0";
    is_hinted =
        is_hinted || whole == "-0" || !is_digits(fraction) || (fraction.size() > 1 && fraction[0] == '0');
  }
  if (!example) return;
  constexpr std::string_view cure = "begin the file with the line sep=; for one column, or sep=, for two";
  if (is_hinted || all_below_one) {
    refuse_text(file, *example, example->text, fmt::format("which may be one number or two; {}", cure));
  }
  file.note(fmt::format("lines such as '{}' are read as two numbers; {}", excerpt(example->text), cure));
}

/// As in 12,500, whose comma may set off thousands.
bool may_be_grouped(std::string_view cell) {
  cell = unsigned_part(cell);
  const std::size_t comma = cell.find(',');
  return comma <= 3 && cell[0] != '0' && cell.size() == comma + 4 && is_digits(cell.substr(comma + 1));
}

/// As in 12 500,5, whose space may set off thousands.
bool may_be_one_cell(std::string_view left, std::string_view right) {
  const std::string_view high = unsigned_part(left);
  return right.data() == left.data() + left.size() + 1 && left.data()[left.size()] == ' ' &&
         is_digits(high) && high.size() <= 3 && high[0] != '0' &&
         std::min(right.find_first_of(",."), right.size()) == 3 && is_digits(right.substr(0, 3));
}

struct Suspect {
  Line line;
  std::string_view text;
};

/// What the cells' punctuation shows.
struct Marks {
  void add(const Line& line, const Cells& cells, char separator) {
    has_tab = has_tab || (separator == ' ' && has(trimmed(line.text), "\t"));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      has_complex = has_complex || is_complex_cell(cells[i]);
      has_point = has_point || has(cells[i], ".");
      if (has(cells[i], ",")) {
        has_sure_comma = has_sure_comma || !may_be_grouped(cells[i]);
        if (!comma) comma = {line, cells[i]};
      }
      if (separator == ' ' && i > 0 && !space && may_be_one_cell(cells[i - 1], cells[i])) {
        space = {line, {cells[i - 1].data(), cells[i - 1].size() + 1 + cells[i].size()}};
      }
    }
  }

  /// A comma within a cell is a decimal mark only if no cell has a point, and some comma cannot be anything
  /// else. A space is in doubt where decimal commas or tabs show a spreadsheet's hand.
  void check(const InputFile& file) const {
    if (comma && (has_point || !has_sure_comma)) {
      refuse_text(file, comma->line, comma->text,
                  "whose comma is ambiguous; write decimal points, and no thousands marks");
    }
    if (space && (comma || has_tab)) {
      refuse_text(file, space->line, space->text,
                  "which may be one number or two; write no thousands marks, and semicolons between cells");
    }
  }

  bool has_complex = false;
  bool has_point = false;
  bool has_sure_comma = false;
  bool has_tab = false;
  std::optional<Suspect> comma;
  std::optional<Suspect> space;
};

/// A column may be empty only from top to bottom.
void check_like_first(const InputFile& file, const Line& line, const Cells& cells, const Line& first_line,
                      const Cells& first) {
  for (std::size_t i = 0; i < std::min(cells.size(), first.size()); ++i) {
    if (cells[i].empty() == first[i].empty()) continue;
    const Line& lacking = cells[i].empty() ? line : first_line;
    refuse_text(file, lacking, lacking.text, "where a cell is empty; write its number, or nan");
  }
  if (cells.size() == first.size()) return;
  if (std::ranges::none_of(cells, is_number)) {
    refuse_text(file, line, line.text, "which is not a row of numbers; begin a remark with #");
  }
  file.refuse(fmt::format("the rows differ in length: {} on line {}, but {} on line {}", first.size(),
                          first_line.number, cells.size(), line.number));
}

void parse_cells(const InputFile& file, const TableLayout& layout, HostArray& table) {
  std::size_t next = 0;
  for_each_row(layout, [&](const Line& line, const Cells& cells) {
    for (const std::string_view cell : cells) {
      if (cell.empty()) continue;
      const std::optional<std::complex<double>> value = parse_cell(cell);
      if (!value) refuse_text(file, line, cell, "which is not a number that f64 holds");
      if (table.type() == Type::c64) {
        table.values<std::complex<double>>()[next++] = *value;
      } else {
        table.values<double>()[next++] = value->real();
      }
    }
  });
}

}  // namespace

HostArray read_table(InputFile& file) {
  const std::string text = plain_text(file);
  const TableLayout layout = find_table(file, text);
  check_one_column_or_two(file, layout);

  const Line first_line = *Lines{layout.rows}.next();
  Cells first;
  split(first_line.text, layout.separator, first);
  const auto columns = std::ranges::count_if(first, [](std::string_view cell) { return !cell.empty(); });
  std::int64_t rows = 0;
  std::size_t last_line = 0;
  Marks marks;
  for_each_row(layout, [&](const Line& line, const Cells& cells) {
    marks.add(line, cells, layout.separator);
    if (cells.size() != first.size()) marks.check(file);  // A thousands mark may be the cause.
    check_like_first(file, line, cells, first_line, first);
    last_line = line.number;
    ++rows;
  });
  marks.check(file);

  HostArray table = file.allocate(marks.has_complex ? Type::c64 : Type::f64, {rows, columns});
  parse_cells(file, layout, table);
  if (layout.heading) {
    file.note(fmt::format("line {} ('{}') is taken for a heading, with {} row(s) of {} below it",
                          layout.heading->number, excerpt(layout.heading->text), rows, columns));
  }
  // In a single column, that is how an empty cell looks.
  if (const std::size_t gaps = last_line - first_line.number + 1 - rows; columns == 1 && gaps > 0) {
    file.note(fmt::format("{} line(s) between the numbers are skipped; write nan for a missing value", gaps));
  }
  return table;
}

}  // namespace troika::io
