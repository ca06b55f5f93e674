#include "cli/choice.hpp"
#include "cli/output.hpp"
#include "cli/sparse_input.hpp"

namespace troika::cli {

void run_spmv(const SpmvArguments& arguments) {
  const NamedMatrix a = read_sparse(arguments, arguments.matrix);
  NamedArray x = read_array(arguments, arguments.vectors);
  const Shape& shape = a.entries.shape;
  const Type type = sparse_type(arguments, a, x, shape[1]);
  const std::int64_t vectors = x.array.shape().rank() == 2 ? x.array.shape()[1] : 1;
  const Shape result = x.array.shape().rank() == 2 ? Shape{shape[0], vectors} : Shape{shape[0]};
  check_result(arguments, type, result);

  const Queue queue{open_for(arguments, spmv_work(type, shape, a.entries.values.size(), vectors))};
  const Array y{queue.device(), type, result};
  const SparseMatrix matrix = upload_sparse(queue, a.entries, type);
  spmv(queue, matrix, upload(queue, x.array, type), y, {.reproducible = arguments.reproducible});
  deliver(arguments, queue, y);
}

}  // namespace troika::cli
