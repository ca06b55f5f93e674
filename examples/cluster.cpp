// Times a product, a convolution and a solve across the ranks, and says how much memory a rank needs:
//
//     mpirun -np 4 troika-example-cluster [BACKEND [SIDE]]
#include <cstdio>
#include <string>
#include <troika/mpi.hpp>
#include <troika/troika.hpp>
#include <vector>

using namespace troika;

namespace {

/// The second call's time, on the slowest rank.
template <typename Call>
double seconds_of(const mpi::Communicator& ranks, const Call& call) {
  double start = 0;
  for (int round = 0; round < 2; ++round) {
    start = MPI_Wtime();
    call();
    ranks.queue().finish();
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return MPI_Wtime() - start;
}

Array filled(const Queue& queue, Type type, const Shape& shape, double value) {
  Array array{queue.device(), type, shape};
  fill(queue, value, array);
  return array;
}

/// Of all ranks' elements.
double largest_error(const mpi::Communicator& ranks, const Array& result, double expected) {
  const Queue& queue = ranks.queue();
  const Array error = filled(queue, result.type(), {}, 0);
  subtract(queue, result, expected, result);
  abs(queue, result, result);
  if (result.size() > 0) reduce(queue, result, error, {.op = ReduceOp::max});
  mpi::all_reduce(ranks, error, ReduceOp::max);
  return queue.download<float>(error)[0];
}

double time_product(const mpi::Communicator& ranks, std::int64_t side, bool& is_right) {
  const mpi::Grid grid = mpi::grid_of(ranks);
  const Shape block{mpi::share_of(side, grid.row, grid.rows).size(),
                    mpi::share_of(side, grid.column, grid.columns).size()};
  const Array a = filled(ranks.queue(), Type::f32, block, 1);
  const Array b = filled(ranks.queue(), Type::f32, block, 2);
  const Array c{a.device(), Type::f32, block};
  const double seconds = seconds_of(ranks, [&] { mpi::matmul(ranks, a, b, c); });
  is_right &= largest_error(ranks, c, 2.0 * static_cast<double>(side)) == 0;
  return seconds;
}

double time_blur(const mpi::Communicator& ranks, std::int64_t side, bool& is_right) {
  const Array band =
      filled(ranks.queue(), Type::f32, {mpi::share_of(side, ranks.rank(), ranks.size()).size(), side}, 1);
  const Array blurred{band.device(), Type::f32, band.shape()};
  const Filter filter = Filter::gaussian(3);
  const double seconds = seconds_of(ranks, [&] { mpi::convolve(ranks, band, filter, blurred); });
  is_right &= largest_error(ranks, blurred, 1) < 1e-5;
  return seconds;
}

/// One implicit step of diffusion on a grid, which leaves a uniform field as it is.
double time_solve(const mpi::Communicator& ranks, std::int64_t side, bool& is_right) {
  const Queue& queue = ranks.queue();
  const mpi::Share own = mpi::share_of(side * side, ranks.rank(), ranks.size());
  std::vector<std::int32_t> rows;
  std::vector<std::int32_t> columns;
  std::vector<float> values;
  for (std::int64_t row = own.begin; row < own.end; ++row) {
    for (const std::int64_t column : {row - side, row - 1, row, row + 1, row + side}) {
      if (column < 0 || column >= side * side) continue;
      rows.push_back(static_cast<std::int32_t>(row - own.begin));
      columns.push_back(static_cast<std::int32_t>(column));
      values.push_back(column == row ? 4.125F : -1);
    }
  }
  const mpi::RowMatrix a{
      ranks,
      {queue,
       Coo{{own.size(), side * side}, queue.upload(rows), queue.upload(columns), queue.upload(values)}}};
  const Array x = filled(queue, Type::f32, {own.size()}, 1);
  const Array b{queue.device(), Type::f32, x.shape()};
  mpi::spmv(ranks, a, x, b);
  const double seconds = seconds_of(ranks, [&] { mpi::solve(ranks, a, b, x); });
  is_right &= largest_error(ranks, x, 1) < 1e-2;
  return seconds;
}

}  // namespace

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  bool is_right = true;
  mpi::abort_on_error(MPI_COMM_WORLD, [&] {
    const mpi::Communicator ranks{MPI_COMM_WORLD, {.backend = argc > 1 ? argv[1] : "auto"}};
    const std::int64_t side = argc > 2 ? std::stoi(argv[2]) : 256;
    const double product = time_product(ranks, side, is_right);
    const double blur = time_blur(ranks, 2 * side, is_right);
    const double solve = time_solve(ranks, side / 2, is_right);
    if (ranks.rank() > 0) return;
    const Device& device = ranks.queue().device();
    std::printf(
        "%d rank(s) on %s with %d unit(s): matmul %.4f s, convolve %.4f s, cg %.4f s, %zu KiB a rank: %s\n",
        ranks.size(), device.info().id.c_str(), device.info().units, product, blur, solve,
        device.memory_stats().peak_bytes >> 10, is_right ? "right" : "wrong");
  });
  MPI_Finalize();
  return is_right ? 0 : 1;
}
