#include "troika/matmul.hpp"

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/output.hpp"

namespace troika::cli {

void run_matmul(const MatmulArguments& arguments) {
  const io::HostArray a = read_input(arguments.a, Type::f32, arguments).array;
  const io::HostArray b = read_input(arguments.b, Type::f32, arguments).array;
  const Shape shape = matmul_shape(a.shape(), b.shape());
  check_result(arguments, Type::f32, shape);

  const Queue queue{open_device(arguments.backend)};
  const Array c{queue.device(), Type::f32, shape};
  matmul(queue, upload(queue, a, Type::f32), upload(queue, b, Type::f32), c);
  deliver(arguments, queue, c);
}

}  // namespace troika::cli
