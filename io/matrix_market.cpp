#include "io/matrix_market.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/number_text.hpp"
#include "io/text.hpp"

namespace troika::io {
namespace {

enum class Field { real, integer, complex, pattern };
enum class Symmetry { general, symmetric, skew, hermitian };

class Parser {
 public:
  explicit Parser(InputFile& file) : file_{&file}, text_{plain_text(file)}, lines_{text_} {}

  Entries parse() {
    read_banner();
    const std::int64_t promised = read_sizes();
    std::int64_t found = 0;
    for (; next_line(); ++found) {
      if (found == promised)
        refuse(fmt::format("the sizes promise {} entries, but there are more", promised));
      read_entry();
    }
    if (found < promised)
      file_->refuse(fmt::format("the sizes promise {} entries, but the file ends after {}", promised, found));
    return std::move(entries_);
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    file_->refuse(fmt::format("line {}: {}", line_.number, cause));
  }

  /// Steps to the next line that is no comment.
  bool next_line() {
    while (const std::optional<Line> line = lines_.next()) {
      line_ = *line;
      split(line_.text.substr(0, line_.text.find('%')), ' ', cells_);
      if (!cells_.empty()) return true;
    }
    return false;
  }

  template <typename T>
  T choose(std::string_view what, std::string_view word,
           std::initializer_list<std::pair<std::string_view, T>> choices) const {
    std::vector<std::string_view> names;
    for (const auto& [name, value] : choices) {
      if (word == name) return value;
      names.push_back(name);
    }
    refuse(fmt::format("the {} is '{}', but must be one of {}", what, excerpt(word), fmt::join(names, ", ")));
  }

  void read_banner() {
    line_ = lines_.next().value_or(Line{1});
    const std::string banner = lower_case(std::string{trimmed(line_.text, " \t%")});
    split(banner, ' ', cells_);
    if (cells_.size() < 5 || cells_[0] != "matrixmarket" || cells_[1] != "matrix") {
      refuse(fmt::format("'{}' is no banner such as '%%MatrixMarket matrix coordinate real general'",
                         excerpt(line_.text)));
    }
    if (cells_.size() > 5) refuse(fmt::format("'{}' follows the banner's five words", excerpt(cells_[5])));
    entries_.is_array = choose<bool>("format", cells_[2], {{"coordinate", false}, {"array", true}});
    field_ = choose<Field>("field", cells_[3],
                           {{"real", Field::real},
                            {"double", Field::real},
                            {"integer", Field::integer},
                            {"unsigned-integer", Field::integer},
                            {"complex", Field::complex},
                            {"pattern", Field::pattern}});
    symmetry_ = choose<Symmetry>("symmetry", cells_[4],
                                 {{"general", Symmetry::general},
                                  {"symmetric", Symmetry::symmetric},
                                  {"skew-symmetric", Symmetry::skew},
                                  {"hermitian", Symmetry::hermitian}});
    entries_.is_complex = field_ == Field::complex;
    if (entries_.is_array && field_ == Field::pattern) refuse("an array cannot be a pattern");
  }

  void expect_cells(std::size_t count, std::string_view what) const {
    if (cells_.size() != count) refuse(fmt::format("'{}' must be {}", excerpt(line_.text), what));
  }

  [[nodiscard]] std::int64_t whole_number(std::string_view what, std::string_view cell, std::int64_t least,
                                          std::int64_t most) const {
    if (cell.starts_with('+')) cell.remove_prefix(1);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
    if (error != std::errc{} || end != cell.data() + cell.size() || value < least || value > most) {
      refuse(fmt::format("the {} is '{}', but must be a whole number from {} to {}", what, excerpt(cell),
                         least, most));
    }
    return value;
  }

  /// Returns how many lines of entries follow.
  std::int64_t read_sizes() {
    if (!next_line()) file_->refuse("the file ends before its line of sizes");
    expect_cells(entries_.is_array ? 2 : 3, entries_.is_array ? "the numbers of rows and columns"
                                                              : "the numbers of rows, columns and entries");
    height_ = whole_number("number of rows", cells_[0], 0, INT32_MAX);
    width_ = whole_number("number of columns", cells_[1], 0, INT32_MAX);
    if (symmetry_ != Symmetry::general && height_ != width_)
      refuse(fmt::format("a matrix of {} x {} can have no symmetry", height_, width_));
    if (height_ * width_ > std::int64_t{1} << 58)
      refuse(fmt::format("a matrix of {} x {} has more than 2^58 elements", height_, width_));
    entries_.shape = {height_, width_};
    if (!entries_.is_array) return whole_number("number of entries", cells_[2], 0, INT64_MAX);
    row_ = top_of(0);
    if (symmetry_ == Symmetry::general) return height_ * width_;
    return height_ * (height_ + (symmetry_ == Symmetry::skew ? -1 : 1)) / 2;
  }

  /// The first row that an array lists of a column.
  [[nodiscard]] std::int64_t top_of(std::int64_t column) const {
    return symmetry_ == Symmetry::general ? 0 : symmetry_ == Symmetry::skew ? column + 1 : column;
  }

  double number(std::string_view cell) {
    if (field_ == Field::integer) {
      const std::int64_t exact = whole_number("value", cell, INT64_MIN, INT64_MAX);
      const auto rounded = static_cast<double>(exact);
      if (static_cast<long double>(rounded) != static_cast<long double>(exact) &&
          !std::exchange(has_rounded_, true)) {
        file_->note(fmt::format("line {}: the integer {} is rounded to an f64, as any like it are",
                                line_.number, exact));
      }
      return rounded;
    }
    const std::optional<std::complex<double>> value = parse_cell(cell);
    if (!value || is_complex_cell(cell))
      refuse(fmt::format("'{}' is not a number within the range of f64", excerpt(cell)));
    if (may_mark_thousands(cell))
      refuse(fmt::format("the comma in '{}' may mark thousands; write a decimal point, or no mark", cell));
    return value->real();
  }

  static bool may_mark_thousands(std::string_view cell) {
    cell = trimmed(cell, "+-");
    const std::size_t comma = cell.find(',');
    return comma >= 1 && comma <= 3 && cell.size() == comma + 4 && cell[0] != '0' &&
           cell.find_first_not_of("0123456789,") == std::string_view::npos;
  }

  void read_entry() {
    const std::size_t indices = entries_.is_array ? 0 : 2;
    const std::size_t parts = field_ == Field::pattern ? 0 : field_ == Field::complex ? 2 : 1;
    constexpr std::array<std::string_view, 5> forms{
        "", "one value", "two numbers", "a row, a column and a value", "a row, a column and two parts"};
    expect_cells(indices + parts, forms[indices + parts]);
    if (!entries_.is_array) {
      row_ = whole_number("row", cells_[0], 1, height_) - 1;
      column_ = whole_number("column", cells_[1], 1, width_) - 1;
    }
    const double real = parts > 0 ? number(cells_[indices]) : 1;
    const double imaginary = parts > 1 ? number(cells_[indices + 1]) : 0;
    add(row_, column_, real, imaginary);
    if (symmetry_ != Symmetry::general) mirror(real, imaginary);
    if (entries_.is_array && ++row_ == height_) row_ = top_of(++column_);
  }

  void mirror(double real, double imaginary) {
    if (row_ == column_) {
      if (symmetry_ == Symmetry::skew && (real != 0 || imaginary != 0))
        refuse("a skew-symmetric matrix has only zeros on its diagonal");
      return;
    }
    (row_ > column_ ? has_lower_ : has_upper_) = true;
    if (has_lower_ && has_upper_)
      refuse(
          "a matrix with a symmetry lists one triangle, but this has entries in both; call it general if it "
          "lists all");
    add(column_, row_, symmetry_ == Symmetry::skew ? 0 - real : real,
        symmetry_ == Symmetry::symmetric ? imaginary : 0 - imaginary);
  }

  void add(std::int64_t down, std::int64_t across, double real, double imaginary) {
    entries_.rows.push_back(static_cast<std::int32_t>(down));
    entries_.columns.push_back(static_cast<std::int32_t>(across));
    entries_.values.push_back(real);
    if (entries_.is_complex) entries_.imaginary_parts.push_back(imaginary);
  }

  InputFile* file_;
  std::string text_;
  Lines lines_;
  Line line_;
  Cells cells_;
  Field field_ = Field::real;
  Symmetry symmetry_ = Symmetry::general;
  std::int64_t height_ = 0;
  std::int64_t width_ = 0;
  std::int64_t row_ = 0;
  std::int64_t column_ = 0;
  bool has_lower_ = false;
  bool has_upper_ = false;
  bool has_rounded_ = false;
  Entries entries_;
};

}  // namespace

bool is_matrix_market(const InputFile& file) {
  std::string head = lower_case(file.peek(0, 64));
  std::erase(head, '\0');  // Of UTF-16.
  return has(head, "%matrixmarket");
}

Entries read_entries(InputFile& file) { return Parser{file}.parse(); }

HostArray read_matrix_market(InputFile& file) {
  const Entries entries = read_entries(file);
  HostArray array = file.allocate(entries.is_complex ? Type::c64 : Type::f64, entries.shape);
  std::ranges::fill(array.bytes(), std::byte{0});
  auto* const parts = reinterpret_cast<double*>(array.bytes().data());
  // An array's elements are set, which keeps the sign of a zero.
  const auto put = [&](std::int64_t place, double value) {
    parts[place] = entries.is_array ? value : parts[place] + value;
  };
  for (std::size_t i = 0; i < entries.values.size(); ++i) {
    const std::int64_t place = entries.rows[i] * entries.shape[1] + entries.columns[i];
    put(entries.is_complex ? 2 * place : place, entries.values[i]);
    if (entries.is_complex) put(2 * place + 1, entries.imaginary_parts[i]);
  }
  return array;
}

void write_matrix_market(AtomicFile& file, const HostArray& array) {
  const Shape& shape = array.shape();
  const std::int64_t rows = shape.rank() > 0 ? shape[0] : 1;
  const std::int64_t columns = shape.rank() > 1 ? shape[1] : 1;
  const Type type = array.type();
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n",
                         is_complex(type)   ? "complex"
                         : is_integer(type) ? "integer"
                                            : "real",
                         rows, columns));
  // A line for each element, down the columns, with its parts side by side.
  const HostArray by_columns = packed(array, {columns, rows}, {1, columns});
  HostArray lines{real_type(type), {shape.size(), is_complex(type) ? 2 : 1}};
  std::ranges::copy(by_columns.bytes(), lines.bytes().begin());
  format_table(lines, ' ', [&](std::string_view text) { file.write(text); });
}

}  // namespace troika::io
