// SUMMA. For each panel of the depth, its owners broadcast a's columns along the grid's rows and b's rows
// along its columns, and every rank adds their product to its block. The device multiplies one panel while
// the next travels.
#include <algorithm>
#include <deque>

#include "distributed/mpi/parcel.hpp"
#include "distributed/range.hpp"
#include "troika/copy.hpp"

namespace troika::mpi {
namespace {

using distributed::owner_of;

constexpr std::int64_t widest_panel = 512;
constexpr std::int64_t most_panel_bytes = 1 << 28;

/// Where each owner's part of the depth starts, and then its length.
struct Cuts {
  std::vector<std::int64_t> of_a{0};
  std::vector<std::int64_t> of_b{0};
  std::int64_t longest_side = 1;
};

Cuts gather_cuts(const State& state, const Array& a, const Array& b) {
  const std::vector<std::int64_t> sides =
      state.gather(std::array{a.shape()[0], a.shape()[1], b.shape()[0], b.shape()[1]});
  const Grid& grid = state.grid;
  const auto side = [&](int row, int column, int which) {
    return sides[(row * grid.columns + column) * 4 + which];
  };
  Cuts cuts;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const auto own = [&](int which) { return side(row, column, which); };
      if (own(0) != side(row, 0, 0) || own(1) != side(0, column, 1) || own(2) != side(row, 0, 2) ||
          own(3) != side(0, column, 3)) {
        refuse(
            "mpi::matmul: rank {}'s blocks, ({}, {}) of a and ({}, {}) of b, do not line up with those of "
            "its row and column "
            "of the {} x {} grid",
            row * grid.columns + column, own(0), own(1), own(2), own(3), grid.rows, grid.columns);
      }
      if (row == 0) cuts.of_a.push_back(cuts.of_a.back() + own(1));
      if (column == 0) cuts.of_b.push_back(cuts.of_b.back() + own(2));
      cuts.longest_side = std::max({cuts.longest_side, own(0), own(3)});
    }
  }
  if (cuts.of_a.back() != cuts.of_b.back())
    refuse("mpi::matmul: a has {} columns in all, but b has {} rows", cuts.of_a.back(), cuts.of_b.back());
  return cuts;
}

/// One operand, as its line of the grid shares it.
struct Operand {
  const Array& block;
  int axis;  ///< Of the depth.
  const std::vector<std::int64_t>& starts;
  MPI_Comm line;
  int place;

  [[nodiscard]] Array panel(const State& state, std::int64_t begin, std::int64_t end) const {
    const int owner = owner_of(starts, begin);
    const auto own = [&] { return block.sliced(axis, begin - starts[owner], end - starts[owner]); };
    if (starts.size() == 2) return own();
    Parcel parcel{state, block.type(),
                  axis == 0 ? Shape{end - begin, block.shape()[1]} : Shape{block.shape()[0], end - begin}};
    if (parcel.bytes() == 0) return parcel.array();
    if (owner == place) parcel.depart(own());
    require(MPI_Bcast(parcel.data(), parcel.bytes(), MPI_BYTE, owner, line));
    if (owner != place) parcel.arrive();
    return parcel.array();
  }
};

void add_panels(const State& state, const Array& a, const Array& b, const Array& c, MatmulOptions options) {
  const Cuts cuts = gather_cuts(state, a, b);
  if (cuts.of_a.back() == 0) return troika::matmul(state.queue, a, b, c, options);
  const Operand left{a, 1, cuts.of_a, state.grid_row, state.grid.column};
  const Operand right{b, 0, cuts.of_b, state.grid_column, state.grid.row};
  const std::int64_t width = std::clamp<std::int64_t>(
      most_panel_bytes / cuts.longest_side / static_cast<std::int64_t>(size_of(a.type())), 1, widest_panel);
  state.transfers.wait(state.queue.record());
  std::deque<Event> multiplied;
  for (std::int64_t begin = 0, end = 0; begin < cuts.of_a.back(); begin = end) {
    end = std::min({begin + width, cuts.of_a[owner_of(cuts.of_a, begin) + 1],
                    cuts.of_b[owner_of(cuts.of_b, begin) + 1]});
    if (multiplied.size() == 2) {  // So a rank holds two panels at most.
      multiplied.front().wait();
      multiplied.pop_front();
    }
    const Array columns = left.panel(state, begin, end);
    const Array rows = right.panel(state, begin, end);
    state.queue.wait(state.transfers.record());
    troika::matmul(state.queue, columns, rows, c, options);
    multiplied.push_back(state.queue.record());
    options.beta = 1;
  }
}

}  // namespace

void matmul(const Communicator& communicator, const Array& a, const Array& b, const Array& c,
            const MatmulOptions& options) {
  collectively(communicator, [&](const State& state) {
    for (const auto& [name, block] : {std::pair{"a", &a}, {"b", &b}, {"c", &c}}) {
      state.require_on_device("mpi::matmul", name, *block);
      if (block->rank() != 2)
        refuse("mpi::matmul: {} has shape {}, but must be a matrix", name, to_string(block->shape()));
    }
    if (const Shape shape{a.shape()[0], b.shape()[1]}; c.shape() != shape)
      refuse("mpi::matmul: c has shape {}, but this rank's block is {}", to_string(c.shape()),
             to_string(shape));
    if (may_overlap(a, c) || may_overlap(b, c)) refuse("mpi::matmul: c overlaps an input");
    if (options.reproducible)
      throw Error{ErrorCode::unsupported,
                  "mpi::matmul: the order of addition depends on the ranks, so it is not reproducible"};
    state.require_same("mpi::matmul", "the types",
                       std::array{static_cast<std::int64_t>(a.type()), static_cast<std::int64_t>(b.type())});
    if (size_of(c.type()) > 2 || c.type() != a.type()) return add_panels(state, a, b, c, options);
    // Half precision is rounded once, at the end.
    const Array sums{c.device(), Type::f32, c.shape()};
    if (options.beta.real() != 0) copy(state.queue, c, sums);
    add_panels(state, a, b, sums, options);
    copy(state.queue, sums, c);
  });
}

}  // namespace troika::mpi
