// From a file to the entries of a sparse matrix.
#pragma once

#include <string>

#include "cli/input.hpp"
#include "io/matrix_market.hpp"
#include "troika/sparse.hpp"

namespace troika::cli {

struct NamedMatrix {
  std::string path;
  io::Entries entries;
  Type type = Type::f64;  ///< The narrower of f32 and f64 that holds the file's values.
};

/// The entries of a Matrix Market file, or the elements that are not zero in any other. Refuses complex
/// values.
[[nodiscard]] NamedMatrix read_sparse(const ComputeArguments& arguments, const std::string& path);

/// What --type names, or else the wider of the two inputs'. Refuses `vectors` that are complex, or are not
/// one or several columns of `length`.
[[nodiscard]] Type sparse_type(const ComputeArguments& arguments, const NamedMatrix& matrix,
                               const NamedArray& vectors, std::int64_t length);

[[nodiscard]] SparseMatrix upload_sparse(const Queue& queue, const io::Entries& entries, Type type);

}  // namespace troika::cli
