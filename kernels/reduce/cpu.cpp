// Reduction on the CPU backend: a block runs one task of cpu_walk.h, with the vector code of cpu_folds.cpp.
#include <bit>
#include <cmath>
#include <functional>

#include "kernels/common/programs.hpp"
#include "kernels/copy/number.h"
#include "kernels/reduce/cpu_plan.hpp"
#include "kernels/reduce/cpu_walk.h"

namespace troika::kernels {
namespace folding {
namespace {

/// Leaves each result in the first plane.
template <typename Real>
void finish_reals(const FoldJob& job, Real* states, int count) {
  const int plane = job.plane_bytes / job.state_bytes;
  const auto divisor = static_cast<Real>(job.divisor);
  if (job.fold == fold_variance) {
    for (int i = 0; i < count; ++i) states[i] = states[3 * plane + i] / divisor;
  } else if (job.fold == fold_norm) {
    for (int i = 0; i < count; ++i) states[i] *= std::sqrt(states[plane + i]);
  } else if (job.reversal != 0) {
    for (int i = 0; i < count; ++i) states[i] = -states[i];
  } else if (job.divisor != 1) {
    for (int part = 0; part < job.planes; ++part, states += plane) {
      for (int i = 0; i < count; ++i) states[i] /= divisor;
    }
  }
  if (job.unsigned_zero != 0) {
    for (int i = 0; i < count; ++i) states[i] += 0;
  }
}

/// Where a task's results go, in elements.
struct Results {
  char* output;
  std::int64_t first;
  std::int64_t step;
  int count;

  template <typename Out, typename State, typename Convert = std::identity>
  void write(const State* states, Convert converted = {}) const {
    Out* place = reinterpret_cast<Out*>(output) + first;
    for (int i = 0; i < count; ++i, place += step) *place = static_cast<Out>(converted(states[i]));
  }
};

template <typename Real>
void write_reals(const FoldJob& job, Real* states, const Results& results) {
  finish_reals(job, states, results.count);
  const auto type = static_cast<Type>(job.output_type);
  if (is_complex(type)) {
    for (int part = 0; part < 2; ++part) {
      const Results parts{results.output, 2 * results.first + part, 2 * results.step, results.count};
      parts.write<Real>(states + part * job.plane_bytes / job.state_bytes);
    }
  } else if (type == Type::f32) {
    results.write<float>(states);
  } else if constexpr (std::is_same_v<Real, double>) {
    results.write<double>(states);
  } else if (is_integer(type)) {
    const auto whole = [](float value) { return static_cast<int>(value); };
    job.input_bytes == 1 ? results.write<std::uint8_t>(states, whole)
                         : results.write<std::uint16_t>(states, whole);
  } else {
    const Format format = type == Type::f16 ? Format{16, 1, 10, 15} : Format{16, 1, 7, 127};
    results.write<std::uint16_t>(states, [&](float value) {
      return convert(std::bit_cast<std::uint32_t>(value), {32, 1, 23, 127}, format);
    });
  }
}

void write_integers(const FoldJob& job, const std::int64_t* states, const Results& results) {
  const auto restored = [reversal = job.reversal](std::int64_t value) { return value ^ reversal; };
  if (job.fold == fold_index) {
    results.write<std::int64_t>(
        states + job.plane_bytes / job.state_bytes,
        [unit = job.index_divisor](std::int64_t index) { return unit == 1 ? index : index / unit; });
  } else if (size_of(static_cast<Type>(job.output_type)) == 4) {
    results.write<std::uint32_t>(states, restored);
  } else {
    results.write<std::int64_t>(states, restored);
  }
}

}  // namespace

void write_results(const FoldJob* job, char* states, int count, char* output, std::int64_t first,
                   std::int64_t step) {
  const Results results{output, first, step, count};
  switch (job->fold == fold_index ? Type::i64 : static_cast<Type>(job->lane_type)) {
    case Type::f32: return write_reals(*job, reinterpret_cast<float*>(states), results);
    case Type::f64: return write_reals(*job, reinterpret_cast<double*>(states), results);
    default: return write_integers(*job, reinterpret_cast<std::int64_t*>(states), results);
  }
}

}  // namespace folding

void reduce_cpu(const Queue& queue, const ReduceProblem& problem) {
  using folding::FoldJob;
  const Kernel kernel = cpu_kernel(queue.device(), "reduce_lines",
                                   [](const Block& block, const char* input, const char* other, char* slices,
                                      char* output, const FoldJob& job) {
                                     run_task(&job, block.index.x, input, other, slices, output,
                                              reinterpret_cast<char*>(block.shared.data()));
                                   });
  for_each_launch(
      queue, problem, folding::plan(problem),
      [&](const FoldJob& job, const Buffer& other, const Buffer& slices) {
        queue.launch(kernel, {.grid = {job.tasks}, .shared_bytes = static_cast<std::size_t>(job.work_bytes)},
                     problem.input.buffer(), other, slices, problem.output.buffer(), job);
      });
}

}  // namespace troika::kernels
