// That every argument reaches the sparse operations. tests/kernels checks the values.
#include "tests/c/support.hpp"

namespace troika::test {
namespace {

using Ints = std::vector<std::int32_t>;

class CSparse : public CDeviceTest {
 protected:
  /// [[2, 0], [1, 4]] as COO or CSC, and its transpose as CSR.
  troika_sparse* matrix(troika_sparse_format format = TROIKA_SPARSE_COO) {
    const bool is_coo = format == TROIKA_SPARSE_COO;
    return make(troika_sparse_release, troika_sparse_create, c_queue, format, 2, 2,
                upload(is_coo ? Ints{0, 1, 1} : Ints{0, 2, 3}, {3}),
                upload(is_coo ? Ints{0, 0, 1} : Ints{0, 1, 1}, {3}), upload({2, 1, 4}, {3}));
  }
};
TROIKA_ON_BACKEND(CSparse, Backend::cpu);

TEST_P(CSparse, ConvertsAndMultiplies) {
  troika_array* x = upload({1, 10}, {2});
  troika_array* y = upload(Floats(2), {2});
  TROIKA_EXPECT_OK(troika_spmv(c_queue, matrix(TROIKA_SPARSE_CSC), x, y, nullptr));
  EXPECT_EQ(download(y), (Floats{2, 41}));
  troika_spmv_options options = defaults(troika_spmv_options_init);
  options.alpha = 2;
  options.beta = -1;
  troika_sparse* again =
      make(troika_sparse_release, troika_sparse_transpose, c_queue, matrix(TROIKA_SPARSE_CSR));
  TROIKA_EXPECT_OK(troika_spmv(c_queue, again, x, y, &options));
  EXPECT_EQ(download(y), (Floats{2, 41}));
  EXPECT_EQ(info_of(troika_sparse_get_info, again).entries, 3);

  for (const auto& [format, expected] : {std::pair{TROIKA_SPARSE_COO, Ints{0, 1, 1}},
                                         {TROIKA_SPARSE_CSR, Ints{0, 1, 3}},
                                         {TROIKA_SPARSE_CSC, Ints{0, 2, 3}}}) {
    std::array<troika_array*, 3> arrays{};
    TROIKA_EXPECT_OK(troika_sparse_convert(c_queue, again, format, &arrays[0], &arrays[1], &arrays[2]));
    EXPECT_EQ(download<std::int32_t>(arrays[0]), expected);
    EXPECT_EQ(download(arrays[2]), (Floats{2, 1, 4}));
    for (troika_array* array : arrays) troika_array_release(array);
  }
}

TEST_P(CSparse, SolvesATriangle) {
  troika_triangular_options options = defaults(troika_triangular_options_init);
  options.upper = options.unit_diagonal = 1;
  troika_triangular_plan* plan = make(troika_triangular_plan_release, troika_triangular_plan_create, c_queue,
                                      matrix(TROIKA_SPARSE_CSR), &options);
  troika_array* x = upload({5, 3}, {2});
  int64_t levels = 0;
  TROIKA_EXPECT_OK(troika_triangular_plan_get_levels(plan, &levels));
  TROIKA_EXPECT_OK(troika_solve_triangular(c_queue, plan, x, x));
  EXPECT_EQ(levels, 2);
  EXPECT_EQ(download(x), (Floats{2, 3}));
}

TEST_P(CSparse, SolvesAndReports) {
  troika_array* b = upload({2, 5}, {2});
  troika_array* x = upload(Floats(2), {2});
  troika_solve_options options = defaults(troika_solve_options_init);
  troika_solve_report report{};
  report.struct_size = sizeof report;
  options.max_iterations = 1;
  EXPECT_TRUE(returned(troika_solve(c_queue, matrix(), b, x, &options, &report), TROIKA_ERROR_NO_CONVERGENCE,
                       "did not converge"));
  EXPECT_EQ(report.stop, TROIKA_STOP_ITERATION_LIMIT);
  EXPECT_EQ(report.iterations, 1);
  options.tolerance = 0.5;
  options.has_guess = 1;
  TROIKA_EXPECT_OK(troika_solve(c_queue, matrix(), b, x, &options, &report));
  EXPECT_EQ(report.iterations, 0);

  options = defaults(troika_solve_options_init);
  options.preconditioner = make(troika_preconditioner_release, troika_preconditioner_create, c_queue,
                                matrix(), TROIKA_PRECONDITION_ILU0);
  TROIKA_EXPECT_OK(troika_solve(c_queue, matrix(), b, x, &options, nullptr));
  EXPECT_EQ(download(x), (Floats{1, 1}));
  options.on_progress = [](int64_t, double, void*) { return 3; };
  EXPECT_TRUE(returned(troika_solve(c_queue, matrix(), b, x, &options, nullptr), TROIKA_ERROR_NO_CONVERGENCE,
                       "returned 3"));
  TROIKA_EXPECT_OK(troika_precondition(c_queue, options.preconditioner, b, b));
  EXPECT_EQ(download(b), (Floats{1, 1}));

  troika_solve_method method = 0;
  troika_preconditioning preconditioning = 0;
  TROIKA_EXPECT_OK(troika_choose_solver(c_queue, matrix(), &method, &preconditioning));
  EXPECT_EQ(method, TROIKA_SOLVE_BICGSTAB);
  EXPECT_EQ(preconditioning, TROIKA_PRECONDITION_JACOBI);
}

TEST_P(CSparse, StatesItsWork) {
  troika_work work = defaults(troika_work_init);
  TROIKA_EXPECT_OK(troika_spmv_work(TROIKA_TYPE_F64, 9, 20, 100, 2, &work));
  EXPECT_EQ(work.flops, 400);
  EXPECT_EQ(work.bytes, 100 * 12 + 10 * 4 + 2 * 29 * 8);
  TROIKA_EXPECT_OK(
      troika_solve_work(TROIKA_TYPE_F64, 10, 100, TROIKA_SOLVE_CG, TROIKA_PRECONDITION_NONE, 3, &work));
  EXPECT_EQ(work.flops, 3 * (200 + 100));
}

}  // namespace
}  // namespace troika::test
