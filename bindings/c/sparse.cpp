// Sparse matrices and solvers.
#include "bindings/c/handles.hpp"
#include "bindings/c/model.hpp"
#include "troika/solve.hpp"

using namespace troika;
using namespace troika::c;

// NOLINTBEGIN(readability-identifier-naming)
struct troika_sparse {
  SparseMatrix value;
};
struct troika_triangular_plan {
  TriangularPlan value;
};
struct troika_preconditioner {
  Preconditioner value;
};
// NOLINTEND(readability-identifier-naming)

namespace {

enum class Format { coo, csr, csc };

constexpr troika_spmv_options default_spmv{.struct_size = 0, .alpha = 1, .beta = 0, .reproducible = 0};
constexpr troika_solve_options default_solve{.struct_size = 0,
                                             .method = TROIKA_SOLVE_BICGSTAB,
                                             .has_guess = 0,
                                             .must_converge = 1,
                                             .reproducible = 0,
                                             .preconditioner = nullptr,
                                             .tolerance = -1,
                                             .max_iterations = -1,
                                             .on_progress = nullptr,
                                             .user_data = nullptr};

SolveMethod method_of(troika_solve_method method) {
  return enumerator(method, SolveMethod::bicgstab, "method");
}
Preconditioning kind_of(troika_preconditioning kind) {
  return enumerator(kind, Preconditioning::ilu0, "preconditioning");
}

SolveOptions options_of(const troika_solve_options& given) {
  SolveOptions options{.method = method_of(given.method),
                       .has_guess = given.has_guess != 0,
                       .must_converge = given.must_converge != 0,
                       .reproducible = given.reproducible != 0};
  if (given.preconditioner != nullptr) options.preconditioner = given.preconditioner->value;
  if (given.tolerance != default_solve.tolerance) options.tolerance = given.tolerance;
  if (given.max_iterations != default_solve.max_iterations) options.max_iterations = given.max_iterations;
  if (given.on_progress == nullptr) return options;
  options.on_progress = [given](std::int64_t iterations, double residual) {
    if (const int result = given.on_progress(iterations, residual, given.user_data); result != 0) {
      fail(ErrorCode::no_convergence, "`on_progress` returned {} after {} iteration(s)", result, iterations);
    }
  };
  return options;
}

void write_report(const SolveReport& facts, troika_solve_report* report) {
  if (report == nullptr) return;
  write_struct(
      report,
      {0, facts.iterations, facts.restarts, facts.residual, static_cast<troika_solve_stop>(facts.stop)},
      "report");
}

}  // namespace

troika_status troika_sparse_create(const troika_queue* queue, troika_sparse_format format, int64_t rows,
                                   int64_t columns, const troika_array* first, const troika_array* second,
                                   const troika_array* values, troika_sparse** matrix) {
  return create(matrix, [&] {
    const auto make = [&]<typename Arrays>(std::type_identity<Arrays>) {
      return SparseMatrix{
          get(queue, "queue"),
          Arrays{{rows, columns}, get(first, "first"), get(second, "second"), get(values, "values")}};
    };
    const Format chosen = enumerator(format, Format::csc, "format");
    return chosen == Format::coo   ? make(std::type_identity<Coo>{})
           : chosen == Format::csr ? make(std::type_identity<Csr>{})
                                   : make(std::type_identity<Csc>{});
  });
}

troika_status troika_sparse_get_info(const troika_sparse* matrix, troika_sparse_info* info) {
  return guard([&] {
    const SparseMatrix& a = get(matrix, "matrix");
    write_struct(info, {0, a.shape()[0], a.shape()[1], a.entries(), static_cast<troika_type>(a.type())},
                 "info");
  });
}

troika_status troika_sparse_convert(const troika_queue* queue, const troika_sparse* matrix,
                                    troika_sparse_format format, troika_array** first, troika_array** second,
                                    troika_array** values) {
  return guard([&] {
    *need(first, "first") = *need(second, "second") = *need(values, "values") = nullptr;
    const auto hand_out = [&](const auto& arrays) {
      const auto& [shape, one, two, three] = arrays;
      std::array handles{std::make_unique<troika_array>(troika_array{one}),
                         std::make_unique<troika_array>(troika_array{two}),
                         std::make_unique<troika_array>(troika_array{three})};
      *first = handles[0].release();
      *second = handles[1].release();
      *values = handles[2].release();
    };
    switch (enumerator(format, Format::csc, "format")) {
      case Format::coo: return hand_out(get(matrix, "matrix").to_coo(get(queue, "queue")));
      case Format::csr: return hand_out(get(matrix, "matrix").to_csr(get(queue, "queue")));
      case Format::csc: return hand_out(get(matrix, "matrix").to_csc(get(queue, "queue")));
    }
  });
}

troika_status troika_sparse_transpose(const troika_queue* queue, const troika_sparse* matrix,
                                      troika_sparse** transposed) {
  return create(transposed, [&] { return get(matrix, "matrix").transposed(get(queue, "queue")); });
}

void troika_sparse_release(troika_sparse* matrix) { delete matrix; }

troika_status troika_spmv_options_init(troika_spmv_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_spmv, "options"); });
}

troika_status troika_spmv(const troika_queue* queue, const troika_sparse* a, const troika_array* x,
                          const troika_array* y, const troika_spmv_options* options) {
  return guard([&] {
    const troika_spmv_options given = read_struct(options, default_spmv, "options");
    spmv(get(queue, "queue"), get(a, "a"), get(x, "x"), get(y, "y"),
         {given.alpha, given.beta, given.reproducible != 0});
  });
}

troika_status troika_triangular_options_init(troika_triangular_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, {}, "options"); });
}

troika_status troika_triangular_plan_create(const troika_queue* queue, const troika_sparse* matrix,
                                            const troika_triangular_options* options,
                                            troika_triangular_plan** plan) {
  return create(plan, [&] {
    const troika_triangular_options given = read_struct(options, {}, "options");
    return TriangularPlan{get(queue, "queue"),
                          get(matrix, "matrix"),
                          {given.upper != 0, given.unit_diagonal != 0, given.reproducible != 0}};
  });
}

troika_status troika_triangular_plan_get_levels(const troika_triangular_plan* plan, int64_t* levels) {
  return answer(levels, [&] { return get(plan, "plan").levels(); });
}

void troika_triangular_plan_release(troika_triangular_plan* plan) { delete plan; }

troika_status troika_solve_triangular(const troika_queue* queue, const troika_triangular_plan* plan,
                                      const troika_array* b, const troika_array* x) {
  return guard([&] { solve_triangular(get(queue, "queue"), get(plan, "plan"), get(b, "b"), get(x, "x")); });
}

troika_status troika_preconditioner_create(const troika_queue* queue, const troika_sparse* matrix,
                                           troika_preconditioning preconditioning,
                                           troika_preconditioner** preconditioner) {
  return create(preconditioner, [&] {
    return Preconditioner{get(queue, "queue"), get(matrix, "matrix"), kind_of(preconditioning)};
  });
}

void troika_preconditioner_release(troika_preconditioner* preconditioner) { delete preconditioner; }

troika_status troika_precondition(const troika_queue* queue, const troika_preconditioner* preconditioner,
                                  const troika_array* input, const troika_array* output) {
  return guard([&] {
    precondition(get(queue, "queue"), get(preconditioner, "preconditioner"), get(input, "input"),
                 get(output, "output"));
  });
}

troika_status troika_choose_solver(const troika_queue* queue, const troika_sparse* matrix,
                                   troika_solve_method* method, troika_preconditioning* preconditioning) {
  return guard([&] {
    const SolverChoice choice = choose_solver(get(queue, "queue"), get(matrix, "matrix"));
    *need(method, "method") = static_cast<troika_solve_method>(choice.method);
    *need(preconditioning, "preconditioning") = static_cast<troika_preconditioning>(choice.preconditioning);
  });
}

troika_status troika_solve_options_init(troika_solve_options* options, size_t struct_size) {
  return guard([&] { write_struct(options, struct_size, default_solve, "options"); });
}

troika_status troika_solve(const troika_queue* queue, const troika_sparse* a, const troika_array* b,
                           const troika_array* x, const troika_solve_options* options,
                           troika_solve_report* report) {
  return guard([&] {
    write_report({.stop = SolveStop::iteration_limit}, report);  // A bad struct is refused before any work.
    try {
      write_report(solve(get(queue, "queue"), get(a, "a"), get(b, "b"), get(x, "x"),
                         options_of(read_struct(options, default_solve, "options"))),
                   report);
    } catch (const SolveError& error) {
      write_report(error.report(), report);
      throw;
    }
  });
}

troika_status troika_spmv_work(troika_type type, int64_t rows, int64_t columns, int64_t entries,
                               int64_t vectors, troika_work* work) {
  return guard([&] { describe(spmv_work(element_type(type), {rows, columns}, entries, vectors), work); });
}

troika_status troika_solve_work(troika_type type, int64_t rows, int64_t entries, troika_solve_method method,
                                troika_preconditioning preconditioning, int64_t iterations,
                                troika_work* work) {
  return guard([&] {
    describe(solve_work(element_type(type), {rows, rows}, entries,
                        {method_of(method), kind_of(preconditioning)}, iterations),
             work);
  });
}
