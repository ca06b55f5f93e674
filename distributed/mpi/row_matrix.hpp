// What stands behind a RowMatrix.
#pragma once

#include "distributed/mpi/communicator.hpp"

namespace troika::mpi::detail {

/// A band is its own block, and a block for the ghosts: the other ranks' elements that it needs, in order.
struct RowMatrixState {
  struct Neighbour {
    int rank;
    Share sent;      ///< Of `wanted`.
    Share received;  ///< Of the ghosts.
  };

  [[nodiscard]] static const RowMatrixState& of(const RowMatrix& matrix) { return *matrix.state_; }

  void check_vector(const State& state, std::string_view operation, std::string_view name,
                    const Array& vector) const;
  /// The own block's product overlaps the exchange of the ghosts.
  void multiply(const State& state, const Array& x, const Array& y) const;

  Share share;
  std::int64_t rows;  ///< Of all ranks.
  SparseMatrix own_block;
  SparseMatrix ghost_block;
  Array wanted;  ///< The indices of this rank's elements that each neighbour needs, one after the other.
  std::vector<Neighbour> neighbours;
};

}  // namespace troika::mpi::detail
