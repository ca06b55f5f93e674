// The probes that stream through buffers too large for the caches.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "model/probe/groups.hpp"

namespace troika::probing {
namespace {

/// The sum of the first `count` of every `stride`-th PROBE_WORD. `count` is even.
Word sum_of_words(std::size_t count, std::size_t stride = 1) {
  return PROBE_WORD(count / 2 * (count - 1) * stride) + static_cast<Word>(count - 1);
}

/// A large buffer of PROBE_WORD.
class Source {
 public:
  explicit Source(const Lab& lab)
      : lab_{&lab}, words_{lab.large_words()}, buffer_{lab.device(), words_ * sizeof(Word)} {
    write_to(buffer_);
  }

  [[nodiscard]] std::size_t words() const { return words_; }
  [[nodiscard]] double bytes() const { return static_cast<double>(buffer_.size()); }
  [[nodiscard]] const Buffer& buffer() const { return buffer_; }

  void write_to(const Buffer& target) const {
    lab_->run(lab_->tiling("probe_write", words_), job_of(1), lab_->table(), target);
  }

  /// Bytes a second of those that `kernel` sums: every `stride`-th word.
  [[nodiscard]] double read_speed(const std::string& name, const Grid& grid, const ProbeJob& job,
                                  std::size_t stride) const {
    const Buffer sums = lab_->zeros(grid.threads());
    const double seconds = lab_->time_each([&] { lab_->run(grid, job, buffer_, sums); });
    require_sum(name, sums, stride);
    return bytes() / static_cast<double>(stride) / seconds;
  }

  /// Bytes a second that `make` writes to a buffer, which must then equal this one.
  [[nodiscard]] double write_speed(const std::string& name, const Buffer& target,
                                   const std::function<void()>& make, bool is_sustained = false) const {
    lab_->queue().fill(target, 0);
    const double seconds = is_sustained ? lab_->time_sustained(0.01, make) : lab_->time_each(make);
    const Grid grid = reading();
    const Buffer sums = lab_->zeros(grid.threads());
    lab_->run(grid, reading_job(), target, sums);
    require_sum(name, sums, 1);
    return bytes() / seconds;
  }

  [[nodiscard]] Grid reading() const { return lab_->tiling("probe_read", words_); }
  [[nodiscard]] ProbeJob reading_job() const { return job_of(1, words_ / probe_streams); }

 private:
  void require_sum(const std::string& name, const Buffer& sums, std::size_t stride) const {
    const std::vector<Word> found = lab_->download(sums);
    lab_->require(
        std::accumulate(found.begin(), found.end(), Word{0}) == sum_of_words(words_ / stride, stride), name);
  }

  const Lab* lab_;
  std::size_t words_;
  Buffer buffer_;
};

}  // namespace

void measure_bandwidth(const Lab& lab) {
  const Source source{lab};
  const Buffer target{lab.device(), source.buffer().size()};
  const Grid copying = lab.tiling("probe_copy", source.words());
  const auto copy_speed = [&](const std::function<void()>& copy) {
    return 2 * source.write_speed("bandwidth.copy", target, copy, true);
  };
  const double by_kernel = copy_speed([&] { lab.run(copying, job_of(1), source.buffer(), target); });
  const double by_queue = copy_speed([&] { lab.queue().copy(source.buffer(), target); });
  lab.record("bandwidth.copy", std::max(by_kernel, by_queue), "B/s");
  lab.record("bandwidth.queue", by_queue, "B/s");
  lab.record("bandwidth.read", source.read_speed("bandwidth.read", source.reading(), source.reading_job(), 1),
             "B/s");
  lab.record("bandwidth.write",
             source.write_speed("bandwidth.write", target, [&] { source.write_to(target); }), "B/s");
  lab.record("bandwidth.bytes", source.bytes(), "B");
}

void measure_stride(const Lab& lab) {
  const Source source{lab};
  for (const std::size_t stride : {1, 2, 4, 8, 16, 32}) {
    const std::string name = fmt::format("stride.{}", stride);
    const Grid grid = lab.tiling("probe_gather", source.words() / stride);
    lab.record(name, source.read_speed(name, grid, job_of(1, stride), stride), "B/s");
  }
}

void measure_blocks(const Lab& lab) {
  const Source source{lab};
  const Buffer target{lab.device(), source.buffer().size()};
  const Kernel kernel = lab.kernel("probe_copy_word");
  const std::int64_t most = std::min<std::int64_t>(kernel.info().max_block_threads, lab.info().max_block.x);
  for (const int threads : {16, 32, 64, 128, 256, 512, 1024}) {
    const std::string name = fmt::format("blocks.{}", threads);
    if (threads > most) {
      lab.omit({name}, fmt::format("a block has at most {} threads here", most));
      continue;
    }
    const Grid grid{kernel, source.words() / threads, static_cast<std::size_t>(threads)};
    lab.record(
        name,
        2 * source.write_speed(name, target, [&] { lab.run(grid, job_of(1), source.buffer(), target); }),
        "B/s");
  }
}

}  // namespace troika::probing
