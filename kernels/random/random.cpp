// Checks the arguments, and finds the pieces of the sequence that an output covers.
#include "troika/random.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <limits>

#include "kernels/common/arithmetic.hpp"
#include "kernels/common/checks.hpp"
#include "kernels/common/version.hpp"
#include "kernels/random/problem.hpp"
#include "troika/copy.hpp"
#include "troika/float_modes.hpp"
#include "troika/trace.hpp"

namespace troika {
namespace kernels::drawing {
namespace {

constexpr Versions<RandomProblem> run{random_cuda, random_opencl_gpu, random_opencl_cpu, random_cpu};

int elements_of_piece(int draw, int element_bytes) {
  if (draw == draw_single_integers) return 1;
  return draw == draw_integer_pairs ? 2 : block_bytes / element_bytes;
}

/// `job` comes with its draw and that draw's parameters.
void fill(const Checks& check, const Queue& queue, const Array& output, RandomJob job,
          const RandomOptions& options) {
  check.on_device("output", output);
  check.writable("output", output);
  if (output.size() == 0) return;
  if (static_cast<std::uint64_t>(output.size() - 1) > ~options.offset) {
    check.refuse(fmt::format("{} elements from offset {} pass the end of the sequence, which has 2^64",
                             output.size(), options.offset));
  }

  const Array dense = output.is_contiguous() ? output : queue.scratch(output.type(), output.shape());
  job.element_bytes = static_cast<int>(size_of(dense.type()));
  const int elements = elements_of_piece(job.draw, job.element_bytes);
  const auto skipped = static_cast<std::int64_t>(options.offset % elements);
  job.seed = options.seed;
  job.first_piece = options.offset / elements;
  job.pieces = divide_up(skipped + dense.size(), elements);
  job.piece_bytes = elements * job.element_bytes;
  job.begin = dense.offset() * job.element_bytes;
  job.end = job.begin + dense.size() * job.element_bytes;
  job.origin = job.begin - skipped * job.element_bytes;
  job.is_aligned = dense.buffer().alignment() % job.piece_bytes == 0 && job.origin % job.piece_bytes == 0;
  run(queue, {dense.buffer(), job, dense.type() == Type::f64 ? 8 : 4});
  if (!output.is_contiguous()) copy(queue, dense, output);
}

RandomJob job_of(int draw, std::uint64_t shift = 0, std::uint64_t scale = 0, std::uint64_t ceiling = 0) {
  RandomJob job{};
  job.draw = draw;
  job.shift = shift;
  job.scale = scale;
  job.ceiling = ceiling;
  return job;
}

void check_integer(const Checks& check, Type type) {
  if (is_integer(type)) return;
  check.refuse(fmt::format("output is {}, but must have an integer type", name_of(type)),
               ErrorCode::unsupported);
}

void check_real(const Checks& check, Type type) {
  if (type == Type::f32 || type == Type::f64) return check.has_arithmetic(type);
  check.refuse(fmt::format("output is {}, but must be f32 or f64; convert the values with troika::copy",
                           name_of(type)),
               ErrorCode::unsupported);
}

RandomJob integers_job(const Checks& check, Type type, std::int64_t low, std::int64_t high) {
  if (low >= high) check.refuse(fmt::format("low is {}, but must be below high, which is {}", low, high));
  const bool is_signed = type == Type::i8 || type == Type::i16 || type == Type::i32 || type == Type::i64;
  const std::uint64_t greatest = UINT64_MAX >> (64 - 8 * size_of(type) + (is_signed ? 1 : 0));
  const std::int64_t least = is_signed ? static_cast<std::int64_t>(~greatest) : 0;
  if (low < least || std::cmp_greater(high - 1, greatest)) {
    check.refuse(fmt::format("the integers run from {} to {}, but {} holds only {} to {}", low, high - 1,
                             name_of(type), least, greatest));
  }
  const std::uint64_t range = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  return job_of(range <= std::uint64_t{1} << 32 ? draw_integer_pairs : draw_single_integers, low, range);
}

std::uint64_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

template <typename Real>
Real finite(const Checks& check, std::string_view name, double value) {
  if (!(std::abs(value) <= std::numeric_limits<Real>::max())) {
    check.refuse(fmt::format("{} is {}, but must be finite in {}", name, value, name_of(type_of<Real>)));
  }
  return static_cast<Real>(value);
}

template <typename Real>
RandomJob uniform_job(const Checks& check, const UniformOptions& options) {
  const Real low = finite<Real>(check, "low", options.low);
  const Real high = finite<Real>(check, "high", options.high);
  if (low >= high) {
    check.refuse(fmt::format("low is {}, but in {} it must be below high, which is {}", options.low,
                             name_of(type_of<Real>), options.high));
  }
  const Real width = finite<Real>(check, "high - low", high - low);
  return job_of(draw_uniform, bits_of(low), bits_of(width), bits_of(std::nextafter(high, low)));
}

template <typename Real>
RandomJob normal_job(const Checks& check, const NormalOptions& options) {
  if (options.deviation < 0) {
    check.refuse(fmt::format("deviation is {}, but it cannot be negative", options.deviation));
  }
  const Real mean = finite<Real>(check, "mean", options.mean);
  return job_of(draw_normal, bits_of(mean), bits_of(finite<Real>(check, "deviation", options.deviation)));
}

}  // namespace
}  // namespace kernels::drawing

namespace drawing = kernels::drawing;

void random_bits(const Queue& queue, const Array& output, const RandomOptions& options) {
  const TraceRange range{queue, "random_bits"};
  const kernels::Checks check{"random_bits", queue};
  drawing::check_integer(check, output.type());
  drawing::fill(check, queue, output, drawing::job_of(drawing::draw_bits), options);
}

void random_integers(const Queue& queue, std::int64_t low, std::int64_t high, const Array& output,
                     const RandomOptions& options) {
  const TraceRange range{queue, "random_integers"};
  const kernels::Checks check{"random_integers", queue};
  drawing::check_integer(check, output.type());
  drawing::fill(check, queue, output, drawing::integers_job(check, output.type(), low, high), options);
}

void random_uniform(const Queue& queue, const Array& output, const UniformOptions& options) {
  const DefaultFloatModes modes;
  const TraceRange range{queue, "random_uniform"};
  const kernels::Checks check{"random_uniform", queue};
  drawing::check_real(check, output.type());
  const auto make_job =
      output.type() == Type::f32 ? drawing::uniform_job<float> : drawing::uniform_job<double>;
  drawing::fill(check, queue, output, make_job(check, options), {options.seed, options.offset});
}

void random_normal(const Queue& queue, const Array& output, const NormalOptions& options) {
  const DefaultFloatModes modes;
  const TraceRange range{queue, "random_normal"};
  const kernels::Checks check{"random_normal", queue};
  drawing::check_real(check, output.type());
  const auto make_job = output.type() == Type::f32 ? drawing::normal_job<float> : drawing::normal_job<double>;
  drawing::fill(check, queue, output, make_job(check, options), {options.seed, options.offset});
}

}  // namespace troika
