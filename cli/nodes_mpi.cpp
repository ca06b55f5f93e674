// The module behind nodes.hpp. MPI's own failures end the job.
#include <mpi.h>

#include <chrono>
#include <cstdlib>
#include <numeric>
#include <thread>

#include "cli/nodes.hpp"

namespace troika::cli {
namespace {

class MpiRanks final : public Ranks {
 public:
  MpiRanks() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  [[nodiscard]] int rank() const override { return rank_; }

  std::vector<std::string> gather(const std::string& text) override {
    sleep_until_all_are_here();
    const auto length = static_cast<int>(text.size());
    std::vector<int> lengths(size_);
    std::vector<int> starts(size_ + 1);
    MPI_Allgather(&length, 1, MPI_INT, lengths.data(), 1, MPI_INT, MPI_COMM_WORLD);
    std::inclusive_scan(lengths.begin(), lengths.end(), starts.begin() + 1);
    std::string all(starts.back(), '\0');
    MPI_Allgatherv(text.data(), length, MPI_CHAR, all.data(), lengths.data(), starts.data(), MPI_CHAR,
                   MPI_COMM_WORLD);
    std::vector<std::string> texts(size_);
    for (int i = 0; i < size_; ++i) texts[i] = all.substr(starts[i], lengths[i]);
    return texts;
  }

  void finalize() override { MPI_Finalize(); }

  [[noreturn]] void abort(int status) override {
    MPI_Abort(MPI_COMM_WORLD, status);
    std::_Exit(status);
  }

 private:
  static void sleep_until_all_are_here() {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS && is_done == 0;)
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }

  int rank_ = 0;
  int size_ = 1;
};

}  // namespace
}  // namespace troika::cli

troika::cli::Ranks* troika_start_ranks() {
  static troika::cli::MpiRanks ranks;
  return &ranks;
}
