#include "cli/sparse_input.hpp"

#include <fmt/format.h>

#include "cli/output.hpp"
#include "cli/words.hpp"

namespace troika::cli {
namespace {

[[noreturn]] void refuse_complex(const std::string& path) {
  refuse(fmt::format("'{}' holds complex numbers, but sparse matrices and their vectors must be real", path));
}

NamedMatrix from_dense(const ComputeArguments& arguments, const std::string& path) {
  io::Contents contents = read_input(arguments, path);
  io::HostArray& dense = contents.array;
  if (contents.format == io::Format::text && dense.shape().rank() == 1) dense.reshape({dense.shape()[0], 1});
  const Shape& shape = dense.shape();
  if (is_complex(dense.type())) refuse_complex(path);
  if (shape.rank() != 2 || shape[0] > INT32_MAX || shape[1] > INT32_MAX) {
    refuse(fmt::format("'{}' has shape {}, but must be a matrix", path, to_string(shape)));
  }
  NamedMatrix matrix{path, {.shape = shape}, arithmetic_type(arguments, path, dense)};
  const Queue host{open_device("cpu")};
  const std::vector<double> values = host.download<double>(upload(host, dense, Type::f64));
  for (std::int64_t place = 0; place < shape.size(); ++place) {
    if (values[place] == 0) continue;
    matrix.entries.rows.push_back(static_cast<std::int32_t>(place / shape[1]));
    matrix.entries.columns.push_back(static_cast<std::int32_t>(place % shape[1]));
    matrix.entries.values.push_back(values[place]);
  }
  return matrix;
}

}  // namespace

NamedMatrix read_sparse(const ComputeArguments& arguments, const std::string& path) {
  check_not_output(arguments, path);
  io::InputFile file{path};
  if (!io::is_matrix_market(file)) return from_dense(arguments, path);
  NamedMatrix matrix{path, io::read_entries(file)};
  if (matrix.entries.is_complex) refuse_complex(path);
  for (const std::string& remark : file.notes()) note(remark);
  return matrix;
}

Type sparse_type(const ComputeArguments& arguments, const NamedMatrix& matrix, const NamedArray& vectors,
                 std::int64_t length) {
  const Shape& shape = vectors.array.shape();
  if (is_complex(vectors.array.type())) refuse_complex(vectors.path);
  if (shape.rank() < 1 || shape.rank() > 2 || shape[0] != length) {
    refuse(fmt::format(
        "'{}' has shape {}, but the matrix '{}' of shape {} needs a vector of {}, or several as columns",
        vectors.path, to_string(shape), matrix.path, to_string(matrix.entries.shape), length));
  }
  const Type own = arithmetic_type(arguments, vectors.path, vectors.array);
  return arguments.type.empty() ? std::max(own, matrix.type) : own;
}

SparseMatrix upload_sparse(const Queue& queue, const io::Entries& entries, Type type) {
  check_arithmetic(queue.device(), type);
  return {queue, Coo{entries.shape, queue.upload(entries.rows), queue.upload(entries.columns),
                     converted(queue, queue.upload(entries.values), type)}};
}

}  // namespace troika::cli
