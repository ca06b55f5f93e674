// The command under mpirun. MPI lives in a module of its own, so that the command starts where there is none.
#pragma once

#include <string>
#include <vector>

namespace troika::cli {

/// The ranks of the job that started this process.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual int rank() const = 0;
  /// Each rank's text. A rank that is early sleeps, so that it disturbs no other's timings.
  [[nodiscard]] virtual std::vector<std::string> gather(const std::string& text) = 0;
  virtual void finalize() = 0;
  [[noreturn]] virtual void abort(int status) = 0;
};

/// Null unless an MPI's launcher started several processes.
[[nodiscard]] Ranks* join_ranks();

/// $TROIKA_NODE_NAME, or else the host's name.
[[nodiscard]] std::string node_name();

}  // namespace troika::cli

/// What the module exports. It initialises MPI.
extern "C" troika::cli::Ranks* troika_start_ranks();
