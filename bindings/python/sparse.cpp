// Sparse matrices and the solvers.
#include "bindings/python/call.hpp"

namespace troika::python {
namespace {

// NOLINTBEGIN(readability-identifier-naming)
TROIKA_PYTHON_NAME(Triple, "tuple[Array, Array, Array]");
TROIKA_PYTHON_NAME(Solution, "tuple[_Data, SolveReport]");
TROIKA_PYTHON_NAME(Progress, "Callable[[int, float], object]");
TROIKA_PYTHON_NAME(PreconditionerLike, "Preconditioner | str");
// NOLINTEND(readability-identifier-naming)

/// A plan, with what a call needs to know of its matrix.
template <typename Plan>
struct Planned {
  Plan plan;
  Context* context;
  Type type;
};

Context& context_of(const SparseMatrix& matrix) { return context_for(matrix.device().info().id); }

/// `Format` is made of a shape and the three vectors.
template <typename Format>
SparseMatrix matrix_of(const Like& first, const Like& second, const Like& values, const ShapeLike& shape,
                       const TypeLike& dtype, const On& device) {
  Call call{device, {first, second, values}};
  const Type own = call.given(2).type();
  if (is_complex(own)) refuse("the matrix holds complex numbers, but a SparseMatrix must be real");
  const Type type = !dtype.is_none() ? type_from(dtype) : own == Type::f32 ? own : Type::f64;
  // NumPy makes an empty list floating.
  const auto indices = [&](std::size_t i) {
    return call.input(i, call.given(i).size() == 0 ? std::optional{Type::i32} : std::nullopt);
  };
  const Format entries{shape_from(shape), indices(0), indices(1), call.input(2, type)};
  return without_gil([&] { return SparseMatrix{call.context().queue(), entries}; });
}

SparseMatrix matrix_from(nb::handle matrix, const TypeLike& dtype, const On& device) {
  if (!nb::hasattr(matrix, "tocoo"))
    throw nb::type_error("the matrix must be a troika.SparseMatrix, or one of scipy.sparse");
  const nb::object entries = matrix.attr("tocoo")();
  const auto field = [&](const char* name) { return nb::object{entries.attr(name)}; };
  return matrix_of<Coo>(field("row"), field("col"), field("data"), field("shape"), dtype, device);
}

/// SciPy's matrix goes to `device`, or else to that of `vectors`.
SparseMatrix matrix_for(nb::handle matrix, nb::handle device, nb::handle vectors = nb::none()) {
  if (!nb::isinstance<SparseMatrix>(matrix)) {
    const bool follows = device.is_none() && nb::isinstance<DeviceArray>(vectors);
    return matrix_from(matrix, nb::none(), follows ? nb::object{vectors.attr("device")} : nb::borrow(device));
  }
  const auto& own = nb::cast<const SparseMatrix&>(matrix);
  if (!device.is_none() && &context_for(spec_of(device)) != &context_of(own))
    refuse("the matrix is on {}, but device is {}", own.device().info().id, spec_of(device));
  return own;
}

/// Vectors take the matrix's type, if that loses nothing.
Array vectors_for(Call& call, std::size_t operand, Type type) {
  const Type own = call.given(operand).type();
  if (!is_integer(own) && promoted(own, type) != type)
    refuse("the vectors are {}, but the matrix is {}; convert one of them", name_of(own), name_of(type));
  return call.input(operand, type);
}

template <auto convert>
Triple converted(const SparseMatrix& self) {
  Context& context = context_of(self);
  const auto [shape, first, second, values] = without_gil([&] { return (self.*convert)(context.queue()); });
  return nb::object{nb::make_tuple(DeviceArray{context, first}, DeviceArray{context, second},
                                   DeviceArray{context, values})};
}

Data product(const Anything& a, const Data& x, double alpha, double beta, bool reproducible, const Out& out,
             const On& device) {
  if (beta != 0 && out.is_none()) refuse("spmv: beta scales out, so that is needed");
  const SparseMatrix matrix = matrix_for(a, device, x);
  Call call{context_of(matrix), {x}, out};
  const Array input = vectors_for(call, 0, matrix.type());
  const std::int64_t rows = matrix.shape()[0];
  const Array output =
      call.output(matrix.type(), input.rank() == 2 ? Shape{rows, input.shape()[1]} : Shape{rows}, beta != 0);
  return call.run(
      [&](const Queue& queue) { spmv(queue, matrix, input, output, {alpha, beta, reproducible}); });
}

template <typename Plan, auto operation>
Data apply_plan(const Planned<Plan>& self, const Data& b, const Out& out) {
  Call call{*self.context, {b}, out};
  const Array input = vectors_for(call, 0, self.type);
  const Array output = call.output(self.type, input.shape());
  return call.run([&](const Queue& queue) { operation(queue, self.plan, input, output); });
}

template <typename Plan, typename Options>
Planned<Plan> plan_for(const SparseMatrix& matrix, const Options& options) {
  Context& context = context_of(matrix);
  return {without_gil([&] { return Plan{context.queue(), matrix, options}; }), &context, matrix.type()};
}

Solution solve_system(const Anything& a, const Data& b, std::optional<std::string_view> method,
                      const PreconditionerLike& preconditioner, std::optional<double> tolerance,
                      std::optional<std::int64_t> max_iterations, const Like& guess, bool must_converge,
                      bool reproducible, const Progress& on_progress, const On& device) {
  const SparseMatrix matrix = matrix_for(a, device, b);
  Call call{context_of(matrix), {b, guess}};
  SolverChoice suited;
  if (!method || preconditioner.is_none())
    suited = without_gil([&] { return choose_solver(call.context().queue(), matrix); });
  SolveOptions options{method ? parse_solve_method(*method) : suited.method,
                       {},
                       tolerance,
                       max_iterations,
                       !guess.is_none(),
                       must_converge,
                       reproducible};
  if (nb::isinstance<nb::str>(preconditioner))
    suited.preconditioning = parse_preconditioning(nb::cast<std::string_view>(preconditioner));
  const bool is_made = !preconditioner.is_none() && !nb::isinstance<nb::str>(preconditioner);
  if (is_made && !nb::isinstance<Planned<Preconditioner>>(preconditioner))
    throw nb::type_error("preconditioner must be a name or a troika.Preconditioner");
  options.preconditioner = is_made ? nb::cast<const Planned<Preconditioner>&>(preconditioner).plan
                                   : plan_for<Preconditioner>(matrix, suited.preconditioning).plan;
  options.on_progress = [&](std::int64_t iterations, double residual) {
    const nb::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw nb::python_error{};
    if (!on_progress.is_none()) on_progress(iterations, residual);
  };
  const Array sides = vectors_for(call, 0, matrix.type());
  const std::optional<Array> first =
      options.has_guess ? std::optional{vectors_for(call, 1, matrix.type())} : std::nullopt;
  const Array x = call.output(matrix.type(), sides.shape());
  SolveReport report;
  const nb::object solution = call.run([&](const Queue& queue) {
    if (first) copy(queue, *first, x);
    report = solve(queue, matrix, sides, x, options);
  });
  return nb::object{nb::make_tuple(solution, report)};
}

#define TROIKA_VECTORS(first, second)                                                            \
  nb::arg(first), nb::arg(second), "values"_a, "shape"_a, nb::kw_only(), "dtype"_a = nb::none(), \
                                                                         "device"_a = nb::none()

void bind_matrix(nb::module_& module) {
  nb::class_<SparseMatrix>(module, "SparseMatrix",
                           "An immutable real sparse matrix on a device, of float32 or float64.")
      .def(
          "__init__",
          [](SparseMatrix* self, const Anything& matrix, const TypeLike& dtype, const On& device) {
            new (self) SparseMatrix{matrix_from(matrix, dtype, device)};
          },
          "matrix"_a, nb::kw_only(), "dtype"_a = nb::none(), "device"_a = nb::none(),
          "A copy of a matrix of scipy.sparse.")
      .def_static("from_coo", matrix_of<Coo>, TROIKA_VECTORS("rows", "columns"),
                  "Entries in any order. Duplicates are added.")
      .def_static("from_csr", matrix_of<Csr>, TROIKA_VECTORS("offsets", "columns"),
                  "As from_coo, with an offset for each row.")
      .def_static("from_csc", matrix_of<Csc>, TROIKA_VECTORS("offsets", "rows"),
                  "As from_coo, with an offset for each column.")
      .def("to_coo", converted<&SparseMatrix::to_coo>, "Rows, columns and values.")
      .def("to_csr", converted<&SparseMatrix::to_csr>, "Offsets, columns and values.")
      .def("to_csc", converted<&SparseMatrix::to_csc>, "Offsets, rows and values.")
      .def_prop_ro("shape", [](const SparseMatrix& self) { return tuple_of(self.shape()); })
      .def_prop_ro("nnz", &SparseMatrix::entries)
      .def_prop_ro("dtype",
                   [](const SparseMatrix& self) { return Anything{nb::borrow(dtype_of(self.type()))}; })
      .def_prop_ro("device", [](const SparseMatrix& self) { return DeviceHandle{&context_of(self)}; })
      .def_prop_ro(
          "T",
          [](const SparseMatrix& self) {
            const Queue& queue = context_of(self).queue();
            return without_gil([&] { return self.transposed(queue); });
          },
          "A transposed copy.")
      .def("__matmul__", [](nb::handle_t<SparseMatrix> self, const Data& x) {
        return product(nb::borrow(self), x, 1, 0, false, nb::none(), nb::none());
      });
  module.def("spmv", product, "a"_a, "x"_a, nb::kw_only(), "alpha"_a = 1.0, "beta"_a = 0.0,
             "reproducible"_a = false, TROIKA_OUT_AND_DEVICE,
             "alpha * a @ x + beta * out, for a vector or several as columns. A matrix of SciPy's is "
             "converted at each call.");
}

}  // namespace

void bind_sparse(nb::module_& module) {
  bind_matrix(module);
  using Triangle = Planned<TriangularPlan>;
  nb::class_<Triangle>(module, "TriangularPlan",
                       "One triangle of a sparse matrix, analysed for any number of solves.")
      .def(
          "__init__",
          [](Triangle* self, const Anything& matrix, bool upper, bool unit_diagonal, bool reproducible,
             const On& device) {
            new (self) Triangle{plan_for<TriangularPlan>(
                matrix_for(matrix, device), TriangularOptions{upper, unit_diagonal, reproducible})};
          },
          "matrix"_a, nb::kw_only(), "upper"_a = false, "unit_diagonal"_a = false, "reproducible"_a = false,
          "device"_a = nb::none())
      .def_prop_ro("levels", [](const Triangle& self) { return self.plan.levels(); })
      .def("solve", apply_plan<TriangularPlan, solve_triangular>, "b"_a, nb::kw_only(), "out"_a = nb::none(),
           "The x of triangle @ x = b.");
  using Factors = Planned<Preconditioner>;
  nb::class_<Factors>(module, "Preconditioner",
                      "What stands in for a sparse matrix's inverse: 'none', 'jacobi', 'ic0' or 'ilu0'.")
      .def(
          "__init__",
          [](Factors* self, const Anything& matrix, std::string_view kind, const On& device) {
            new (self)
                Factors{plan_for<Preconditioner>(matrix_for(matrix, device), parse_preconditioning(kind))};
          },
          "matrix"_a, "kind"_a, nb::kw_only(), "device"_a = nb::none())
      .def("apply", apply_plan<Preconditioner, precondition>, "x"_a, nb::kw_only(), "out"_a = nb::none(),
           "Applies it to a vector.");
  nb::class_<SolveReport>(module, "SolveReport", "How a solve went.")
      .def_prop_ro(
          "stop", [](const SolveReport& self) { return name_of(self.stop); },
          "'converged', or why it did not.")
      .def_ro("iterations", &SolveReport::iterations)
      .def_ro("restarts", &SolveReport::restarts)
      .def_ro("residual", &SolveReport::residual, "|b - a @ x| / |b|, worked out from the final x.")
      .def("__repr__", [](const SolveReport& self) {
        return fmt::format("<{} after {} iteration(s), residual {:.2g}>", name_of(self.stop), self.iterations,
                           self.residual);
      });
  module.def(
      "solve", solve_system, "a"_a, "b"_a, nb::kw_only(), "method"_a = nb::none(),
      "preconditioner"_a = nb::none(), "tolerance"_a = nb::none(), "max_iterations"_a = nb::none(),
      "guess"_a = nb::none(), "must_converge"_a = true, "reproducible"_a = false,
      "on_progress"_a = nb::none(), "device"_a = nb::none(),
      "The x of a @ x = b for a sparse matrix, and a report. Without convergence it raises SolveError.\n\n"
      "By default `method` is 'cg' for a symmetric matrix with a positive diagonal, else 'bicgstab', and\n"
      "`preconditioner` is 'jacobi' unless the diagonal has a zero. `tolerance` is 1e-8, or 1e-5 in "
      "float32.");
}

}  // namespace troika::python
