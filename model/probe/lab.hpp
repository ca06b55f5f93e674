#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/probe/cpu.hpp"
#include "model/probe/job.h"
#include "troika/profile.hpp"
#include "troika/queue.hpp"

namespace troika::probing {

using Word = std::uint32_t;

/// A kernel, and how it is spread.
struct Grid {
  Kernel kernel;
  std::size_t blocks;
  std::size_t block_threads;

  [[nodiscard]] std::size_t threads() const { return blocks * block_threads; }
  [[nodiscard]] Launch launch() const { return {.grid = {blocks}, .block = {block_threads}}; }
};

[[nodiscard]] constexpr ProbeJob job_of(std::size_t rounds, std::size_t stride = 0) {
  return {.rounds = static_cast<Word>(rounds), .stride = static_cast<Word>(stride), .zero = 0, .one = 1};
}

/// What every group of probes works with: the device, its kernels, a clock, and the profile so far.
class Lab {
 public:
  /// `seconds` is ProbeOptions::seconds.
  Lab(const Device& device, double seconds, DeviceProfile& profile);

  [[nodiscard]] const Queue& queue() const { return queue_; }
  [[nodiscard]] const Device& device() const { return queue_.device(); }
  [[nodiscard]] const DeviceInfo& info() const { return device().info(); }
  [[nodiscard]] bool is_gpu() const { return info().kind == DeviceKind::gpu; }
  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] DeviceProfile& profile() const { return *profile_; }

  // ---- Kernels

  [[nodiscard]] Kernel kernel(const std::string& name) const;
  /// How many numbers of `type` one thread of the arithmetic kernels steps at once.
  [[nodiscard]] std::size_t lanes(Type type) const;
  /// Enough blocks to keep every unit busy. A block has a power of two of threads: up to 256, or one on a
  /// CPU.
  [[nodiscard]] Grid filling(const std::string& name) const;
  /// Such a block for each probe_tile_words of `words`.
  [[nodiscard]] Grid tiling(const std::string& name, std::size_t words) const;
  void run(const Grid& grid, const ProbeJob& job, const Argument& in, const Buffer& out) const;

  // ---- Memory

  /// probe_table_words of PROBE_WORD.
  [[nodiscard]] const Buffer& table() const { return table_; }
  /// A power of two that is too large for the caches, unless the device has no room for two such buffers.
  [[nodiscard]] std::size_t large_words() const;
  [[nodiscard]] Buffer zeros(std::size_t words) const;
  [[nodiscard]] std::vector<Word> download(const Buffer& buffer) const;

  // ---- Timing. The first two grow a count until one run is long enough to time, and give the best of a few
  // such runs.

  /// Seconds for each of the `count` things, at most `most`, that `queue_work` queues on queue().
  [[nodiscard]] double time_counted(std::size_t most,
                                    const std::function<void(std::size_t count)>& queue_work) const;
  /// Seconds for a call, when many follow one another.
  [[nodiscard]] double time_each(const std::function<void()>& queue_work) const;
  /// The same as the mean of one long run, which is how benchmarks time it. The run takes this `share` of the
  /// probe's time.
  [[nodiscard]] double time_sustained(double share, const std::function<void()>& queue_work) const;

  // ---- Results

  /// Throws unless the work behind the figure `name` came out right.
  void require(bool is_right, std::string_view name) const;
  void record(const std::string& name, double value, std::string_view unit) const;
  void omit(const std::vector<std::string>& names, std::string_view reason) const;

 private:
  Queue queue_;
  double seconds_;
  DeviceProfile* profile_;
  Buffer table_;
  std::optional<CpuProbes> cpu_;
};

/// PROBE_WORD of the first `count` indices.
[[nodiscard]] std::vector<Word> first_words(std::size_t count);

}  // namespace troika::probing
