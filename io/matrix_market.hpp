// Matrix Market files, as lists of entries.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/atomic_file.hpp"
#include "io/input_file.hpp"

namespace troika::io {

/// In the file's order, each followed by its mirror image if the file has a symmetry. Duplicates stay apart.
struct Entries {
  Shape shape{};
  std::vector<std::int32_t> rows{};  ///< Counted from 0, as are the columns.
  std::vector<std::int32_t> columns{};
  std::vector<double> values{};
  std::vector<double> imaginary_parts{};
  bool is_complex = false;
  bool is_array = false;  ///< Whether the file lists every element.
};

/// Whether a file starts as one does, whatever its name.
[[nodiscard]] bool is_matrix_market(const InputFile& file);

[[nodiscard]] Entries read_entries(InputFile& file);

/// As f64 or c64 of (rows, columns), with duplicates added.
[[nodiscard]] HostArray read_matrix_market(InputFile& file);

/// Of at most two axes, as an array. A vector is a column.
void write_matrix_market(AtomicFile& file, const HostArray& array);

}  // namespace troika::io
