// spmv and solve, on small files and on the public matrices.
#include <complex>
#include <numeric>

#include "io/matrix_market.hpp"
#include "reference/sparse.hpp"
#include "tests/cli/command.hpp"
#include "tests/support/devices.hpp"

namespace troika::test {
namespace {

using Doubles = std::vector<double>;

const std::string banner = "%%MatrixMarket matrix coordinate real general\n";

TEST(SparseCommands, TakeEveryKindOfFile) {
  const Folder folder;
  folder.put("a.mtx", banner + "2 2 3\n1 1 2\n2 1 1\n2 2 4\n");
  folder.put("a.csv", "2;0\n1;4\n");
  folder.put("x.mtx", "%%MatrixMarket matrix array real general\n2 1\n2\n5\n");
  folder.put("two.txt", "2 4\n5 10\n");
  EXPECT_TRUE(prints(run_troika(folder, "spmv a.mtx x.mtx -b cpu"), "4\n22\n"));
  EXPECT_TRUE(
      prints(run_troika(folder, "spmv a.csv two.txt --type f32 --reproducible -b cpu"), "4 8\n22 44\n"));
  EXPECT_TRUE(prints(run_troika(folder, "matmul a.mtx x.mtx -b cpu"), "4\n22\n"));
  const Outcome solved = run_troika(folder, "solve a.mtx two.txt --preconditioner ilu0");
  EXPECT_TRUE(prints(solved, "1 2\n1 2\n"));
  EXPECT_NE(solved.err.find("bicgstab with preconditioner ilu0 converged on cpu:0 in 1 iteration(s)"),
            std::string::npos)
      << solved.err;
  const Outcome compared = run_troika(folder, "compare solve --input a.mtx -b cpu --no-probe --seconds 0.01");
  EXPECT_EQ(compared.status, 0) << compared.err;
  EXPECT_NE(compared.out.find("solve a.mtx (2x2) f64"), std::string::npos) << compared.out;
}

TEST(SparseCommands, FailInWordsAndLeaveNoFile) {
  const Folder folder;
  folder.put("swap.mtx", banner + "2 2 2\n1 2 1\n2 1 1\n");
  folder.put("singular.mtx", banner + "2 2 1\n1 1 1\n");
  folder.put("wide.mtx", banner + "2 3 0\n");
  folder.put("z.mtx", "%%MatrixMarket matrix array complex general\n2 1\n1 2\n3 4\n");
  folder.put("b.txt", "1\n2\n");
  const std::string before = folder.names();
  const auto run = [&](const std::string& arguments) {
    return run_troika(folder, arguments + " -b cpu -o x.npy");
  };
  EXPECT_TRUE(fails(run("spmv z.mtx b.txt"), 2, "'z.mtx' holds complex numbers"));
  EXPECT_TRUE(fails(run("solve swap.mtx z.mtx"), 2, "'z.mtx' holds complex numbers"));
  EXPECT_TRUE(fails(run("spmv wide.mtx b.txt"), 2, "'wide.mtx' of shape (2, 3) needs a vector of 3"));
  EXPECT_TRUE(fails(run("solve wide.mtx b.txt"), 2, "must be square"));
  EXPECT_TRUE(fails(run("solve swap.mtx b.txt --preconditioner ilu0"), 2, "the pivot of row 1"));
  EXPECT_TRUE(fails(run("solve swap.mtx b.txt --method gmres"), 2, "choose from cg, bicgstab"));
  EXPECT_TRUE(fails(run("solve swap.mtx b.txt --tolerance -1"), 2, "must be 0 or more"));
  EXPECT_TRUE(
      fails(run("solve swap.mtx b.txt --max-iterations 1"), 1, "did not converge: after 1 iteration(s)"));
  EXPECT_TRUE(fails(run("solve singular.mtx b.txt"), 1, "did not converge"));
  EXPECT_TRUE(fails(run_troika(folder, "spmv swap.mtx b.txt -o swap.mtx"), 2, "would replace the input"));
  EXPECT_EQ(folder.names(), before);
}

std::string public_matrix(const std::string& name) { return data_folder() + "mtx/" + name + ".mtx"; }

TEST(PublicMatrices, HaveSciPysSums) {
  TROIKA_SKIP_WITHOUT_DATA();
  const std::initializer_list<std::pair<const char*, std::complex<double>>> sums{
      {"1138_bus", 1460.040268},
      {"494_bus", 2198.655747},
      {"Ragusa16", 113},
      {"ash219", 438},
      {"bcsstk01", 4.662504342e10},
      {"bcsstk13", 3.022073991e13},
      {"cholmod_fullrsa", 15.8},
      {"cholmod_fullrza", 0},
      {"jagmesh7", 7450},
      {"jgl009", 50},
      {"jpwh_991", -145},
      {"lagraph_complex", {4.497, 5.212}},
      {"lagraph_full", 4.497},
      {"lagraph_full_symmetric", 282.2043402},
      {"lagraph_skew_int32", 0},
      {"lp_afiro", 44.37},
      {"lund_a", 1.882599206e10},
      {"mhd1280b", 617.4006735},
      {"n3c4-b4", -6},
      {"olm1000", -48513.38688},
      {"pores_1", -35697276.97},
      {"watt_2", 64},
      {"west0067", 34.3087486},
      {"young1c", {19562.67153, -6076.984}}};
  for (const auto& [name, expected] : sums) {
    const io::HostArray dense = io::read_file(public_matrix(name)).array;
    const auto total = [](auto values) {
      return std::accumulate(values.begin(), values.end(), std::complex<double>{});
    };
    const std::complex<double> sum = is_complex(dense.type()) ? total(dense.values<std::complex<double>>())
                                                              : total(dense.values<double>());
    EXPECT_LE(std::abs(sum - expected), 1e-9 * std::abs(expected)) << name << ' ' << sum;
  }
}

class PublicSystems : public DeviceTest {
 protected:
  /// Solves for b = A * ones, which spmv makes. Returns the iterations, after checking the residual.
  int iterations_of(const std::string& name, const std::string& options, const std::string& solver) const {
    io::InputFile file{public_matrix(name)};
    const io::Entries entries = io::read_entries(file);
    const auto size = static_cast<std::int32_t>(entries.shape[0]);
    const reference::Sparse matrix =
        reference::from_entries(size, size, entries.rows, entries.columns, entries.values);
    const Folder folder;
    const std::string on = " -b " + device().info().id + " " + shell_word(public_matrix(name));
    io::write_file(folder.path("ones.npy"), array_of({size}, Doubles(size, 1)));
    EXPECT_EQ(run_troika(folder, "spmv" + on + " ones.npy -o b.npy").status, 0);
    const Outcome outcome = run_troika(folder, "solve" + on + " b.npy -o x.npy " + options);
    if (outcome.status != 0 || outcome.err.find(solver) == std::string::npos) {
      ADD_FAILURE() << name << ": " << outcome.err;
      return 0;
    }
    const io::HostArray b = io::read_file(folder.path("b.npy")).array;
    EXPECT_LT(matrix.residual(b.values<double>(), Doubles(size, 1)), 1e-12) << name;
    EXPECT_LT(matrix.residual(b.values<double>(), io::read_file(folder.path("x.npy")).array.values<double>()),
              1.01e-8)
        << name;
    return std::stoi(outcome.err.substr(outcome.err.rfind(" in ") + 4));
  }

  void expect_like_scipy(const std::string& name, const std::string& options, const std::string& solver,
                         int scipys) const {
    EXPECT_NEAR(iterations_of(name, options, solver), scipys, 0.2 * scipys) << name << ' ' << options;
  }
};
TROIKA_ON_EVERY_DEVICE(PublicSystems);

TEST_P(PublicSystems, CgTakesSciPysIterations) {
  TROIKA_SKIP_WITHOUT_DATA();
  const std::string jacobi = "cg with preconditioner jacobi";
  expect_like_scipy("1138_bus", "", jacobi, 934);
  expect_like_scipy("bcsstk01", "", jacobi, 47);
  expect_like_scipy("lund_a", "--preconditioner none", "cg with preconditioner none", 307);
  EXPECT_LT(iterations_of("494_bus", "--preconditioner ic0", "cg with preconditioner ic0"), 393 / 2);
}

TEST_P(PublicSystems, BicgstabTakesSciPysIterations) {
  TROIKA_SKIP_WITHOUT_DATA();
  expect_like_scipy("pores_1", "--preconditioner ilu0", "bicgstab", 8);
  expect_like_scipy("watt_2", "--preconditioner ilu0", "bicgstab", 86);
  // It breaks down after one step, and takes 38 more from there.
  expect_like_scipy("jpwh_991", "--preconditioner none", "1 restart", 39);
}

}  // namespace
}  // namespace troika::test
