// A program of its own, which every rank of mpirun runs: troika-rank-tests BACKEND [GoogleTest's flags].
// Each rank makes the whole of the data from a seed, and holds its part of the result against the reference.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "tests/distributed/expected.hpp"
#include "tests/kernels/sparse/fixture.hpp"
#include "troika/mpi.hpp"

namespace troika::test {
namespace {

std::string backend = "cpu";

enum class Split { even, random, all_on_last };

class Ranks : public testing::Test {
 protected:
  /// The same cuts on every rank. Random parts may be empty.
  mpi::Share cut(std::int64_t extent, int part, int parts, Split split) {
    if (split == Split::even) return mpi::share_of(extent, part, parts);
    std::vector<std::int64_t> starts{0, extent};
    while (std::ssize(starts) <= parts)
      starts.push_back(split == Split::random ? static_cast<std::int64_t>(random() % (extent + 1)) : 0);
    std::ranges::sort(starts);
    return {starts[part], starts[part + 1]};
  }
  mpi::Share band(std::int64_t extent, Split split) { return cut(extent, ranks.rank(), ranks.size(), split); }

  mpi::RowMatrix row_matrix(const Sparse& whole, mpi::Share own, Type type = Type::f64) const {
    Sparse rows{whole.width};
    for (std::int64_t row = own.begin; row < own.end; ++row) {
      for (int i = whole.offsets[row]; i < whole.offsets[row + 1]; ++i)
        rows.add(whole.columns[i], whole.values[i]);
      rows.end_row();
    }
    return {ranks, upload_sparse(queue, rows, type)};
  }

  /// Every rank's part of a vector.
  [[nodiscard]] static Doubles joined(const Numbers& part, mpi::Share own, int size) {
    Doubles whole(size);
    std::ranges::copy(as_doubles(part), whole.begin() + own.begin);
    MPI_Allreduce(MPI_IN_PLACE, whole.data(), size, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return whole;
  }

  /// A GPU would take longer to open for each test than the test takes.
  static void SetUpTestSuite() { kept = mpi::Communicator{MPI_COMM_WORLD, {.backend = backend}}.queue(); }
  static void TearDownTestSuite() { kept.reset(); }

  static inline std::optional<Queue> kept;
  static constexpr std::array splits{Split::even, Split::random, Split::random, Split::all_on_last};
  const mpi::Communicator ranks{MPI_COMM_WORLD, {.backend = backend}};
  const Queue& queue = ranks.queue();
  std::mt19937_64 random{7};
};

/// Of a row-major matrix whose elements are `parts` values each.
template <typename T>
std::vector<T> block_of(const std::vector<T>& whole, std::int64_t width, mpi::Share rows, mpi::Share columns,
                        std::int64_t parts = 1) {
  std::vector<T> block;
  for (std::int64_t row = rows.begin; row < rows.end; ++row) {
    const auto first = whole.begin() + (row * width + columns.begin) * parts;
    block.insert(block.end(), first, first + columns.size() * parts);
  }
  return block;
}

TEST_F(Ranks, KnowTheirPlaces) {
  EXPECT_EQ(ranks.local_rank(), ranks.rank());
  EXPECT_TRUE(queue.device().info().id.starts_with(backend));
  const mpi::Grid grid = mpi::grid_of(ranks);
  EXPECT_EQ(grid.rows * grid.columns, ranks.size());
  EXPECT_EQ(grid.row * grid.columns + grid.column, ranks.rank());
  EXPECT_EQ(grid.columns, ranks.size() == 4 ? 2 : 1);
  EXPECT_EQ(mpi::share_of(10, 1, 4).begin, 3);
  EXPECT_EQ(mpi::share_of(10, 3, 4).size(), 2);
  EXPECT_TRUE(refuses("no part 4", [] { return mpi::share_of(10, 4, 4); }));
}

TEST_F(Ranks, KeepToTheHostsCommunicator) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, ranks.rank() % 2, 0, &half);
  const mpi::Communicator some{half, {.queue = queue}};
  MPI_Comm_free(&half);
  const Placed one{queue, Type::f32, {}, Numbers{1}};
  mpi::all_reduce(some, one);
  EXPECT_EQ(one.read()[0], (ranks.size() + 1 - ranks.rank() % 2) / 2);
}

TEST_F(Ranks, AllReduceTakesEveryTypeInAnyView) {
  const Shape shape{5, 7};
  for (const Type type :
       {Type::u8, Type::i16, Type::u32, Type::i64, Type::f16, Type::f32, Type::f64, Type::c32}) {
    for (const ReduceOp op : {ReduceOp::sum, ReduceOp::min, ReduceOp::max}) {
      if (is_complex(type) && op != ReduceOp::sum) continue;
      const auto values_of = [&](int rank) {
        Numbers values =
            reference::random_numbers(Type::u8, shape.size() * (is_complex(type) ? 2 : 1), rank, 0, 200);
        if (!is_integer(type)) values[rank] = NAN;
        return values;
      };
      Numbers expected = values_of(0);
      for (int rank = 1; rank < ranks.size(); ++rank) {
        std::ranges::transform(expected, values_of(rank), expected.begin(),
                               [&](long double a, long double b) {
                                 return op == ReduceOp::sum || std::isnan(a + b) ? a + b
                                        : op == ReduceOp::min                    ? std::min(a, b)
                                                                                 : std::max(a, b);
                               });
      }
      std::vector<reference::Sum> sums;
      for (const long double value : expected) sums.push_back({reference::nearest(type, value)});
      const Placed array{
          queue, type, shape, values_of(ranks.rank()), {.offset = 1, .rotation = ranks.rank() % 2}};
      mpi::all_reduce(ranks, array, op);
      EXPECT_EQ(faults_of(array, sums, {real_type(type), real_type(type), 0}), "")
          << name_of(op) << " " << name_of(type);
    }
  }
}

TEST_F(Ranks, AllReduceGoesInPieces) {
  std::vector<std::int32_t> values(2'500'000);
  std::iota(values.begin(), values.end(), 0);
  const Array array = queue.upload(values);
  mpi::all_reduce(ranks, array);
  for (std::int32_t& value : values) value *= ranks.size();
  EXPECT_TRUE(queue.download<std::int32_t>(array) == values);
}

TEST_F(Ranks, MatmulFollowsTheReference) {
  const mpi::Grid grid = mpi::grid_of(ranks);
  for (const auto& [type, m, n, k, beta] : {std::tuple{Type::f32, 37, 29, 1100, 0.0},
                                            {Type::f32, 1, 50, 3, 0.5},
                                            {Type::f32, 6, 5, 0, 2.0},
                                            {Type::c32, 20, 9, 40, 1.0},
                                            {Type::f16, 17, 18, 600, 0.5}}) {
    const Numbers a = values_for(type, {m, k}, 1);
    const Numbers b = values_for(type, {k, n}, 2);
    const Numbers c = values_for(type, {m, n}, 3);
    const int parts = is_complex(type) ? 2 : 1;
    for (const Split split : splits) {
      const mpi::Share rows = cut(m, grid.row, grid.rows, split);
      const mpi::Share columns = cut(n, grid.column, grid.columns, split);
      const auto placed = [&](const Numbers& whole, std::int64_t width, mpi::Share down, mpi::Share across) {
        return Placed{queue,
                      type,
                      {down.size(), across.size()},
                      block_of(whole, width, down, across, parts),
                      {.gaps = {1, 0}, .rotation = ranks.rank() % 2}};
      };
      const Placed own_a = placed(a, k, rows, cut(k, grid.column, grid.columns, split));
      const Placed own_b = placed(b, n, cut(k, grid.row, grid.rows, split), columns);
      const Placed own_c = placed(c, n, rows, columns);
      if (beta == 0) own_c.poison();
      mpi::matmul(ranks, own_a, own_b, own_c, {.alpha = 2, .beta = beta});
      const Shape shape = own_c.array().shape();
      const reference::Sums sums = reference::matmul(
          matrices_of({rows.size(), k}, block_of(a, k, rows, {0, k}, parts)),
          matrices_of({k, columns.size()}, block_of(b, n, {0, k}, columns, parts)),
          matrices_of(shape, block_of(c, n, rows, columns, parts)), is_complex(type), 2, beta);
      EXPECT_EQ(
          reference::errors_of(matrices_of(shape, own_c.read()), sums, product_tolerance(type, k)).wrong, 0)
          << to_string(own_c);
    }
  }
}

TEST_F(Ranks, ConvolveExchangesHalosOfAnyHeight) {
  for (const auto& [type, shape, taps] : {std::tuple{Type::f32, Shape{50, 13}, Shape{5, 3}},
                                          {Type::u8, {21, 6, 3}, {4, 2}},
                                          {Type::f32, {5, 9}, {15, 1}},
                                          {Type::f32, {9, 9}, {1, 3}}}) {
    const Numbers pixels = values_for(type, shape, 4);
    const Filter filter = random_filter(taps);
    const mpi::Share all{0, shape.size() / shape[0]};
    for (int border = 0; border < 5; ++border) {
      const ConvolveOptions options{static_cast<Border>(border), 2, border % 2 == 0};
      const std::vector<reference::Sum> sums = reference::convolve(pixels, shape, filter, options);
      for (const Split split : splits) {
        const mpi::Share own = band(shape[0], split);
        std::vector<std::int64_t> extents{shape.begin(), shape.end()};
        extents[0] = own.size();
        const Placed image{queue, type, Shape{extents}, block_of(pixels, all.end, own, all), {.gaps = {2}}};
        const Placed output = border == 3 ? image : Placed{queue, type, Shape{extents}};
        mpi::convolve(ranks, image, filter, output, options);
        EXPECT_EQ(faults_of(output, block_of(sums, all.end, own, all), filter_allowance(filter, type)), "")
            << to_string(image) << ", border " << border;
      }
    }
  }
}

TEST_F(Ranks, SpmvFetchesTheOthersElements) {
  const Sparse whole = reference::power_law(300);
  const Doubles x = random_doubles(300, 5);
  for (const Split split : splits) {
    const mpi::Share own = band(300, split);
    const Placed y{queue, Type::f64, {own.size()}};
    mpi::spmv(ranks, row_matrix(whole, own), queue.upload(block_of(x, 1, own, {0, 1})), y);
    std::vector<reference::Sum> sums;
    for (std::int64_t row = own.begin; row < own.end; ++row) sums.push_back(whole.row_times(row, x));
    EXPECT_EQ(faults_of(y, sums, {Type::f64, Type::f64, 32 * 0x1p-53}), "");
  }
}

TEST_F(Ranks, CgTakesOneDevicesSteps) {
  const Sparse whole = reference::grid(2, 14);
  const Doubles b = random_doubles(whole.width, 6);
  const std::int64_t steps = solve(queue, upload_sparse(queue, whole), queue.upload(b),
                                   Array{queue.device(), Type::f64, {b.size()}}, {.method = SolveMethod::cg})
                                 .iterations;
  for (const Split split : splits) {
    const mpi::Share own = band(whole.width, split);
    const mpi::RowMatrix a = row_matrix(whole, own);
    const Array own_b = queue.upload(block_of(b, 1, own, {0, 1}));
    const Placed x{queue, Type::f64, {own.size()}};
    EXPECT_LE(std::abs(mpi::solve(ranks, a, own_b, x).iterations - steps), 1);
    EXPECT_LE(whole.residual(b, joined(x.read(), own, whole.width)), 1e-8);
    EXPECT_EQ(mpi::solve(ranks, a, own_b, x, {.method = SolveMethod::cg, .has_guess = true}).iterations, 0);

    x.poison();
    const Preconditioner blocks{queue, a.own_block(), Preconditioning::ic0};
    EXPECT_LT(mpi::solve(ranks, a, own_b, x, {SolveMethod::cg, blocks}).iterations, steps);
    EXPECT_LE(whole.residual(b, joined(x.read(), own, whole.width)), 1e-8);
    EXPECT_TRUE(throws(ErrorCode::no_convergence, "3 iteration", [&] {
      return mpi::solve(ranks, a, own_b, x, {.method = SolveMethod::cg, .max_iterations = 3});
    }));
  }
}

TEST_F(Ranks, AllThrowWhatAllCanSee) {
  const mpi::Communicator throwing{MPI_COMM_WORLD, {.queue = queue, .aborts = false}};
  const auto array = [&](const Shape& shape) { return Array{queue.device(), Type::f32, shape}; };
  EXPECT_TRUE(refuses("mean", [&] { mpi::all_reduce(throwing, array({1}), ReduceOp::mean); }));
  EXPECT_TRUE(
      refuses("columns in all", [&] { mpi::matmul(throwing, array({2, 7}), array({1, 2}), array({2, 2})); }));
  if (ranks.size() == 1) return;
  EXPECT_TRUE(refuses("ranks 0 and 1 differ", [&] { mpi::all_reduce(throwing, array({1 + ranks.rank()})); }));
  const Array image = array({4, 4 + ranks.rank()});
  EXPECT_TRUE(refuses("shape of its rows", [&] { mpi::convolve(throwing, image, Filter::box(3), image); }));
}

/// mpirun_test.cpp runs this one, and expects the job to end.
TEST_F(Ranks, DISABLED_TheLastRankFails) {
  const Array c{queue.device(), Type::f32, {ranks.rank() == ranks.size() - 1 ? 3 : 2, 2}};
  const Array a{queue.device(), Type::f32, {2, 2}};
  mpi::matmul(ranks, a, a, c);
  ADD_FAILURE() << "the job went on";
}

}  // namespace
}  // namespace troika::test

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  testing::InitGoogleTest(&argc, argv);
  if (argc > 1) troika::test::backend = argv[1];
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return status;
}
