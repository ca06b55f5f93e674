// One device's way through its chunks.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "troika/queue.hpp"

namespace troika::distributed {

/// A part of a job. Its arrays are on the host.
struct Chunk {
  std::vector<Array> inputs;
  std::vector<Array> outputs;
  /// Gets the job's shared arrays and then `inputs`, and the outputs, all on the queue's device.
  std::function<void(const Queue&, std::span<const Array> inputs, std::span<const Array> outputs)> run;
  bool reads_outputs = false;
};

/// A chunk passes five queues: into pinned memory, up, through the kernel, down, and out of pinned memory.
/// So several chunks overlap. The CPU backend takes its chunks where they lie.
class Lane {
 public:
  /// A chunk on its way, with the memory that it holds until it lands.
  struct Flight {
    /// Waits for each step, and not just the last. Only so do the pools learn that the chunk's memory is
    /// free, since its queues are never idle.
    void land() const;

    std::vector<Event> steps;
    std::vector<PinnedBuffer> staging{};
  };

  Lane(const Device& device, const std::vector<PinnedBuffer>& pinned);

  [[nodiscard]] const Device& device() const { return compute_.device(); }
  /// How many chunks keep it busy.
  [[nodiscard]] std::size_t depth() const { return is_host() ? 1 : 3; }

  /// The array on the device, ready for every chunk.
  [[nodiscard]] Array place(const Array& host) const;
  [[nodiscard]] Flight start(const Chunk& chunk, std::vector<Array> shared) const;
  /// After a failure: waits until nothing touches the host's arrays any more.
  void drain() const noexcept;

 private:
  struct Place {
    PinnedBuffer buffer;
    std::size_t offset;
    bool is_staging;
  };

  [[nodiscard]] bool is_host() const { return device().backend() == Backend::cpu; }
  [[nodiscard]] Place pinned_place(const Array& host, std::vector<PinnedBuffer>& staging) const;
  void send(const Array& host, const Array& target, std::vector<PinnedBuffer>& staging) const;
  void fetch(const Array& source, const Array& host, std::vector<PinnedBuffer>& staging) const;

  Queue compute_;
  Queue up_;
  Queue down_;
  Queue stage_in_;
  Queue stage_out_;
  std::vector<PinnedBuffer> pinned_;
};

/// The axes from the longest stride to the shortest. A view permuted so is dense if any permutation of it is.
[[nodiscard]] std::vector<int> memory_order(const Array& array);

}  // namespace troika::distributed
