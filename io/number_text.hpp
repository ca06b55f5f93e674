// Numbers to and from text, in no locale.
#pragma once

#include <complex>
#include <functional>
#include <optional>
#include <string_view>

#include "io/host_array.hpp"

namespace troika::io {

/// All of a cell: a decimal with either mark, a fraction such as 1/16, nan, inf, or a complex number such as
/// 1-2j, (1-2j) or 2i.
[[nodiscard]] std::optional<std::complex<double>> parse_cell(std::string_view cell);

[[nodiscard]] inline bool is_number(std::string_view cell) { return parse_cell(cell).has_value(); }

/// Whether a cell that parse_cell takes is written as a complex number.
[[nodiscard]] bool is_complex_cell(std::string_view cell);

/// Whether `text` begins with what a spreadsheet writes where it has no number, such as #N/A.
[[nodiscard]] bool is_spreadsheet_error(std::string_view text);

/// Gives `write` the text of an array, in pieces: a vector as a column, a matrix a row to a line, and a blank
/// line between the matrices of a stack. Each number has the fewest digits that read back as the same.
void format_table(const HostArray& array, char separator, const std::function<void(std::string_view)>& write);

}  // namespace troika::io
