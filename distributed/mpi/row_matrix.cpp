#include "distributed/mpi/row_matrix.hpp"

#include <algorithm>
#include <numeric>

#include "distributed/mpi/parcel.hpp"
#include "troika/take.hpp"

namespace troika::mpi {
namespace {

using detail::RowMatrixState;
using Indices = std::vector<std::int32_t>;

/// Some of a band's entries, by their numbers, with new columns.
struct Block {
  Indices entries;
  Indices rows;
  Indices columns;

  [[nodiscard]] SparseMatrix matrix(const Queue& queue, const Shape& shape, const Array& all_values) const {
    const Array values{queue.device(), all_values.type(), {entries.size()}};
    if (!entries.empty()) take(queue, all_values, queue.upload(entries), values);
    return {queue, Coo{shape, queue.upload(rows), queue.upload(columns), values}};
  }
};

Indices starts_from(const Indices& counts) {
  Indices starts(counts.size() + 1);
  std::inclusive_scan(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

std::shared_ptr<const RowMatrixState> state_of(const State& state, const SparseMatrix& band) {
  const Queue& queue = state.queue;
  const std::vector<std::int64_t> starts = state.starts_of(band.shape()[0]);
  const Share share{starts[state.rank], starts[state.rank + 1]};
  if (band.shape()[1] != starts.back())
    refuse("mpi::RowMatrix: the band has {} columns, but the ranks have {} rows in all", band.shape()[1],
           starts.back());
  state.require_same("mpi::RowMatrix", "the type", std::array{static_cast<std::int64_t>(band.type())});

  const Coo entries = band.to_coo(queue);
  const Indices rows = queue.download<std::int32_t>(entries.rows);
  const Indices columns = queue.download<std::int32_t>(entries.columns);
  const auto is_own = [&](std::int32_t column) { return column >= share.begin && column < share.end; };
  Indices ghosts;
  std::ranges::remove_copy_if(columns, std::back_inserter(ghosts), is_own);
  std::ranges::sort(ghosts);
  ghosts.erase(std::ranges::unique(ghosts).begin(), ghosts.end());
  const auto ghosts_before = [&](std::int64_t column) {
    return static_cast<std::int32_t>(std::ranges::lower_bound(ghosts, column) - ghosts.begin());
  };
  Block own;
  Block foreign;
  for (std::int32_t entry = 0; entry < std::ssize(rows); ++entry) {
    const std::int32_t column = columns[entry];
    Block& block = is_own(column) ? own : foreign;
    block.entries.push_back(entry);
    block.rows.push_back(rows[entry]);
    block.columns.push_back(is_own(column) ? static_cast<std::int32_t>(column - share.begin)
                                           : ghosts_before(column));
  }

  // Each rank tells the owners which of their elements it needs.
  Indices needs(state.size);
  Indices gives(state.size);
  for (int rank = 0; rank < state.size; ++rank)
    needs[rank] = ghosts_before(starts[rank + 1]) - ghosts_before(starts[rank]);
  require(MPI_Alltoall(needs.data(), 1, MPI_INT32_T, gives.data(), 1, MPI_INT32_T, state.all));
  const Indices needed = starts_from(needs);
  const Indices given = starts_from(gives);
  Indices wanted(given.back());
  require(MPI_Alltoallv(ghosts.data(), needs.data(), needed.data(), MPI_INT32_T, wanted.data(), gives.data(),
                        given.data(), MPI_INT32_T, state.all));
  for (std::int32_t& index : wanted) index -= static_cast<std::int32_t>(share.begin);
  std::vector<RowMatrixState::Neighbour> neighbours;
  for (int rank = 0; rank < state.size; ++rank) {
    if (needs[rank] + gives[rank] > 0)
      neighbours.push_back({rank, {given[rank], given[rank + 1]}, {needed[rank], needed[rank + 1]}});
  }
  return std::make_shared<const RowMatrixState>(
      RowMatrixState{share, starts.back(), own.matrix(queue, {share.size(), share.size()}, entries.values),
                     foreign.matrix(queue, {share.size(), ghosts.size()}, entries.values),
                     queue.upload(wanted), neighbours});
}

}  // namespace

void RowMatrixState::check_vector(const State& state, std::string_view operation, std::string_view name,
                                  const Array& vector) const {
  state.require_on_device(operation, name, vector);
  if (vector.shape() == Shape{share.size()} && vector.type() == own_block.type()) return;
  refuse("{}: {} is {} of shape {}, but this rank's band needs {} of {}", operation, name,
         name_of(vector.type()), to_string(vector.shape()), share.size(), name_of(own_block.type()));
}

void RowMatrixState::multiply(const State& state, const Array& x, const Array& y) const {
  const Queue& queue = state.queue;
  if (neighbours.empty()) return troika::spmv(queue, own_block, x, y);
  const Array sent{queue.device(), x.type(), wanted.shape()};
  const Array ghosts{queue.device(), x.type(), {ghost_block.shape()[1]}};
  if (sent.size() > 0) take(queue, x, wanted, sent);
  Exchange exchange{state};
  for (const Neighbour& other : neighbours) {
    exchange.receive(other.rank, ghosts.sliced(0, other.received.begin, other.received.end));
    exchange.send(other.rank, sent.sliced(0, other.sent.begin, other.sent.end));
  }
  troika::spmv(queue, own_block, x, y);
  exchange.finish();
  if (ghosts.size() > 0) troika::spmv(queue, ghost_block, ghosts, y, {.beta = 1});
}

RowMatrix::RowMatrix(const Communicator& communicator, const SparseMatrix& rows)
    : state_{collectively(communicator, [&](const State& state) { return state_of(state, rows); })} {}

Share RowMatrix::share() const noexcept { return state_->share; }
const SparseMatrix& RowMatrix::own_block() const noexcept { return state_->own_block; }

void spmv(const Communicator& communicator, const RowMatrix& a, const Array& x, const Array& y) {
  collectively(communicator, [&](const State& state) {
    const RowMatrixState& matrix = RowMatrixState::of(a);
    matrix.check_vector(state, "mpi::spmv", "x", x);
    matrix.check_vector(state, "mpi::spmv", "y", y);
    matrix.multiply(state, x, y);
  });
}

}  // namespace troika::mpi
