// What stands behind a Communicator, and the small collectives that the operations share.
#pragma once

#include <fmt/format.h>

#include <span>
#include <vector>

#include "troika/mpi.hpp"

namespace troika::mpi {

/// Throws if an MPI call failed, which it reports only under an error handler that returns.
void require(int status);

/// A communicator of our own. One that outlives MPI_Finalize is gone already.
class OwnedComm {
 public:
  explicit OwnedComm(MPI_Comm comm) : comm_{comm} {}
  OwnedComm(const OwnedComm&) = delete;
  OwnedComm& operator=(const OwnedComm&) = delete;
  ~OwnedComm();

  operator MPI_Comm() const { return comm_; }

 private:
  MPI_Comm comm_;
};

/// Prints the exception that is being handled, and ends the job.
[[noreturn]] void abort_with_current(MPI_Comm comm);

namespace detail {

struct CommunicatorState {
  CommunicatorState(MPI_Comm given, const CommunicatorOptions& options);
  [[nodiscard]] static const CommunicatorState& of(const Communicator& communicator) {
    return *communicator.state_;
  }

  /// Each rank's values, one rank after the other.
  [[nodiscard]] std::vector<std::int64_t> gather(std::span<const std::int64_t> own) const;
  /// Refuses values that differ between ranks.
  void require_same(std::string_view operation, std::string_view what,
                    std::span<const std::int64_t> own) const;
  /// Where each rank's run starts if this one's has `length`, and then the total.
  [[nodiscard]] std::vector<std::int64_t> starts_of(std::int64_t length) const;
  void require_on_device(std::string_view operation, std::string_view name, const Array& array) const;

  OwnedComm all;
  int rank;
  int size;
  int local_rank;
  Grid grid;
  OwnedComm grid_row;
  OwnedComm grid_column;
  Queue queue;
  Queue transfers;  ///< Packs and moves data while `queue` computes.
  bool is_direct;
  bool aborts;
};

}  // namespace detail

using State = detail::CommunicatorState;

/// Runs an operation's body, where a failure of this rank alone would leave the others waiting.
template <typename Body>
auto collectively(const Communicator& communicator, const Body& body) {
  const State& state = State::of(communicator);
  try {
    return body(state);
  } catch (...) {
    if (!state.aborts) throw;
    abort_with_current(state.all);
  }
}

template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... arguments) {
  throw Error{ErrorCode::invalid_argument, fmt::format(format, std::forward<Args>(arguments)...)};
}

}  // namespace troika::mpi
