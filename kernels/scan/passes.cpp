#include "kernels/scan/passes.hpp"

#include <bit>

#include "kernels/common/arithmetic.hpp"
#include "troika/scan.hpp"

namespace troika::kernels::scanning {

int bits_for(std::int64_t count) {
  return std::countr_zero(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

ScanJob job_for(const ScanProblem& problem, std::int64_t chunk_length) {
  const Array& input = problem.input;
  const auto input_bytes = static_cast<std::int32_t>(size_of(input.type()));
  const bool extends_sign = problem.output.type() == Type::i64 && input.type() != Type::i64;
  return {.input_offset = input.offset(),
          .output_offset = problem.output.offset(),
          .outer = input.shape()[0],
          .length = input.shape()[1],
          .inner = input.shape()[2],
          .chunks = divide_up(input.shape()[1], chunk_length),
          .sign_bit = extends_sign ? std::uint64_t{1} << (8 * input_bytes - 1) : 0,
          .input_bytes = input_bytes,
          .output_bytes = static_cast<std::int32_t>(size_of(problem.output.type())),
          .exclusive = problem.exclusive,
          .pass = scan_whole};
}

void for_each_pass(const Queue& queue, const ScanProblem& problem, ScanJob& job,
                   const std::function<void(const Buffer& carries)>& launch) {
  if (job.chunks == 1) return launch(problem.output.buffer());
  const Array carries = queue.scratch(problem.arithmetic, {job.outer, job.chunks, job.inner});
  job.pass = scan_totals;
  launch(carries.buffer());
  scan(queue, carries, carries, {.axis = 1});
  job.pass = scan_carried;
  launch(carries.buffer());
}

}  // namespace troika::kernels::scanning
