// How device memory meets MPI.
#pragma once

#include "distributed/mpi/communicator.hpp"

namespace troika::mpi {

/// A dense array on the device, and its bytes where MPI can reach them: the array's own, or else pinned
/// memory. Its copies go through the queue of transfers, so they overlap the rank's kernels.
class Parcel {
 public:
  /// New memory.
  Parcel(const State& state, Type type, const Shape& shape);
  /// A contiguous array's own.
  Parcel(const State& state, const Array& dense);

  [[nodiscard]] const Array& array() const { return array_; }
  /// Starts to bring the array to MPI, after the transfers so far.
  void depart();
  /// Packs a view into the array first.
  void depart(const Array& source);
  /// Waits for the departure, if there is one.
  [[nodiscard]] void* data() const;
  [[nodiscard]] int bytes() const;
  /// Queues what MPI wrote into the array.
  void arrive() const;

 private:
  const Queue* transfers_;
  Array array_;
  std::optional<PinnedBuffer> pinned_;
  std::optional<Event> departure_;
};

/// Messages between pairs of ranks. Those of one pair match in the order in which they are added.
class Exchange {
 public:
  /// Its transfers come after what is now in the rank's queue.
  explicit Exchange(const State& state);

  void send(int rank, const Array& source);
  void receive(int rank, const Array& target);
  /// Waits for the messages, and makes the rank's queue wait for the targets. Queue the work to overlap
  /// first.
  void finish();

 private:
  struct Message {
    int rank;
    Parcel parcel;
    std::optional<Array> target;
  };

  const State* state_;
  std::vector<Message> messages_;
};

}  // namespace troika::mpi
