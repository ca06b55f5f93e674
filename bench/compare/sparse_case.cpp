#include "bench/compare/sparse_case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "bench/compare/measure.hpp"
#include "bench/compare/sampling.hpp"
#include "reference/formats.hpp"

namespace troika::compare {
namespace {

using reference::Sparse;
using Job = SparseCase::Job;
using Doubles = std::vector<double>;

constexpr std::int64_t samples = 4096;
constexpr double wind = 0.5;
/// What the fixed iterations must reach. Right ones end well below it, since the solution is rough.
constexpr double bound_of_fixed_iterations = 2e-3;

template <typename T>
Input input_of(const std::vector<T>& values, const Shape& shape) {
  const auto bytes = std::as_bytes(std::span{values});
  return {.type = type_of<T>,
          .shape = shape,
          .repeated = std::make_shared<const std::vector<std::byte>>(bytes.begin(), bytes.end())};
}

Input reals_of(Type type, const Doubles& values, const Shape& shape) {
  return type == Type::f64 ? input_of(values, shape)
                           : input_of(std::vector<float>(values.begin(), values.end()), shape);
}

void round_all(Type type, Doubles& values) {
  if (type == Type::f32)
    std::ranges::transform(values, values.begin(), [](double value) { return static_cast<float>(value); });
}

Shape shape_of(const SparseCase& spec, std::int64_t length) {
  return spec.vectors == 1 ? Shape{length} : Shape{length, spec.vectors};
}

Data make_data(const SparseCase& spec, const SparseSource& source) {
  const auto matrix = std::make_shared<Sparse>(source.make());
  round_all(spec.type, matrix->values);
  const Doubles& sequence = random_sequence(spec.type, 1).values;
  Doubles x(matrix->width * spec.vectors);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = sequence[i % period];
  const Shape entries{matrix->values.size()};
  Data data{{input_of(matrix->offsets, {matrix->offsets.size()}), input_of(matrix->columns, entries),
             reals_of(spec.type, matrix->values, entries)}};
  if (spec.job == Job::product) {
    data.inputs.push_back(reals_of(spec.type, x, shape_of(spec, matrix->width)));
    data.expected = expect_sums(sample_matrix(matrix->height(), spec.vectors, samples), [&](std::int64_t at) {
      return matrix->row_times(at / spec.vectors, x, spec.vectors, at % spec.vectors);
    });
    return data;
  }
  Doubles b(x.size());
  for (std::int32_t row = 0; row < matrix->height(); ++row)
    b[row] = static_cast<double>(matrix->row_times(row, x).value);
  round_all(spec.type, b);
  data.inputs.push_back(reals_of(spec.type, b, {b.size()}));
  data.expected.error_of_whole = [matrix, b = std::move(b),
                                  type = spec.type](std::span<const std::byte> output) {
    return matrix->residual(b, reference::decode(type, output));
  };
  return data;
}

/// What a user makes once for a matrix.
struct Plans {
  SparseMatrix matrix;
  std::optional<TriangularPlan> triangle{};
  SolveOptions options{};
};

Plans make_plans(const SparseCase& spec, const Shape& shape, const Queue& queue, const Operands& operands) {
  Plans plans{{queue, Csr{shape, operands.inputs[0], operands.inputs[1], operands.inputs[2]}}};
  if (spec.job == Job::triangle)
    plans.triangle.emplace(queue, plans.matrix, TriangularOptions{.reproducible = operands.reproducible});
  if (spec.job != Job::solve) return plans;
  const SolverChoice solver = spec.solver ? *spec.solver : choose_solver(queue, plans.matrix);
  plans.options = {.method = solver.method,
                   .preconditioner = Preconditioner{queue, plans.matrix, solver.preconditioning}};
  if (!spec.solver) return plans;
  plans.options.tolerance = 0;
  plans.options.max_iterations = SparseCase::iterations;
  plans.options.must_converge = false;
  return plans;
}

Work work_of(const SparseCase& spec, const SparseSource& source) {
  if (spec.job == Job::solve)
    return solve_work(spec.type, source.shape, source.entries, spec.solver.value_or(SolverChoice{}),
                      SparseCase::iterations);
  return spmv_work(spec.type, source.shape, source.entries, spec.vectors);
}

double bound_of(const SparseCase& spec) {
  if (spec.job != Job::solve) return roundoffs_of_many_sums * reference::roundoff_of(spec.type);
  // The device works out its residual in the case's own type.
  return spec.solver ? bound_of_fixed_iterations : spec.type == Type::f64 ? 2e-8 : 2e-5;
}

}  // namespace

std::optional<SparseSource> built_in_matrix(std::string_view name, std::int64_t size, bool is_triangle) {
  if (name == "powerlaw" && !is_triangle && size <= 1 << 26) {
    const auto rows = static_cast<std::int32_t>(size);
    std::int64_t entries = 0;
    for (std::int32_t row = 0; row < rows; ++row) entries += reference::power_law_length(rows, row);
    return SparseSource{{size, size}, entries, [rows] { return reference::power_law(rows); }};
  }
  const bool is_windy = name == "convection2d" || name == "convection3d";
  if (!is_windy && name != "laplace2d" && name != "laplace3d") return {};
  const int dimensions = name.ends_with("2d") ? 2 : 3;
  if (size > (dimensions == 2 ? 16384 : 640)) return {};
  const std::int64_t rows = dimensions == 2 ? size * size : size * size * size;
  const std::int64_t links = dimensions * (rows - rows / size);
  return SparseSource{{rows, rows}, rows + (is_triangle ? 1 : 2) * links, [=] {
                        Sparse matrix =
                            reference::grid(dimensions, static_cast<std::int32_t>(size), is_windy ? wind : 0);
                        return is_triangle ? reference::triangle(matrix, false, false) : matrix;
                      }};
}

Case sparse_case(const SparseCase& spec, const SparseSource& source) {
  static std::atomic<int> cases = 0;
  const auto run = [spec, shape = source.shape, key = fmt::format("sparse case {}", ++cases)](
                       const Queue& queue, const Operands& operands) {
    const auto plans =
        queue.device().cached<Plans>(key, [&] { return make_plans(spec, shape, queue, operands); });
    const Array& vectors = operands.inputs[3];
    switch (spec.job) {
      case Job::product:
        return spmv(queue, plans->matrix, vectors, operands.output, {.reproducible = operands.reproducible});
      case Job::triangle: return solve_triangular(queue, *plans->triangle, vectors, operands.output);
      case Job::solve:
        solve(queue, plans->matrix, vectors, operands.output, in_mode_of(operands, plans->options));
    }
  };
  return {.work = work_of(spec, source),
          .rate = Rate::bytes,
          .error_bound = bound_of(spec),
          .output_type = spec.type,
          .output_shape = shape_of(spec, source.shape[0]),
          .sparse = spec,
          .make_data = [=] { return make_data(spec, source); },
          .run = run};
}

Case given_sparse(Type type, bool solves, const Sparse& matrix) {
  const SparseSource source{{matrix.height(), matrix.width},
                            std::ssize(matrix.values),
                            [held = std::make_shared<const Sparse>(matrix)] { return *held; }};
  Case subject = sparse_case({solves ? Job::solve : Job::product, type}, source);
  if (!solves) {
    // The worst case has a rounding for each addition on the longest path, and one for the product.
    subject.error_bound = (128 + static_cast<double>(matrix.width) / 32768) * reference::roundoff_of(type);
    return subject;
  }
  // Its work is known only once it is solved.
  const Queue host{open_device("cpu")};
  const Operands operands = make_operands(host, subject, subject.make_data());
  Plans plans = make_plans(*subject.sparse, source.shape, host, operands);
  const SolveReport report = solve(host, plans.matrix, operands.inputs[3], operands.output, plans.options);
  subject.work = solve_work(type, source.shape, source.entries,
                            {plans.options.method, plans.options.preconditioner->kind()},
                            std::max<std::int64_t>(report.iterations, 1));
  return subject;
}

}  // namespace troika::compare
